"""The process inside the sandbox. It answers requests on its standard input until that ends."""

import linecache
import os
import pydoc
import resource
import sys
import traceback
from contextlib import suppress
from typing import Any

import xarray as xr

from . import wire

MAX_FILE_BYTES = 512 * 2**20
WRONG_BY = 1.2


def serve(memory_mb: int) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the code prints goes to the log
    limits = {resource.RLIMIT_AS: memory_mb * 2**20, resource.RLIMIT_FSIZE: MAX_FILE_BYTES, resource.RLIMIT_CORE: 0}
    for name, limit in limits.items():
        with suppress(ValueError):  # the system's own limit is lower already
            resource.setrlimit(name, (limit, limit))
    for line in requests:
        request = wire.loads(line)
        try:
            reply = wire.dumps({"result": _ACTIONS[request.pop("action")](**request)})
        except MemoryError:
            reply = wire.dumps({"error": f"It needs more than its limit of {memory_mb} MB of memory."})
        except (Exception, SystemExit) as error:
            reply = wire.dumps({"error": _described(error)})
        sys.stdout.flush()
        replies.write(reply)
        replies.flush()


def _call(code: str, function: str, first: Any, arguments: dict[str, Any]) -> Any:
    returned = _module(code, "step.py")[function](first, **arguments)
    return returned if returned is None or isinstance(returned, xr.DataArray | xr.Dataset) else xr.DataArray(returned)


def _test(code: str, function: str, test: str) -> None:
    """Run a test. It must pass on the function, and fail on one whose results are a fifth too large."""
    right, check = _module(code, "step.py")[function], _module(test, "test.py")["test"]
    check(right)

    def wrong(*given: Any, **named: Any) -> Any:
        result = right(*given, **named)
        return result.copy(data=result.values * WRONG_BY) if isinstance(result, xr.DataArray) else result * WRONG_BY

    try:
        check(wrong)
    except AssertionError:
        return
    raise AssertionError("The test also passes when every result is 20% too large. Assert a known, non-zero value.")


def _document(name: str) -> str:
    return pydoc.plain(pydoc.render_doc(name))


def _module(source: str, name: str) -> dict[str, Any]:
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    namespace: dict[str, Any] = {"__name__": name.removesuffix(".py")}
    exec(compile(source, name, "exec"), namespace)
    return namespace


def _described(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in ("step.py", "test.py")]
    places = [f"{frame.filename}, line {frame.lineno}: {frame.line}" for frame in frames[-4:]]
    return "\n".join([*places, f"{type(error).__name__}: {str(error).strip()[:1500]}"])


_ACTIONS: dict[str, Any] = {"call": _call, "test": _test, "document": _document}
