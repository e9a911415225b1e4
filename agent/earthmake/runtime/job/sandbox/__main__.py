"""The process inside the sandbox. It answers requests on its standard input until that ends."""

import os
import pydoc
import resource
import sys
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import xarray as xr

from ..user_figure import Size, figure_of
from ..user_function import Results, UserFunction, in_words, lines_behind
from . import wire

MAX_FILE_BYTES = 512 * 2**20
WRONG_BY = 1.2
TEST_FILE = "test.py"
_function = cache(UserFunction)  # its file is run once for all items


def serve(memory_mb: int) -> None:
    """Answer requests through copies of the standard streams, so that the code's own reading and printing miss them."""
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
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
            places = []
            if "test" in request:  # elsewhere the message has its lines already
                places = lines_behind(error, TEST_FILE, request["function"]["file"])
            reply = wire.dumps({"error": "\n".join([*places, in_words(error)])})
        sys.stdout.flush()
        replies.write(reply)
        replies.flush()


def _call(function: dict[str, str], first: Any, arguments: dict[str, Any]) -> Results:
    return _function(**function).results(first, **arguments)


def _draw(
    function: dict[str, str],
    first: Any,
    arguments: dict[str, Any],
    size: Size,
    imposed: bool,
    title: str,
    style: dict[Any, Any],
    dpi: float,
) -> xr.DataArray:
    """Give the pixels of the function's figure."""
    import matplotlib
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    matplotlib.rcParams.update(style)
    figure = figure_of(_function(**function), first, arguments, size, imposed, title)
    figure.set_dpi(dpi)
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    return xr.DataArray(np.asarray(canvas.buffer_rgba()))


def _test(function: dict[str, str], test: str) -> None:
    """Run a test. It must pass on the function, and fail on one whose results are a fifth too large."""
    right = _function(**function).loaded
    check = UserFunction(TEST_FILE, "test", test).loaded
    check(right)
    try:
        check(lambda *given, **named: _too_large(right(*given, **named)))
    except AssertionError:
        return
    raise AssertionError("The test also passes when every result is 20% too large. Assert a known, non-zero value.")


def _too_large(result: Any) -> Any:
    if isinstance(result, dict):
        return {name: _too_large(entry) for name, entry in result.items()}
    with xr.set_options(keep_attrs=True):
        return result * WRONG_BY


def _document(name: str) -> str:
    return pydoc.plain(pydoc.render_doc(name))


_ACTIONS: dict[str, Any] = {"call": _call, "draw": _draw, "test": _test, "document": _document}
