"""What WRF adds to Earthmake."""

from pathlib import Path

from ..packs import Pack

PACK = Pack(
    operations="earthmake.wrf.runtime.ops",
    sources="earthmake.wrf.sources",
    costs="earthmake.wrf.running.costs",
    commands="earthmake.wrf.commands.cli",
    settings="earthmake.wrf.settings",
    hooks="earthmake.wrf.hooks",
    prompts="earthmake.wrf.prompts",
    evaluation="earthmake.wrf.evaluation",
    workflow=Path(__file__).parent,
    readers="earthmake.wrf.data.formats",
    recipes="earthmake.wrf.recipes",
    words="earthmake.wrf.questions",
)
