"""The built-in operations, one module a topic. `earthmake.packs` finds those of a new module by itself."""
