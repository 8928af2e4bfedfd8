"""Runs commands on the emulated RDMA hosts of scripts/rdma-hosts, which stay up between them."""

import itertools
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import pytest

from harness import needs
from harness.process import Environment, Result, Word

TOOL = Path(__file__).resolve().parents[2] / "scripts/rdma-hosts"
JOB_LOOP = Path(__file__).with_name("rdma_jobs.sh")
INHERITED_PREFIXES = ("OMPI_MCA_", "UCX_")  # these choose among MPI's transports
SLOWDOWN = 5  # an emulated job gets this many times its time-out
BOOT_SECONDS = 600  # the first boot downloads a kernel
LIFETIME_SECONDS = 4 * 3600


class RdmaHosts:
    """The hosts can write to `share` only. They boot at the first command."""

    def __init__(self, share: Path):
        self._share = share
        self._tool: subprocess.Popen[bytes] | None = None

    def execute(
        self,
        command: Sequence[Word],
        *,
        env: Environment | None = None,
        cwd: Path | None = None,
        timeout: float = 60,
    ) -> Result:
        __tracebackhide__ = True
        if not self._tool:
            self._boot()
        inherited = {k: v for k, v in os.environ.items() if k.startswith(INHERITED_PREFIXES)}
        given = {**inherited, **(env or {})}
        settings = [f"{name}={value}" for name, value in given.items() if value is not None]
        words = ["env", "-C", cwd or Path.cwd(), *settings, *command]
        return self._run(shlex.join(map(str, words)), timeout * SLOWDOWN)

    def switch_off(self) -> None:
        if self._tool:
            self._tool.terminate()
            self._tool.wait()
        self._tool = None

    def _boot(self) -> None:
        self._jobs = Path(tempfile.mkdtemp(prefix="rdma-jobs-", dir=self._share))
        self._numbers = itertools.count()
        cores = 2 if (os.cpu_count() or 1) >= 4 else 1
        options = [f"--share={self._share}", f"--cores={cores}", f"--limit={LIFETIME_SECONDS}"]
        with (self._jobs / "log").open("w") as log:
            self._tool = subprocess.Popen(
                [TOOL, *options, JOB_LOOP, self._jobs], stdout=log, stderr=log
            )
        self._run("true", BOOT_SECONDS)

    def _run(self, command: str, timeout: float) -> Result:
        __tracebackhide__ = True
        job = self._jobs / str(next(self._numbers))
        job.write_text(command)
        job.rename(job.with_suffix(".job"))

        def read(suffix: str) -> str:
            file = job.with_suffix(suffix)
            return file.read_text(errors="replace") if file.exists() else ""

        deadline = time.monotonic() + timeout
        while not read(".status") and time.monotonic() < deadline:
            if self._tool.poll() is not None:
                self.switch_off()
                needs.unavailable(f"no RDMA hosts: {(self._jobs / 'log').read_text()}")
            time.sleep(0.1)
        status = read(".status")
        result = Result(int(status or -1), read(".out"), read(".err"), command)
        if not status:
            self.switch_off()  # which ends the job's processes on both hosts
            pytest.fail(f"no end after {timeout} s; {result}", pytrace=False)
        return result
