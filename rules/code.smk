# Snakemake watches a rule's script, but not the modules that the script imports. A parameter stands for those.
import hashlib
import json
from pathlib import Path

IMPORTS = json.loads(Path("scripts/imports.json").read_text("utf-8"))
CARRIED = {
    path.as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
    for path in sorted(Path("scripts/packages").rglob("*"))
    if "__pycache__" not in path.parts and path.is_file()
}
# A module that was edited or added by hand counts for every rule, since the compiler has not seen who imports it.
COMPILED = Path("emitted.sha256").read_text("utf-8").splitlines() if Path("emitted.sha256").exists() else []
EDITED = [path for path, sha in CARRIED.items() if f"{sha}  {path}" not in COMPILED]


def imported_by(script):
    """Take a checksum of the modules and tables that a script in scripts/ imports."""
    checksums = [CARRIED.get(path) for path in IMPORTS[script] + EDITED]
    return hashlib.sha256(json.dumps(checksums).encode()).hexdigest()[:16]
