"""What the study of impacts adds to Earthmake."""

from pathlib import Path

from ..packs import Pack

PACK = Pack(
    operations="earthmake.impacts.runtime.ops",
    recipes="earthmake.impacts.recipes",
    words="earthmake.impacts.words",
    workflow=Path(__file__).parent,
)
