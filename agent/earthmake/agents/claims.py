"""What a model's text may claim: a result only by reference to a finding, and a source only if it was retrieved."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..runtime.report.commentary import REFERENCE
from .record import Record

_UNITS = (
    r"%|°|℃|(?:K|C|F|Sv|mm|cm|m|km|hPa|Pa|W|deg\w*|kelvins?|per ?cent|percentage|times|fold|sverdrups?|watts?"
    r"|(?:milli|centi|kilo)?met(?:re|er)s?)\b"
)
_NUMBER = re.compile(r"(?<![\d.])(?:\d+(?:[.,]\d+)*|\.\d+)|[¼-¾⅐-⅞]")
_NAME = re.compile(r"\d*[^\W\d_][\w.-]*\d\w*(?:-[A-Z]+\b)*")  # such as CMIP6, SSP5-8.5 or 1pctCO2
_YEARS = re.compile(rf"\b[Yy]ears (\d+)(?:[-–]| to )(\d+)\b(?![.,]\d|[ -]?(?:{_UNITS}))")  # of a run
_COUNTS = (
    r"zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven"
    r"|eigh|nine)ty|hundred|thousand|half|thirds?|quarters?|fifths?|tenths?"
)
_SPELT = re.compile(
    rf"(?i:\b(?:{_COUNTS}))(?: of)?(?: an?)?[ -]?(?:{_UNITS})"
    r"|(?i:\b(?:twice|doubl(?:e|es|ed)|tripl(?:e|es|ed)|halve[sd]?|a factor of \w+)\b)"
)
_SURNAME = r"[A-Z][^\W\d_]+(?:['’-][^\W\d_]+)*"
_YEAR = r"(?:18|19|20)\d\d[a-z]?"
# "Held et al", "Held (2006)", "(Held and Soden, 2006)", or a DOI or an address.
_CITATIONS = re.compile(
    rf"({_SURNAME}) et al\b|({_SURNAME}) \({_YEAR}\)|[(;] ?({_SURNAME})(?: (?:and|&) {_SURNAME})?,? {_YEAR}[);]"
    r"|(\b10\.\d{4,}/[^\s)\]]*\w|https?://[^\s)\]]*\w|arXiv:\d\S*\w)"
)


_VERDICT = re.compile(
    r"(?i)\b(?:(?:un)?support|confirm|validat|verif|corroborat|vindicat|(?:dis)?prov(?=e[dns]?\b|ing)"
    r"|refut|contradict|falsif|reject|inconclusive)\w*"
)
_SENTENCE = re.compile(r"(?s).+?(?:[.!?](?=\s+[A-Z])|\Z)")
_EXPONENT = re.compile(r"\b(?:m|s|day|yr)[-−]\d\b")  # as in W m-2


def citation_faults(text: str, records: Mapping[str, Record], given: str) -> list[str]:
    """Find keys that were not retrieved, and authors or addresses that are in nothing the model was `given`."""
    faults = []
    for bracket in re.findall(r"\[@[^\]]*\]", text):
        for key in re.findall(r"@([\w.:-]+)", bracket):
            if key not in records:
                faults.append(f"[@{key}] is no record that was retrieved.")
    for several in re.findall(r"\[@[^\]]*[^\]\w.:-][^\]]*\]", text):
        faults.append(f"Write {several} as one [@key] each.")
    retrieved = list(records.values())  # a copy, since a role that runs side by side may add one
    known = " ".join([given, *map(str, retrieved)])
    for match in _CITATIONS.finditer(text):
        author_or_address = "".join(match.groups(default=""))
        if not re.search(rf"(?<!\w){re.escape(author_or_address)}(?!\w)", known, re.IGNORECASE):
            faults.append(f"{match[0].strip('(); ')!r} cites a work that was not retrieved. Look it up, or drop it.")
    return list(dict.fromkeys(faults))


@dataclass(frozen=True)
class Grounds:
    """What prose may rest on. `setting` is the question, the plan and the labels: all that is no result."""

    findings: list[dict[str, Any]]
    setting: str
    records: Mapping[str, Record]
    judged: bool = False  # the plan has a hypothesis, whose verdict is computed

    def faults(self, text: str) -> list[str]:
        """List what a text claims without these grounds."""
        faults = citation_faults(text, self.records, self.setting) + self._reference_faults(text)
        verdict = _VERDICT.search(text)
        if self.judged and verdict:
            faults.append(
                f"{verdict[0]!r} gives a verdict. That is computed and shown above your text. Describe the numbers."
            )
        for braced in re.findall(r"\{[^{}]*\}", REFERENCE.sub("", text)):
            faults.append(f"{braced} is not a reference.")
        for start, end in self._typed(text):
            quoted = text[start : end + 12].strip()
            faults.append(f"{quoted!r} has a number typed in. Refer to a finding, or do without it.")
        return list(dict.fromkeys(faults))

    def _reference_faults(self, text: str) -> list[str]:
        """Check each reference to a finding: its number, and the field that it may name."""
        faults = []
        for match in REFERENCE.finditer(text):
            number, field = match[1], match[2] or "value"
            if not number:  # it cites a record
                continue
            exists = 0 < int(number) <= len(self.findings)
            if not exists or self.findings[int(number) - 1].get(field) is None:
                faults.append(f"{match[0]} refers to no number among the findings.")
            elif field not in ("n", "p") and re.match(rf" ?(?:{_UNITS})", text[match.end() :]):
                faults.append(f"{match[0]} brings its own units. Write none after it.")
        return faults

    def masked(self, text: str) -> str:
        """Take the typed numbers out of a remark that is shown however it was written."""
        for start, end in sorted(self._typed(text), reverse=True):
            text = f"{text[:start]}[…]{text[end:]}"
        return text

    def _typed(self, text: str) -> Iterator[tuple[int, int]]:
        """Find the numbers that are neither in the setting, nor in a source that their sentence cites."""
        for sentence in _SENTENCE.finditer(text):
            allowed = self._allowed_in(sentence[0])
            bare = REFERENCE.sub(_blanked, sentence[0])
            bare = _without_run_years(_without_names(bare, allowed), allowed)
            bare = _EXPONENT.sub(_blanked, bare)
            typed = [match for match in _NUMBER.finditer(bare) if not _is_given(match, allowed)]
            typed += [match for match in _SPELT.finditer(bare) if match[0].lower() not in allowed.lower()]
            for match in typed:
                yield sentence.start() + match.start(), sentence.start() + match.end()

    def _allowed_in(self, sentence: str) -> str:
        """Join the texts from which a sentence may take numbers."""
        texts = [self.setting]
        texts += [record.citation for record in list(self.records.values())]
        for reference in REFERENCE.finditer(sentence):
            key = reference[3]
            if key in self.records:
                texts.append(str(self.records[key]))
        return " ".join(texts)


def _blanked(match: re.Match[str]) -> str:
    """Hide a match, and keep the positions of all that follows it."""
    return "_" * len(match[0])


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _without_names(text: str, allowed: str) -> str:
    """Blank the names that hold digits, if they are known. The text keeps its length."""
    names = {_squeezed(name) for name in _NAME.findall(allowed)} | {"co2", "cmip5", "cmip6", "ar6"}

    def blank_if_known(name: re.Match[str]) -> str:
        return _blanked(name) if _squeezed(name[0]) in names else name[0]

    return _NAME.sub(blank_if_known, text)


def _without_run_years(text: str, allowed: str) -> str:
    """Blank a known span such as "years 21-150", in the same way."""

    def blank_if_known(span: re.Match[str]) -> str:
        known = re.search(rf"(?<![\d.])0*{span[1]}(?:[-–/]| to )0*{span[2]}(?!\d)", allowed)
        return _blanked(span) if known else span[0]

    return _YEARS.sub(blank_if_known, text)


def _is_given(match: re.Match[str], allowed: str) -> bool:
    """Recognise a year that the setting names, or a number that it has beside the same word, such as 925 hPa."""
    number = rf"(?<![\d.]){re.escape(match[0])}(?!\.?\d)"
    before, after = match.string[: match.start()], match.string[match.end() :]
    following = re.match(r"[ -]?(%|°? ?[^\W\d_]+)", after)
    if following:
        singular = re.escape(following[1].strip().removesuffix("s"))
        if re.search(rf"{number}[ -]?{singular}s?(?!\w)", allowed):
            return True
    if re.match(rf"[ -]?(?:{_UNITS})", after):  # an amount that the setting does not have
        return False
    if re.fullmatch(r"[12]\d{3}", match[0]):
        return bool(re.search(number, allowed))
    leading = re.search(r"([A-Z][^\W\d_]+)[ -]$", before)  # as in Niño 3.4
    return bool(leading and (leading[1] == "Figure" or re.search(rf"{leading[1]}[ -]?{number}", allowed)))
