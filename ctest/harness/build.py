"""The build of Oriel that is under test."""

import configparser
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pytest

from harness import hosts as test_hosts
from harness.process import SETTING_PREFIXES, Environment, Result, Word, execute
from harness.programs import compile_cached
from harness.rdma import RdmaHosts

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_FLAGS = ("-g", "-O1", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'ctest' / 'support'}")
PATH_SETTINGS: dict[str, Environment] = {"direct": {}, "mpi": {"ORIEL_DIRECT": "off"}}
# Every clean checked run of a program that was built without --check ends with this line.
UNSEEN_ACCESSES = re.compile(r"^.*oriel: PE 0: \w+: no findings, but .* went unseen: .*\n", re.M)
SANITIZER_SETTINGS = {
    # The profiler is loaded ahead of the sanitizer's library.
    # GCC 12's leak checker misreads the size of a loaded tool's thread-local data, and crashes.
    "ASAN_OPTIONS": "detect_leaks=1:verify_asan_link_order=0:intercept_tls_get_addr=0",
    "LSAN_OPTIONS": f"suppressions='{Path(__file__).with_name('leaks.supp')}':print_suppressions=0",
    "UBSAN_OPTIONS": "print_stacktrace=1",
    "TSAN_OPTIONS": "halt_on_error=1:ignore_noninstrumented_modules=1",
    # UCX rewrites the C library's memory calls, which the sanitizers intercept too.
    "UCX_MEM_EVENTS": "no",
}


class Oriel:
    def __init__(
        self,
        build: Path,
        host_shape: Sequence[int] | None = None,
        options: Sequence[str] = (),
        simulated_hosts: int | None = None,
        round_robin: bool = False,
        rdma: RdmaHosts | None = None,
    ):
        facts = configparser.ConfigParser(interpolation=None)
        facts.read_string((build / "oriel-build.ini").read_text())
        self.root = ROOT
        self.build = build
        self.oshcc = build / "bin" / "oshcc"
        self.oshcxx = build / "bin" / "oshc++"
        self.oshrun = build / "bin" / "oshrun"
        self.version = facts["build"]["version"]
        self.mpi = facts["build"]["mpi"]  # "mpich", "openmpi", "intel" or "other"
        self.mpi_version = tuple(int(n) for n in facts["build"]["mpi_version"].split(".") if n)
        self.mpicc = facts["build"]["mpicc"]
        self.mpiexec = facts["build"]["mpiexec"]
        self.cc = facts["build"]["cc"]
        self.emulator = [word for word in facts["build"].get("emulator", "").split(";") if word]
        self.platform = facts["build"]["platform"]  # "linux" or "posix"
        self.has_libdw = facts["build"].get("libdw", "TRUE") == "TRUE"
        self.has_capstone = facts["build"].get("capstone", "TRUE") == "TRUE"
        self.sanitize = facts["build"]["sanitize"]  # "", "address,undefined" or "thread"
        self.host_shape = host_shape  # from --hosts
        self.options = options  # from --oshrun
        self.simulated_hosts = simulated_hosts  # from --simulate-hosts
        self.round_robin = round_robin  # from --round-robin
        self.rdma = rdma  # from --rdma: these take the place of the test hosts

    def compile(self, source: Path | str, *flags: Word) -> Path:
        """Builds `source`, a path from the repository's root. `flags` may name more sources."""
        __tracebackhide__ = True
        source = self.root / source
        compiler = self.oshcxx if source.suffix in (".cc", ".cpp", ".cxx") else self.oshcc
        words = [*DEFAULT_FLAGS, *map(str, flags)]
        return compile_cached(compiler, source, words, self.build / "test-programs")

    def run(
        self,
        program: Word,
        *args: Word,
        pes: int = 2,
        path: str = "direct",
        env: Environment | None = None,
        hosts: Sequence[int] | None = None,
        round_robin: bool = False,
        simulate_hosts: int | None = None,
        delay: str | None = None,
        options: Sequence[Word] = (),
        timeout: float = 60,
        cwd: Path | None = None,
    ) -> Result:
        """Runs a job under oshrun. `hosts` gives the PEs of each test host, and overrides `pes`.

        Consecutive PEs share a test host, unless `round_robin` deals them out in turn.
        `simulate_hosts` splits the PEs on this machine instead. The result leaves out
        UNSEEN_ACCESSES.
        """
        __tracebackhide__ = True
        settings = {**PATH_SETTINGS[path], **self._sanitizer_settings(), **(env or {})}
        if hosts is None and simulate_hosts is None:
            hosts = test_hosts.spread(pes, self.host_shape) if self.host_shape else None
            simulate_hosts = self.simulated_hosts and min(self.simulated_hosts, pes)
            round_robin = round_robin or self.round_robin
        assert hosts or not delay, "only test hosts have links to delay"
        assert hosts or not round_robin, "only test hosts take their PEs in turn"
        command: list[Word] = [self.oshrun, "-np", sum(hosts) if hosts else pes]
        command += [*self.options, *options]
        if simulate_hosts:
            command += ["--simulate-hosts", simulate_hosts]
        if hosts:
            if round_robin:
                command += test_hosts.round_robin_options(hosts)
            else:
                command += test_hosts.launcher_options(hosts)
            command += self._forward(settings)
        command += [*self.emulator, program, *args]
        if hosts and self.rdma:
            if len(hosts) > 2 or delay:
                pytest.skip("there are two RDMA hosts, and their link has no delay")
            return self.rdma.execute(command, env=settings, cwd=cwd, timeout=timeout)
        if hosts:
            test_hosts.require(delay=bool(delay))
            command[:0] = test_hosts.command(len(hosts), delay)
        result = execute(command, env=settings, cwd=cwd, timeout=timeout)
        return replace(result, stderr=UNSEEN_ACCESSES.sub("", result.stderr))

    def execute(
        self,
        *command: Word,
        env: Environment | None = None,
        cwd: Path | None = None,
        stdin: str = "",
        timeout: float = 60,
    ) -> Result:
        """Runs any command, such as a program with no launcher, or `oriel.mpiexec`."""
        __tracebackhide__ = True
        as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        settings = {**as_root, **self._sanitizer_settings(), **(env or {})}
        return execute(command, env=settings, cwd=cwd, stdin=stdin, timeout=timeout)

    def _sanitizer_settings(self) -> Environment:
        return SANITIZER_SETTINGS if self.sanitize else {}

    def _forward(self, settings: Environment) -> list[str]:
        """Open MPI gives other hosts only the variables named to it; oshrun names Oriel's."""
        if self.mpi != "openmpi":
            return []
        names = (name for name, value in settings.items() if value is not None)
        return [w for name in names if not name.startswith(SETTING_PREFIXES) for w in ("-x", name)]
