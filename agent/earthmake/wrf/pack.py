"""What WRF adds to Earthmake."""

from ..packs import Pack

PACK = Pack(
    readers="earthmake.wrf.data.formats",
)
