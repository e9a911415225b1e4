"""What this pack adds to Earthmake, and in which modules."""

from earthmake.packs import Pack

PACK = Pack(
    operations="earthmake_stations.operations",
    readers="earthmake_stations.readers",
    recipes="earthmake_stations.recipes",
)
