"""Model-written code runs here, under bubblewrap: no network, no environment variables, and none of the user's files.

The code gets copies of its inputs through a pipe and returns its result through another. It sees the system's
programs and its own Python, both read-only, and can write only to a small /tmp that ends with it.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import weakref
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from ...core.errors import Declined

SECONDS = 600
MEMORY_MB = 4000
AGREED = "EARTHMAKE_UNSANDBOXED"  # the code that may run where there is no sandbox: fingerprints, or "all"
PACKAGE = Path(__file__).parents[3]
_START = f"import sys; sys.path.append(sys.argv[1]); from {__name__}.__main__ import serve; serve(int(sys.argv[2]))"
_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache")
_SCRATCH_BYTES = 512 * 2**20
_LOG_BYTES = 4000


def fingerprint(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()[:16]


def is_agreed(code: str) -> bool:
    return bool({"all", fingerprint(code)} & set(os.environ.get(AGREED, "").split(",")))


def find_bubblewrap(prefix: Path) -> str | None:
    return shutil.which("bwrap", path=os.pathsep.join([str(prefix / "bin"), os.environ.get("PATH", os.defpath)]))


@cache
def obstacle(bubblewrap: str | None) -> str:
    """Say why no sandbox can be made here, or nothing if one can."""
    if bubblewrap is None:
        return "bubblewrap is not installed"
    command = [*_confinement(bubblewrap, []), "/bin/sh", "-c", ":"]
    tried = subprocess.run(command, capture_output=True, text=True, env={}, check=False)
    if tried.returncode == 0:
        return ""
    return tried.stderr.strip() or "bubblewrap does not start"


class Sandbox:
    """One process for one piece of code. `prefix` is the Python environment, by default this one."""

    def __init__(self, code: str, seconds: float = SECONDS, memory_mb: int = MEMORY_MB, prefix: Path | None = None):
        self.seconds = seconds
        self.max_bytes = memory_mb * 2**20
        python = str(prefix / "bin" / "python") if prefix else sys.executable
        bubblewrap = find_bubblewrap(prefix or Path(sys.prefix))
        cause = obstacle(bubblewrap)
        if not cause:
            command = [*_confinement(str(bubblewrap), _python_folders(prefix)), python, "-I", "-c", _START, "/packages"]
        elif is_agreed(code):
            command = [python, "-I", "-c", _START, str(PACKAGE.parent)]
        else:
            raise Declined(
                f"Model-written code was not run, as this system allows no sandbox ({cause}). "
                f"To run it without one, read it, then set {AGREED}=all."
            )
        self.log = tempfile.TemporaryFile()  # noqa: SIM115  (it is closed with the process)
        scratch = tempfile.mkdtemp()
        variables = {"HOME": scratch if cause else "/tmp", "PATH": f"{Path(python).parent}:/usr/bin:/bin"}
        variables["CARTOPY_DATA_DIR"] = str(Path(prefix or sys.prefix, "share", "cartopy"))  # conda's coastlines
        self.process = subprocess.Popen(
            [*command, str(memory_mb)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            cwd=scratch,
            env=variables | {"LANG": "C.UTF-8", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
        )
        self.close = weakref.finalize(self, _end, self.process, self.log, scratch)
        self.fault = ""

    def ask(self, action: str, **request: Any) -> Any:
        """Get the worker's result. An error in the code, or a limit that it broke, is declined."""
        from . import wire  # with xarray

        if self.fault:
            raise Declined(self.fault)
        message = wire.dumps({"action": action, **request})
        lines: list[bytes] = []
        # A thread does the writing and reading, since either may block for as long as the code runs.
        exchange = threading.Thread(target=self._exchange, args=(message, lines), daemon=True)
        exchange.start()
        exchange.join(self.seconds)
        if exchange.is_alive():
            raise self._stopped(f"It did not end within its limit of {self.seconds:g} seconds, and was stopped.")
        try:
            reply = wire.loads(lines[0])
            error, result = reply.get("error"), reply.get("result")
        except Exception:  # the line may be anything
            raise self._stopped(f"It ended without a result. {self.printed()}".strip()) from None
        if error:
            raise Declined(str(error)[:_LOG_BYTES])
        return result

    def printed(self) -> str:
        """Read the end of what the code has printed."""
        size = os.fstat(self.log.fileno()).st_size
        return os.pread(self.log.fileno(), _LOG_BYTES, max(size - _LOG_BYTES, 0)).decode(errors="replace")

    def _exchange(self, request: bytes, lines: list[bytes]) -> None:
        assert self.process.stdin and self.process.stdout
        with suppress(OSError, ValueError):
            self.process.stdin.write(request)
            self.process.stdin.flush()
            lines.append(self.process.stdout.readline(self.max_bytes))

    def _stopped(self, fault: str) -> Declined:
        self.fault = fault
        self.close()
        return Declined(fault)


def _python_folders(prefix: Path | None) -> list[str]:
    """List the folders that a Python needs. A virtual environment only links to its interpreter."""
    if prefix:
        return [str(prefix)]
    return [sys.prefix, sys.base_prefix, str(Path(sys.executable).resolve().parents[1])]


def _confinement(bubblewrap: str, seen: list[str]) -> list[str]:
    """Write the command that shows a process only the system, these folders and Earthmake's runtime."""
    command = [bubblewrap, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    command += ["--proc", "/proc", "--dev", "/dev", "--size", str(_SCRATCH_BYTES), "--tmpfs", "/tmp"]
    for path in dict.fromkeys([*_SYSTEM, *seen]):
        if path != "/" and Path(path) != Path.home():  # a Python may be installed straight into either
            command += ["--ro-bind-try", path, path]
    for name in ("__init__.py", "draw.py", "runtime"):  # a bundle has draw.py only if a script imports it
        command += ["--ro-bind-try", str(PACKAGE / name), f"/packages/earthmake/{name}"]
    return [*command, "--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp"]


def _end(process: subprocess.Popen[bytes], log: IO[bytes], scratch: str) -> None:
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    log.close()
    shutil.rmtree(scratch, ignore_errors=True)
