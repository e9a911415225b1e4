"""A debate among researchers, scored by a host, from which a chief scientist picks a hypothesis to test."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any

from pydantic import BaseModel, Field

from ..config.agent_settings import DebateSettings, Researcher
from ..runtime.core.errors import Declined, listing
from .claims import citation_faults
from .literature import Sources
from .loop import Refused, Shape, converse, prompt, send_back, side_by_side, structured

CRITERIA = ("soundness", "rationality", "novelty", "effectiveness")


class _Prediction(BaseModel):
    statement: str = Field(min_length=1)
    quantity: str = Field(min_length=1)
    direction: str = Field(pattern="^(increase|decrease|stronger|weaker)$")
    smallest: str = Field(min_length=1)


class Proposal(BaseModel):
    claim: str = Field(min_length=10)
    links: list[_Prediction] = Field(min_length=1, max_length=6)
    experiment: str = Field(min_length=1)
    argument: str = Field(min_length=1)

    def in_words(self) -> str:
        lines = [self.claim]
        for link in self.links:
            prediction = f"{link.quantity}; {link.direction}; by {link.smallest} at least"
            lines.append(f"- {link.statement} Prediction: {prediction}.")
        return "\n".join([*lines, f"Experiment: {self.experiment}"])


class _Speech(Proposal):
    rebuttals: dict[str, str] = {}


class _Score(BaseModel):
    soundness: float = Field(ge=0, le=10)
    rationality: float = Field(ge=0, le=10)
    novelty: float = Field(ge=0, le=10)
    effectiveness: float = Field(ge=0, le=10)
    comment: str = ""


class _Scores(BaseModel):
    scores: dict[str, _Score]


class _Choice(Proposal):
    researcher: str


@dataclass
class Debate:
    """`means` says what data and compute there are. `rounds` holds each round's speeches, in order, and its scores."""

    topic: str
    means: str
    settings: DebateSettings
    sources: Sources
    rounds: list[dict[str, Any]] = field(default_factory=list)

    def hold(self) -> dict[str, Any]:
        """Hold the debate, and give it as data. An interrupted one starts again, with the journal's replies."""
        panel = self.settings.panel()
        speakers = {}
        for name, researcher in panel.items():
            speakers[name] = partial(self._speak, name, researcher, self._reading(researcher))
        for _ in range(self.settings.rounds):
            self._hold_round(speakers)
            if self._has_converged():
                break
        choice = self._ask("chief", _Choice, self._check_choice)
        return {
            "topic": self.topic,
            "models": sorted({self.sources.model.endpoint(role).name for role in ("researcher", "host", "chief")}),
            "researchers": {name: researcher.expertise for name, researcher in panel.items()},
            "rounds": self.rounds,
            "settled": self._has_converged(),
            "choice": choice.model_dump(),
            "sources": [vars(record) for record in self.sources.records.values()],
            "left_out": self.sources.model.left_out,
        }

    def _hold_round(self, speakers: Mapping[str, Callable[[], list[dict[str, Any]]]]) -> None:
        """Hear each researcher, and have the host score the hypotheses."""
        speeches: list[dict[str, Any]] = []
        self.rounds.append({"speeches": speeches, "scores": {}})
        if len(self.rounds) == 1:  # first proposals are independent
            for spoken in side_by_side(speakers.values()):
                speeches += spoken
        else:
            for name in self._order(list(speakers)):
                speeches += speakers[name]()
        if not self._standing():
            raise Refused("No researcher proposed a usable hypothesis.")
        self.rounds[-1]["scores"] = self._score()

    def _reading(self, researcher: Researcher) -> str:
        queries = researcher.sources or [f"{self.topic} {researcher.expertise}"]
        found = [self.sources.literature(query) for query in queries]
        return "\n\n".join(filter(None, found))

    def _order(self, names: list[str]) -> list[str]:
        """Let those rebutted in the last round speak first, the most rebutted before the others."""
        if self.settings.order != "rebutted":
            return names
        rebutted: list[str] = []
        for speech in self.rounds[-2]["speeches"]:
            rebutted += speech["rebuttals"]
        return sorted(names, key=rebutted.count, reverse=True)

    def _standing(self) -> list[str]:
        """Name the researchers who have proposed a hypothesis so far."""
        names = []
        for entry in self.rounds:
            names += [speech["researcher"] for speech in entry["speeches"]]
        return list(dict.fromkeys(names))

    def _speak(self, name: str, researcher: Researcher, reading: str) -> list[dict[str, Any]]:
        """Give a researcher's speech, or none if the model writes no usable one."""
        rivals = []
        if self.settings.rebut:
            rivals = [other for other in self._standing() if other != name]

        def check(speech: _Speech) -> None:
            if not speech.rebuttals.keys() <= set(rivals):
                raise Declined(f"`rebuttals` may have these keys only: {listing(rivals) or 'none'}.")

        try:
            speech = self._ask(
                "researcher", _Speech, check, name=name, expertise=researcher.expertise, reading=reading, rivals=rivals
            )
        except Refused as cause:
            self.sources.model.leave_out(f"{name} in round {len(self.rounds)}. {cause.summary}")
            return []
        return [{"researcher": name, **speech.model_dump()}]

    def _score(self) -> dict[str, dict[str, Any]]:
        def check(given: _Scores) -> None:
            if given.scores.keys() != set(self._standing()):
                raise Declined(f"`scores` must have exactly these keys: {listing(self._standing())}.")

        scores = self._ask("host", _Scores, check).model_dump()["scores"]
        for score in scores.values():
            score["mean"] = fmean(score[criterion] for criterion in CRITERIA)
        return dict(scores)

    def _has_converged(self) -> bool:
        if len(self.rounds) < 2 or self.rounds[-2]["scores"].keys() != self.rounds[-1]["scores"].keys():
            return False
        before, now = (entry["scores"] for entry in self.rounds[-2:])
        return all(abs(now[name]["mean"] - before[name]["mean"]) < self.settings.settled for name in now)

    def _check_choice(self, choice: _Choice) -> None:
        if choice.researcher not in self._standing():
            raise Declined(f"`researcher` must be one of: {listing(self._standing())}.")

    def _ask(self, role: str, shape: type[Shape], check: Callable[[Shape], None], **speaker: Any) -> Shape:
        task = prompt(
            "debate", topic=self.topic, means=self.means, rounds=self.rounds, standing=self._standing(), speaker=speaker
        )

        def accept(reply: str) -> Shape:
            statement = structured(reply, shape)
            check(statement)
            send_back(citation_faults(reply, self.sources.records, task))
            return statement

        return converse(self.sources.model, role, task, accept, rounds=3)


def triage(text: str, sources: Sources) -> str:
    """Ask whether the text is a "topic" to debate, a "claim" to test, or a "question" to search the data for."""

    def accept(reply: str) -> str:
        word = reply.strip().strip(".`*").lower()
        if word not in ("topic", "claim", "question"):
            raise Declined("Reply with the one word TOPIC, CLAIM or QUESTION.")
        return word

    return converse(sources.model, "triage", text, accept, rounds=2)
