"""File locks between test processes that run side by side."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def locked(folder: Path, shared: bool = False) -> Iterator[None]:
    """Holds the folder's lock. The system releases it if the process dies."""
    folder.mkdir(parents=True, exist_ok=True)
    file = os.open(folder / "test.lock", os.O_RDWR | os.O_CREAT, 0o666)
    try:
        fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield
    finally:
        os.close(file)


@contextlib.contextmanager
def turn(folder: Path, alone: bool) -> Iterator[None]:
    """Many tests have their turn at once, but one that is `alone` shares it with none."""
    with contextlib.ExitStack() as held:
        # A test that waits to be alone holds the queue, or later tests would keep overtaking it.
        with locked(folder / "queue"):
            held.enter_context(locked(folder / "running", shared=not alone))
        yield
