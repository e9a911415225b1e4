"""A request split into its requirements."""

import pytest

from earthmake.agents.requirements import requirements_in


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Do this:\n1. Map it,\n   at 2. levels.\n2) Rank them.", ["1. Map it, at 2. levels.", "2) Rank them."]),
        ("Do this:\r\n- map it\r\n- rank them", ["map it", "rank them"]),
        ("Please (1) repeat Figure 2. there; (2) rank them.", ["(1) repeat Figure 2. there;", "(2) rank them."]),
        ("When does warming reach 1. K, or 1.5 K?", []),
        (
            f"Follow Kug et al. For {'very ' * 60}long. Map it.",
            [f"Follow Kug et al. For {'very ' * 60}long.", "Map it."],
        ),
    ],
)
def test_lists_and_long_requests_are_split(question, expected):
    assert requirements_in(question) == expected
