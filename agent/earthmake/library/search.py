"""Full-text search of the recipes, in LanceDB. It ranks suggestions, and never decides what is computed."""

import hashlib
import json
import os
import shutil

from ..site.folders import home, locked
from .lexicon import words
from .recipe import Recipe, recipes


def nearest_recipes(question: str, count: int) -> list[Recipe]:
    """The recipes that share the most telling words with the question, filled up with others."""
    os.environ.setdefault("LANCE_LOG", "error")
    import lancedb
    from lancedb.index import FTS
    from lancedb.query import MatchQuery

    rows = [{"name": name, "text": " ".join(words(_text(recipe)))} for name, recipe in recipes().items()]
    folder = home() / "index" / f"recipes-{hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:12]}"

    def search() -> list[str]:
        query = MatchQuery(" ".join(words(question)) or "none", "text")
        table = lancedb.connect(folder).open_table("recipes")
        return [hit["name"] for hit in table.search(query, query_type="fts").limit(count).to_list()]

    with locked(home() / "locks" / "recipes"):
        try:
            found = search()
        except (ValueError, OSError, RuntimeError):  # not built yet, or damaged
            shutil.rmtree(folder, ignore_errors=True)
            lancedb.connect(folder).create_table("recipes", rows).create_index("text", config=FTS())
            found = search()
    return [recipes()[name] for name in dict.fromkeys([*found, *recipes()])][:count]


def _text(recipe: Recipe) -> str:
    return " ".join(
        [recipe.about, recipe.canonical(recipe.examples()), *(cue for group in recipe.needs for cue in group)]
    )
