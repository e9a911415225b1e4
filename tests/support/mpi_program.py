"""A small MPI program, on Open MPI's library so that it needs no compiler.

The first rank writes to ranks.txt what each rank has told it: its node and its number of OpenMP threads.
"""

import ctypes
import os
from pathlib import Path

LIBRARY, WIDTH = "libmpi.so.40", 64


def main():
    mpi = ctypes.CDLL(LIBRARY, ctypes.RTLD_GLOBAL)
    world, byte = (ctypes.byref(ctypes.c_char.in_dll(mpi, name)) for name in ("ompi_mpi_comm_world", "ompi_mpi_byte"))
    rank, size = ctypes.c_int(), ctypes.c_int()
    mpi.MPI_Init(None, None)
    mpi.MPI_Comm_rank(world, ctypes.byref(rank))
    mpi.MPI_Comm_size(world, ctypes.byref(size))
    own = f"{os.environ['SLURMD_NODENAME']} {os.environ.get('OMP_NUM_THREADS')}".ljust(WIDTH - 1) + "\n"
    gathered = ctypes.create_string_buffer(WIDTH * size.value)
    mpi.MPI_Gather(own.encode(), WIDTH, byte, gathered, WIDTH, byte, 0, world)
    mpi.MPI_Finalize()
    if rank.value == 0:
        Path("ranks.txt").write_bytes(gathered.raw)


if __name__ == "__main__":
    main()
