"""Claims, such as "Aerosols cooled the globe", read without a model. Here a verb's direction counts."""

from pathlib import Path

from ..catalog import Catalog
from ..site import yamlfile
from .lexicon import Lexicon


class ClaimLexicon(Lexicon):
    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog)
        for entry in yamlfile.load(Path(__file__).with_suffix(".yaml"))["phrases"]:
            meanings = (
                (kind, tuple(value) if isinstance(value, list) else value) for kind, value in entry["means"].items()
            )
            self._add(entry["words"], *meanings)
