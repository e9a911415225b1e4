"""Packs that are installed for one test, in this process, by the metadata that pip would write."""

import sys
from contextlib import contextmanager
from pathlib import Path

from earthmake import packs
from earthmake.catalog import formats


def forget():
    """Empty what a process keeps of the packs."""
    for module in (packs, formats):
        for function in vars(module).values():
            if hasattr(function, "cache_clear"):
                function.cache_clear()


@contextmanager
def installed(files, **entry_points):
    """Put these files, by their paths, on the import path, with an entry point for each keyword."""
    site = Path("site-packages").absolute()
    listed = "".join(f"{name} = {reference}\n" for name, reference in entry_points.items())
    metadata = {
        "trial-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: trial\nVersion: 1\n",
        "trial-1.dist-info/entry_points.txt": f"[{packs.GROUP}]\n{listed}",
    }
    for path, text in (files | metadata).items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_text(text)
    sys.path.append(str(site))
    forget()
    try:
        yield site
    finally:
        sys.path.remove(str(site))
        tops = {Path(Path(path).parts[0]).stem for path in files}
        for name in [name for name in sys.modules if name.partition(".")[0] in tops]:
            del sys.modules[name]
        forget()
