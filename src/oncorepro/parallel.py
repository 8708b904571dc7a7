"""The one way that repeated work is spread over cores or a cluster."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, TypeVar

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from oncorepro.errors import InputError
from oncorepro.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")
_nested = ContextVar("nested", default=False)


def use_workers(jobs: int, scheduler: str = "") -> Any:
    """Send all later `pmap` calls to `jobs` local processes, or to a Dask scheduler.

    Gives the Dask client, if there is one.
    """
    if not scheduler:
        # An interrupt can crash compiled code, so workers leave it to the parent, which ends them.
        deaf = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
        parallel_config(backend="loky", n_jobs=jobs, inner_max_num_threads=1, **deaf)
        return None
    try:
        from distributed import Client
    except ImportError:
        raise InputError("`scheduler` needs Dask: install the package's `dask` extra.") from None
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler!r}.") from error
    parallel_config(backend="dask", n_jobs=-1)
    return client


@contextmanager
def workers(jobs: int, scheduler: str = "") -> Iterator[None]:
    """`use_workers` for one block, after which the caller's own settings return."""
    with parallel_config(), use_workers(jobs, scheduler) or nullcontext():
        yield


def _task(func: Callable[[Item], Result], item: Item) -> Result:
    token = _nested.set(True)
    try:
        return func(item)
    finally:
        _nested.reset(token)


def pmap(
    func: Callable[[Item], Result], items: Iterable[Item], label: str = "", total: int | None = None
) -> list[Result]:
    """`func` of each item, in order, with a progress bar if it takes a while.

    Each task runs on one thread, and a `pmap` inside a task is a plain loop. So the cores are
    never oversubscribed, and the result does not depend on the number of workers. Given their
    `total`, the items are made only as the workers need them.
    """
    if _nested.get():
        return [func(item) for item in items]
    if total is None:
        items = list(items)
        total = len(items)
    with threadpool_limits(1):
        results = Parallel(return_as="generator")(delayed(_task)(func, item) for item in items)
        return list(progress(results, label, total=total))
