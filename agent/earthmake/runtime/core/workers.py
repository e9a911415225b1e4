"""Independent pieces of a job on several cores. Workers are forked, so they pay for no imports."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import partial
from typing import Any, TypeVar

from .errors import Declined, one_a_line

A = TypeVar("A")
R = TypeVar("R")
_inherited: list[Callable[[Any], Any]] = []  # a script's function cannot be pickled


def side_by_side(function: Callable[[A], R], arguments: Sequence[A], workers: int) -> list[R]:
    """Call the function on each argument, and keep their order. All that are declined are named together."""
    attempt = partial(_attempt, function)
    if min(workers, len(arguments)) < 2 or sys.platform != "linux":
        outcomes = list(map(attempt, arguments))
    else:
        fork = multiprocessing.get_context("fork")
        try:
            with ProcessPoolExecutor(min(workers, len(arguments)), fork, _start, (attempt,)) as pool:
                outcomes = list(pool.map(_call, arguments))
        except BrokenProcessPool:
            raise Declined("One of the job's processes was killed. It may have run out of memory.") from None
    causes = [str(outcome) for outcome in outcomes if isinstance(outcome, Declined)]
    if causes:
        raise Declined(one_a_line(list(dict.fromkeys(causes))))
    return outcomes


def _attempt(function: Callable[[Any], Any], argument: Any) -> Any:
    try:
        return function(argument)
    except Declined as cause:
        return Declined(str(cause))  # without its traceback, which holds the data


def _start(function: Callable[[Any], Any]) -> None:
    _inherited.append(function)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """End this worker when the job is killed, as it would else wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(argument: Any) -> Any:
    return _inherited[-1](argument)
