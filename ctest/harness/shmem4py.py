"""Gets shmem4py from PyPI and builds it, unchanged, against an Oriel."""

import hashlib
import os
import shutil
import sys
from pathlib import Path

from harness import needs
from harness.locks import locked
from harness.process import execute
from harness.programs import COMPILE_SECONDS

REQUIREMENT = "shmem4py==1.0.0"


def install(commands: Path, target: Path) -> None:
    """Builds it with the oshcc in `commands`. A job finds it with `target` in PYTHONPATH."""
    __tracebackhide__ = True
    needs.modules("pip", "setuptools", "cffi", "numpy")
    pip = [sys.executable, "-m", "pip", "install", "--no-cache-dir", "--no-build-isolation"]
    env = {"PATH": f"{commands}:{os.environ['PATH']}", "CFLAGS": "-O0 -g0"}
    package = ["--retries", "1", "--no-deps", "--target", str(target), REQUIREMENT]
    result = execute([*pip, *package], env=env, timeout=COMPILE_SECONDS)
    if "No matching distribution" in result.stderr:
        needs.unavailable(f"{REQUIREMENT} cannot be downloaded")
    result.ok()


def for_build(build: Path) -> Path:
    """The folder with shmem4py for a build of Oriel. It is kept in that build's folder."""
    __tracebackhide__ = True
    key = hashlib.sha256(f"{REQUIREMENT} {sys.version} {build}".encode()).hexdigest()[:16]
    folder = build / "test-programs" / f"python-{key}"
    target, draft = folder / "packages", folder / "draft"
    with locked(folder):
        if not target.exists():
            shutil.rmtree(draft, ignore_errors=True)
            install(build / "bin", draft)
            draft.replace(target)
    return target
