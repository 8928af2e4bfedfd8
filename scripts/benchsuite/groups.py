"""What is measured: each group is one program of examples/benchmarks, run by several contenders."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

from benchsuite import BenchError

KIB = 1024
MIB = 1024 * KIB
ALL_SIZES = (8, 64, KIB, 8 * KIB, 64 * KIB, 256 * KIB, MIB, 4 * MIB, 16 * MIB)
NETWORK_SIZES = (8, 8 * KIB, MIB, 16 * MIB)
LARGE_SIZES = (16 * KIB, 128 * KIB, MIB, 16 * MIB)
BURST_SIZES = (4 * KIB, 16 * KIB, 128 * KIB)


class Kind(str, Enum):
    ORIEL = "oriel"
    NO_THREAD = "oriel without the progress thread"
    PROFILED = "oriel with the profiler"
    CPU_ATOMICS = "oriel with ORIEL_ATOMICS=cpu"  # Only stored results have it.
    BASELINE = "another build of oriel"
    PEER = "peer"
    BARE = "shared memory"
    MPI = "mpi"


@dataclass(frozen=True)
class Group:
    name: str
    title: str
    program: str
    rows: tuple[str, ...]
    kinds: tuple[Kind, ...] = (Kind.ORIEL, Kind.PEER, Kind.BARE)
    sizes: tuple[int, ...] = ALL_SIZES
    pes: tuple[int, ...] = (2,)
    two_hosts: bool = False
    rounds: int = 5
    sample_ms: float = 1
    simulated_hosts: int = 0

    def rows_for(self, kind: Kind) -> list[str]:
        """The others are held to OpenSHMEM 1.4, and the floors have no symmetric globals."""
        if kind in (Kind.ORIEL, Kind.NO_THREAD, Kind.BASELINE):
            return list(self.rows)
        rows = [row for row in self.rows if plain_form(row) == row]
        return [row for row in rows if kind is Kind.PEER or row != "put_global"]


def plain_form(row: str) -> str:
    """The row that does the same work in OpenSHMEM 1.4 calls."""
    if row == "team_sync":
        return "barrier"
    return row.removeprefix("team_").replace("batch_", "scatter_")


def _between_hosts(
    name: str, title: str, program: str, rows: Sequence[str], sizes: Sequence[int]
) -> Group:
    kinds = (Kind.ORIEL, Kind.MPI)
    return Group(name, title, program, tuple(rows), kinds, tuple(sizes), (2,), True, 5, 4)


_MOVERS = ("sum", "broadcast", "collect", "fcollect", "alltoall")
_TEAM_MOVERS = tuple(f"team_{row}" for row in _MOVERS)
_BARRIERS = ("barrier_all", "barrier", "team_sync")
_WORDS = ("put", "p", "put_stream", "p_stream", "get", "g", "fetch_add", "n_pes", "put_global")
_SMALL = (
    *("put_quiet", "static_put", "get", "fetch_add", "put_rate", "add_rate", "get_rate"),
    *("handoff", "barrier", "sum_8", "compare_swap", "lock"),
)
_MESSAGES = ("am_send", "am_reply")
_WITH_MPI = (Kind.ORIEL, Kind.MPI)
_WITH_PEER = (Kind.ORIEL, Kind.PEER)

# Rows that cross cores change with where the system has put the cores, from second to second.
# So the small ones have groups of their own, with short runs and many rounds.
GROUPS = (
    Group("latency", "Eight-byte puts, gets and atomics", "rma", _WORDS, sizes=(8,), rounds=7),
    Group("bandwidth", "Puts and gets", "rma", ("put", "put_stream", "get", "put_global")),
    Group("strided", "Strided puts and gets", "rma", ("iput", "iget"), rounds=3),
    Group("sync", "Ping-pong and a lock", "sync", ("pingpong", "lock"), sizes=(8,), rounds=15),
    Group("pingpong", "Ping-pong with a payload", "sync", ("pingpong",), rounds=3),
    Group(
        "barrier",
        "Barriers and the sum of one long",
        "collectives",
        (*_BARRIERS, "sum", "team_sum"),
        sizes=(8,),
        rounds=15,
    ),
    Group("collectives", "Collectives", "collectives", _MOVERS + _TEAM_MOVERS),
    Group(
        "crowded",
        "Barriers of 8 PEs",
        "collectives",
        _BARRIERS,
        kinds=(Kind.ORIEL, Kind.PEER, Kind.BARE, Kind.MPI),
        sizes=(8,),
        pes=(8,),
        rounds=3,
        sample_ms=10,
    ),
    Group("gups", "Random updates", "gups", ("gups",), sizes=(16 * MIB,), sample_ms=10),
    Group("stencil", "A 2-D stencil", "stencil", ("stencil",), sizes=(8 * KIB, 256 * KIB, 4 * MIB)),
    Group(
        "profile",
        "The stencil under the profiler",
        "stencil",
        ("stencil",),
        kinds=(Kind.ORIEL, Kind.PROFILED),
        sizes=(8 * KIB, 256 * KIB, 4 * MIB),
        rounds=21,
        sample_ms=5,
    ),
    Group(
        "heap",
        "The symmetric heap",
        "heap",
        ("untouched", "replace_few", "replace_any"),
        kinds=(Kind.ORIEL, Kind.PEER),
        sizes=(1000, 100_000),
        rounds=3,
        sample_ms=4,
    ),
    Group("startup", "Hello world", "hello", ("hello", "resident"), _WITH_MPI, (8,), rounds=9),
    Group(
        "scale",
        "Hello world on more PEs than cores",
        "hello",
        ("hello", "resident"),
        _WITH_MPI,
        sizes=(8,),
        pes=(4, 16, 32, 64),
        rounds=1,  # Either MPI takes seconds to start this many ranks on two cores.
    ),
    Group("messages", "Active messages", "messages", _MESSAGES, (Kind.ORIEL,), (8, KIB), rounds=3),
    Group(
        "counts",
        "Messages between 8 simulated hosts",
        "counts",
        ("start_messages", "start_share", "barrier", "updates", "alltoall", "final_memory"),
        kinds=(Kind.ORIEL,),
        sizes=(8,),
        pes=(256,),
        rounds=1,
        simulated_hosts=8,
    ),
    _between_hosts(
        "hosts-rma", "Puts, gets and atomics", "rma", ("put", "get", "fetch_add"), NETWORK_SIZES
    ),
    _between_hosts("hosts-strided", "Strided transfers", "rma", ("iput", "iget"), (8 * KIB,)),
    _between_hosts(
        "hosts-collectives",
        "Collectives",
        "collectives",
        _BARRIERS + _MOVERS + _TEAM_MOVERS,
        (8, MIB),
    ),
    replace(
        _between_hosts(
            "hosts-batch",
            "Scattered puts and atomics",
            "scatter",
            ("scatter_put", "scatter_add", "batch_put", "batch_add"),
            (8,),
        ),
        rounds=3,
        sample_ms=20,
    ),
    *(
        Group(
            name,
            title,
            "cluster",
            _SMALL,
            kinds=_WITH_PEER,
            sizes=(8,),
            pes=(pes,),
            two_hosts=True,
            sample_ms=20,
        )
        for name, title, pes in (
            ("hosts-network", "Small operations across the network", 2),
            ("hosts-mates", "Small operations between host-mates in a cluster job", 3),
        )
    ),
    *(
        replace(_between_hosts(name, title, program, rows, sizes), kinds=kinds, rounds=3)
        for name, title, program, rows, sizes, kinds in (
            ("hosts-large", "Large transfers", "rma", ("put", "get"), LARGE_SIZES, _WITH_PEER),
            ("hosts-burst", "64 non-blocking puts", "rma", ("put_burst",), BURST_SIZES, _WITH_PEER),
            ("hosts-messages", "Active messages", "messages", _MESSAGES, (8, KIB), (Kind.ORIEL,)),
        )
    ),
    Group(
        "hosts-progress",
        "A busy target, and the cost of the progress thread",
        "progress",
        ("busy_atomic", "compute"),
        kinds=(Kind.ORIEL, Kind.NO_THREAD),
        sizes=(8,),
        two_hosts=True,
        sample_ms=20,
        rounds=21,
    ),
)
SETS = {
    "one-host": [g.name for g in GROUPS if not g.two_hosts and g.name not in ("scale", "counts")],
    "two-hosts": [group.name for group in GROUPS if group.two_hosts],
}


def select(words: Sequence[str], rows: Sequence[str]) -> list[Group]:
    """The groups that `words` name, cut down to `rows`. No words, or no rows, means all."""
    known = [group.name for group in GROUPS]
    names = [name for word in words for name in SETS.get(word, [word])] or known
    for name in names:
        if name not in known:
            raise BenchError(f"--only takes {', '.join([*SETS, *known])}; not {name!r}")
    groups = [group for group in GROUPS if group.name in names]
    known_rows = dict.fromkeys(row for group in groups for row in group.rows)
    for row in rows:
        if row not in known_rows:
            raise BenchError(f"--rows takes {', '.join(known_rows)}; not {row!r}")
    wanted = {*rows, *map(plain_form, rows)} or set(known_rows)
    cut = [replace(g, rows=tuple(row for row in g.rows if row in wanted)) for g in groups]
    return [group for group in cut if group.rows]


def quick(group: Group) -> Group:
    """One round, and of the whole range of sizes only those that have a target of their own."""
    sizes = (8, 8 * KIB, MIB) if group.sizes == ALL_SIZES else group.sizes
    return replace(group, rounds=1, sizes=sizes)
