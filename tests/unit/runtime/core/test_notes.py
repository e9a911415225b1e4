from earthmake.runtime.core import notes


def test_coverage_adds_up_over_chunks_and_leaves_another_members_warning():
    said = notes.start()
    first, second = notes.Coverage("It is {share}."), notes.Coverage("It is {share}.")
    first.add(1, 2)
    second.add(1, 2)
    second.add(2, 2, "And more.")
    notes.Coverage("Nearly {share}.", enough=0.9).add(95, 100)
    assert [note.text for note in said] == ["It is 50%.", "It is 75%. And more."]
