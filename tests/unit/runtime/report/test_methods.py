import re
import string

from earthmake.plan.operations import operations
from earthmake.runtime.report import methods, references


def test_the_table_names_only_real_operations_parameters_and_papers():
    for name, entries in methods._entries().items():
        operation = operations()[name]
        known = {*operation.function.__annotations__, "over", "condition"}
        for entry in entries:
            text = entry["does"] + entry.get("how", "")
            fields = {field for _, field, _, _ in string.Formatter().parse(text) if field}
            assert fields | set(entry.get("when", ())) <= known, name
            assert set(re.findall(r"@(\w+)", text)) <= set(references.known()), name
        assert "when" not in entries[-1], name


def test_a_files_attributes_stay_text_in_bibtex():
    cited = references.Bibliography()
    cited.add_dataset("a b", {"institution": "R&D and Co", "title": r"100% {odd \input{x}", "doi": "10.1/a_b}"})
    cited.add_dataset("a_b", {"title": "Other"})
    text = cited.bibtex()
    assert re.findall(r"^@misc\{(.+),", text, re.M) == ["data-a-b", "data-a-bx"]
    assert r"author = {{R\&D and Co}}" in text
    assert r"title = {{100\% (odd \textbackslash{}input(x)}}" in text
    assert "doi = {10.1/a_b}," in text
    assert text.count("{") == text.count("}")
