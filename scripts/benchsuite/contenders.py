"""Who runs the programs: builds of Oriel, other libraries and the floors, and how each starts."""

import configparser
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchsuite import ROOT, BenchError
from benchsuite.groups import Group, Kind

SOURCES = ROOT / "examples" / "benchmarks"
MPI_NAMES = {"mpich": "MPICH", "openmpi": "Open MPI"}
# Debian's Open MPI 4 can't make a window between hosts with the components that it leaves on.
OPEN_MPI_4_BETWEEN_HOSTS = ("--mca", "osc", "sm,ucx")
# Open MPI 4's OpenSHMEM crashes at exit with its memory hooks on.
OPEN_MPI_PEER_OPTIONS = ("--oversubscribe", "--mca", "memory", "^patcher")
OPEN_MPI_PEER_BETWEEN_HOSTS = ("-x", "UCX_TLS=tcp,sm,self")


@dataclass(frozen=True)
class Contender:
    name: str
    kind: Kind
    mpi: str
    compiler: tuple[str, ...]
    launcher: tuple[str, ...]
    can_bind: bool
    two_host_options: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)

    def source(self, program: str) -> Path:
        is_plain_mpi = self.kind is Kind.MPI and program == "hello"
        return SOURCES / ("floor/mpi_hello.c" if is_plain_mpi else f"{program}.c")

    def launch(self, group: Group, pes: int) -> list[str]:
        """The command up to the program. All are bound alike while each PE can have a core."""
        command = [*self.launcher, "-n", str(pes)]
        if group.two_hosts:
            hosts = ["--host", f"node1:{pes - 1},node2:1", *self.two_host_options]
            return [str(ROOT / "scripts" / "hosts"), "2", *command, *hosts, "--bind-to", "none"]
        if group.simulated_hosts:
            return [*command, "--simulate-hosts", str(group.simulated_hosts)]
        if not self.can_bind:
            return command
        binds = pes <= (os.cpu_count() or 1) and group.program != "hello"
        return [*command, "--bind-to", "core" if binds else "none"]


def _open_mpi_version(oshcc: str) -> str | None:
    """Which Open MPI the compiler belongs to, if any."""
    command = [oshcc, "--showme:version"]
    banner = subprocess.run(command, capture_output=True, text=True, timeout=30, check=False)
    found = re.search(r"Open SHMEM ([\d.]+)", banner.stdout)
    return found[1] if found else None


def from_build(build: Path) -> list[Contender]:
    """Oriel as built there, and the floors on the same MPI."""
    description = build / "oriel-build.ini"
    if not description.exists():
        raise BenchError(
            f"{build} is no build of Oriel. Make one: cmake -S . -B build && cmake --build build"
        )
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(description)
    facts = parser["build"]
    family, version = facts["mpi"], facts["mpi_version"]
    mpi = f"{MPI_NAMES.get(family, 'MPI')} {version}".strip()
    can_bind = family in MPI_NAMES
    oshcc, oshrun = (str(build.resolve() / "bin" / name) for name in ("oshcc", "oshrun"))
    oriel = Contender(f"Oriel on {mpi}", Kind.ORIEL, mpi, (oshcc,), (oshrun,), can_bind)
    no_thread = replace(
        oriel,
        name=f"Oriel on {mpi}, no thread",
        kind=Kind.NO_THREAD,
        environment={"ORIEL_PROGRESS": "off"},
    )
    profiled = replace(
        oriel,
        name=f"Oriel on {mpi}, profiled",
        kind=Kind.PROFILED,
        environment={"ORIEL_PROFILE": str(build.resolve() / "bench" / "profile")},
    )
    # Some MPIs' wrappers name a compiler that is not installed, and set no run path.
    mpicc = (facts["mpicc"], f"-Wl,-rpath,{Path(facts['mpicc']).parents[1] / 'lib'}")
    plain = Contender(
        f"plain {mpi}",
        Kind.MPI,
        mpi,
        (*mpicc, f"-I{SOURCES / 'floor' / 'mpi'}"),
        (facts["mpiexec"], *(["--oversubscribe"] if family == "openmpi" else [])),
        can_bind,
        OPEN_MPI_4_BETWEEN_HOSTS if mpi.startswith("Open MPI 4") else (),
        {"MPICH_CC": facts["cc"], "OMPI_CC": facts["cc"]},
    )
    shared = (*mpicc, f"-I{SOURCES / 'floor' / 'shared'}")
    bare = replace(plain, name="bare shared memory", kind=Kind.BARE, mpi="", compiler=shared)
    return [oriel, no_thread, profiled, plain, bare]


def baseline(build: Path) -> Contender:
    """Another version of Oriel, to set beside the build that has the same MPI."""
    oriel = from_build(build)[0]
    return replace(oriel, name=f"baseline on {oriel.mpi}", kind=Kind.BASELINE)


def from_peer(oshcc: str, launcher: str | None) -> Contender:
    """Another OpenSHMEM, started by `launcher` or else by the oshrun beside its oshcc."""
    compiler = shutil.which(oshcc)
    if not compiler:
        raise BenchError(f"--peer is {oshcc!r}, but there is no such compiler")
    words = shlex.split(launcher) if launcher else [str(Path(compiler).with_name("oshrun"))]
    if not words or not shutil.which(words[0]):
        raise BenchError(f"cannot find the launcher {words}; give one with --peer OSHCC LAUNCHER")
    version = _open_mpi_version(compiler)
    if not version:
        return Contender(oshcc, Kind.PEER, "", (compiler,), tuple(words), can_bind=False)
    name = f"Open MPI {version}'s OpenSHMEM"
    launch = (*words, *OPEN_MPI_PEER_OPTIONS)
    return Contender(name, Kind.PEER, "", (compiler,), launch, True, OPEN_MPI_PEER_BETWEEN_HOSTS)


def open_mpi_peer() -> Contender | None:
    """Open MPI's own OpenSHMEM, if it is on the PATH, even behind another oshcc."""
    for folder in os.get_exec_path():
        compiler = shutil.which("oshcc", path=folder)
        if compiler and _open_mpi_version(compiler):
            return from_peer(compiler, None)
    return None
