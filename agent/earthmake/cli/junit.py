"""Verifications as JUnit XML: a suite for each bundle, and a case for each check."""

from pathlib import Path
from xml.etree import ElementTree

from ..commands.verify import Verification
from ..runtime.core.files import write_text
from .terminal import printable


def write_junit(path: Path, results: list[Verification]) -> None:
    suites = ElementTree.Element("testsuites", name="earthmake verify")
    for result in results:
        name = printable(str(result.bundle))
        counts = {
            "tests": len(result.checks) + len(result.skipped),
            "failures": sum(map(bool, result.checks.values())),
            "skipped": len(result.skipped),
        }
        suite = ElementTree.SubElement(suites, "testsuite", {key: str(n) for key, n in counts.items()}, name=name)
        for check, faults in result.checks.items():
            case = ElementTree.SubElement(suite, "testcase", classname=name, name=check)
            if faults:
                ElementTree.SubElement(case, "failure", message=printable(faults[0])).text = printable(
                    "\n".join(faults)
                )
        for check, why in result.skipped.items():
            case = ElementTree.SubElement(suite, "testcase", classname=name, name=check)
            ElementTree.SubElement(case, "skipped", message=printable(why))
    write_text(path, ElementTree.tostring(suites, encoding="unicode", xml_declaration=True) + "\n")
