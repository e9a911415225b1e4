"""Snakemake as `earthmake run` starts it.

It lacks the line about profiles, printed before any logger exists, and waits for no job that has left SLURM.
"""

import io
import sys
from contextlib import redirect_stderr

from snakemake.cli import args_to_api, parse_args
from snakemake.exceptions import print_exception

from .slurm import notice_lost_jobs


def main() -> int:
    notice_lost_jobs()
    printed = io.StringIO()
    try:
        try:
            with redirect_stderr(printed):
                parser, args = parse_args(sys.argv[1:])
        finally:  # also where a flag is wrong
            lines = printed.getvalue().splitlines(keepends=True)
            sys.stderr.writelines(line for line in lines if not line.startswith("Using profile"))
        return 0 if args_to_api(args, parser) else 1
    except Exception as error:
        print_exception(error)
        return 1


if __name__ == "__main__":
    sys.exit(main())
