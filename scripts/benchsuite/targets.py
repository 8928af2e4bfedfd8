"""The figures that Oriel is held to, and how each is worked out from a group's results."""

from dataclasses import dataclass, replace
from enum import Enum
from statistics import median

from benchsuite.groups import KIB, MIB, Kind, plain_form
from benchsuite.results import GroupResult, Series


class Rule(Enum):
    FASTER = "times as fast as"  # other / Oriel, at least the bound
    TIMES = "times the time of"  # Oriel / other, at most the bound
    EXTRA = "more than"  # Oriel - other, at most the bound
    BELOW = "at most"  # Oriel's own value, at most the bound
    ABOVE = "at least"  # Oriel's own value, at least the bound


@dataclass(frozen=True)
class Target:
    title: str
    group: str
    row: str
    rule: Rule
    bound: float | None  # None shows the figure and holds it to nothing.
    against: Kind = Kind.PEER
    size: int | None = 8  # None stands for the worst of all sizes.
    pes: int = 2
    against_row: str | None = None  # By default the same work in OpenSHMEM 1.4 calls.
    against_size: int | None = None
    only_mpi: str = ""  # The bound holds for the MPIs whose names start so.
    on_page: bool = False  # Whether docs/performance.md has the row.


@dataclass(frozen=True)
class Outcome:
    target: Target
    mpi: str
    ours: Series
    other: Series | None
    figure: float

    @property
    def met(self) -> bool | None:
        bound = self.target.bound
        if bound is None or not self.mpi.startswith(self.target.only_mpi):
            return None
        at_least = self.target.rule in (Rule.FASTER, Rule.ABOVE)
        return self.figure >= bound if at_least else self.figure <= bound


def _shown(target: Target, when: bool = True) -> Target:
    return replace(target, on_page=when)


def _faster(title: str, group: str, row: str, bound: float | None, size: int | None = 8) -> Target:
    return Target(title, group, row, Rule.FASTER, bound, size=size)


def _like_mpi(title: str, group: str, row: str, size: int = 8) -> Target:
    return Target(title, f"hosts-{group}", row, Rule.TIMES, 1.1, Kind.MPI, size)


def _hello(pes: int, bound: float | None) -> list[Target]:
    group = "startup" if pes == 2 else "scale"
    targets = [
        Target(f"hello world, {pes} PEs", group, "hello", Rule.TIMES, bound, Kind.MPI, pes=pes),
        Target(f"memory a PE, {pes} PEs", group, "resident", Rule.EXTRA, 4 * MIB, Kind.MPI, 8, pes),
    ]
    return [_shown(target, pes in (2, 64)) for target in targets]


def _among_many(title: str, row: str, bound: float | None) -> Target:
    return Target(title, "heap", row, Rule.TIMES, bound, Kind.ORIEL, 100_000, against_size=1000)


def _in_cluster(row: str, bound: float | None, *, mates: bool) -> Target:
    where = "host-mates" if mates else "network"
    title = f"{where}: {_CLUSTER_TITLES[row]}"
    group, pes = ("hosts-mates", 3) if mates else ("hosts-network", 2)
    on_page = row not in ("static_put", "sum_8")
    return Target(title, group, row, Rule.FASTER, bound, pes=pes, on_page=on_page)


_CLUSTER_TITLES = {
    "put_quiet": "put and quiet",
    "static_put": "put to a global, and quiet",
    "get": "get",
    "fetch_add": "fetch-add",
    "compare_swap": "compare-and-swap",
    "lock": "contended lock",
    "put_rate": "streamed put",
    "add_rate": "streamed add",
    "get_rate": "streamed get",
    "handoff": "hand-off",
    "barrier": "barrier",
    "sum_8": "sum of one long",
}
_FORMS = (("active set", ""), ("team", "team_"))
_MOVERS = ("broadcast", "collect", "fcollect", "alltoall")

ONE_HOST = (
    _shown(_faster("8-byte `putmem` and quiet", "latency", "put", 8)),
    _faster("`long_p` and quiet", "latency", "p", 8),
    _shown(_faster("fetch-add", "latency", "fetch_add", 8)),
    Target("`long_p` and quiet", "latency", "p", Rule.TIMES, None, Kind.BARE),
    Target("fetch-add", "latency", "fetch_add", Rule.TIMES, None, Kind.BARE),
    _shown(_faster("8-byte `putmem`, streamed", "latency", "put_stream", 10)),
    _faster("`long_p`, streamed", "latency", "p_stream", 10),
    Target(
        "`long_p`, streamed, against `n_pes`",
        "latency",
        "p_stream",
        Rule.TIMES,
        None,
        against_row="n_pes",
    ),
    _shown(_faster("8-byte `getmem`", "latency", "get", 15)),
    _faster("`long_g`", "latency", "g", 15),
    _shown(_faster("8-byte put to a global, and quiet", "latency", "put_global", 100)),
    _shown(_faster("strided put of 1,024 longs", "strided", "iput", 25, 8 * KIB)),
    _shown(_faster("1 MiB put", "bandwidth", "put", 0.95, MIB)),
    _shown(_faster("ping-pong", "sync", "pingpong", 1.3)),
    Target("ping-pong", "sync", "pingpong", Rule.TIMES, 1.15, Kind.BARE),
    _shown(_faster("contended lock", "sync", "lock", 1.5)),
    _shown(_faster("`barrier_all`", "barrier", "barrier_all", 2)),
    _faster("barrier, active set", "barrier", "barrier", 2),
    _faster("sync, team", "barrier", "team_sync", 2),
    _faster("sum of one long, active set", "barrier", "sum", 2),
    _shown(_faster("sum of one long, team", "barrier", "team_sum", 2)),
    _faster("sum of 1 MiB, active set", "collectives", "sum", 8, MIB),
    _shown(_faster("sum of 1 MiB, team", "collectives", "team_sum", 8, MIB)),
    *(
        _faster(f"{row}, {form}, worst size", "collectives", team + row, 1, None)
        for row in _MOVERS
        for form, team in _FORMS
    ),
    _shown(Target("`barrier_all`, 8 PEs", "crowded", "barrier_all", Rule.FASTER, 1.5, pes=8)),
    Target("barrier, active set, 8 PEs", "crowded", "barrier", Rule.FASTER, 1.5, pes=8),
    Target(
        "`barrier_all`, 8 PEs",
        "crowded",
        "barrier_all",
        Rule.FASTER,
        100,
        Kind.MPI,
        pes=8,
        only_mpi="MPICH",
    ),
    _shown(_faster("GUPS, an update", "gups", "gups", 3, 16 * MIB)),
    _shown(_faster("stencil step, 32 x 32 tile", "stencil", "stencil", None, 8 * KIB)),
    _shown(_faster("stencil step, 724 x 724 tile", "stencil", "stencil", None, 4 * MIB)),
    *(
        _shown(Target(title, "profile", "stencil", Rule.FASTER, None, Kind.PROFILED, size))
        for title, size in (
            ("profiler's cost, 32 x 32 tile", 8 * KIB),
            ("profiler's cost, 181 x 181 tile", 256 * KIB),
        )
    ),
    Target(
        "profiler's cost, 724 x 724 tile",
        "profile",
        "stencil",
        Rule.FASTER,
        None,
        Kind.PROFILED,
        4 * MIB,
    ),
)
# The page leaves out the small operations that CLUSTER measures too, so that each has one figure.
TWO_HOSTS = (
    _like_mpi("8-byte put and quiet", "rma", "put"),
    _like_mpi("8-byte get", "rma", "get"),
    _like_mpi("fetch-add", "rma", "fetch_add"),
    _shown(_like_mpi("1 MiB put", "rma", "put", MIB)),
    _shown(_like_mpi("1 MiB get", "rma", "get", MIB)),
    _like_mpi("16 MiB put", "rma", "put", 16 * MIB),
    _shown(_like_mpi("strided put of 1,024 longs", "strided", "iput", 8 * KIB)),
    _like_mpi("strided get of 1,024 longs", "strided", "iget", 8 * KIB),
    _like_mpi("`barrier_all`", "collectives", "barrier_all"),
    _like_mpi("barrier, active set", "collectives", "barrier"),
    _like_mpi("sum of one long, active set", "collectives", "sum"),
    *(
        _shown(
            _like_mpi(f"{row} of {label}, team", "collectives", f"team_{row}", size),
            row in ("sum", "alltoall"),
        )
        for row in ("sum", *_MOVERS)
        for label, size in (("8 bytes", 8), ("1 MiB", MIB))
    ),
    Target("scattered put", "hosts-batch", "scatter_put", Rule.FASTER, None, Kind.MPI),
    Target("scattered put, batched", "hosts-batch", "batch_put", Rule.FASTER, 20, Kind.MPI),
    Target(
        "scattered add, batched, against `MPI_Put`",
        "hosts-batch",
        "batch_add",
        Rule.FASTER,
        20,
        Kind.MPI,
        against_row="scatter_put",
    ),
    _shown(Target("atomic on a busy target", "hosts-progress", "busy_atomic", Rule.BELOW, 2e6)),
    _shown(
        Target(
            "progress thread's cost", "hosts-progress", "compute", Rule.TIMES, 1.03, Kind.NO_THREAD
        )
    ),
)
_HOST_MATE_BOUNDS = {"put_quiet": 4, "static_put": 100, "get": 5, "put_rate": 3, "get_rate": 4}
_HOST_MATE_BOUNDS |= {"add_rate": 3, "handoff": 4, "fetch_add": 4, "compare_swap": 4, "lock": 4}
_NETWORK_BOUNDS = {
    **{"put_quiet": 1.5, "static_put": 1.5, "get": 0.8, "put_rate": 200, "get_rate": 100},
    **{"add_rate": 200, "handoff": 1.8, "fetch_add": 0.8, "barrier": 0.95, "sum_8": 0.95},
}
CLUSTER = (
    *(_in_cluster(row, bound, mates=False) for row, bound in _NETWORK_BOUNDS.items()),
    *(_in_cluster(row, bound, mates=True) for row, bound in _HOST_MATE_BOUNDS.items()),
    *(_in_cluster(row, 4, mates=True) for row in ("barrier", "sum_8")),
)
_LARGE_BOUNDS = (
    ("16 KiB", 16 * KIB, 1.2),
    ("128 KiB", 128 * KIB, 2),
    ("1 MiB", MIB, 2),
    ("16 MiB", 16 * MIB, 2),
)
_BURST_BOUNDS = (("4 KiB", 4 * KIB, 3), ("16 KiB", 16 * KIB, 2), ("128 KiB", 128 * KIB, 2))
LARGE = (
    *(
        _shown(_faster(f"{row} of {label}", "hosts-large", row, bound, size))
        for row in ("put", "get")
        for label, size, bound in _LARGE_BOUNDS
    ),
    *(
        _shown(_faster(f"64 non-blocking puts of {label}", "hosts-burst", "put_burst", bound, size))
        for label, size, bound in _BURST_BOUNDS
    ),
)
MESSAGES = tuple(
    Target(f"{where}: {what}", group, row, Rule.BELOW, bound, size=size, on_page=True)
    for where, group in (("one host", "messages"), ("network", "hosts-messages"))
    for what, row, size, bound in (
        ("8 bytes", "am_send", 8, 100),
        ("8 bytes and a reply", "am_reply", 8, None),
        ("1 KiB", "am_send", KIB, None),
    )
)
COUNTS = (
    Target("random updates a message", "counts", "updates", Rule.ABOVE, 100, pes=256),
    Target("start-up: Oriel's share", "counts", "start_share", Rule.BELOW, 0.25, pes=256),
    Target("all-to-all: messages a pair of hosts", "counts", "alltoall", Rule.BELOW, 2, pes=256),
)
START_AND_MEMORY = (
    *(t for pes in (2, 4, 16, 32, 64) for t in _hello(pes, {2: 1.15, 32: 2.0}.get(pes))),
    Target("resident part of an untouched block", "heap", "untouched", Rule.BELOW, 0, size=None),
    _among_many("free and malloc of 256 among 100,000 blocks", "replace_few", 1.25),
    _shown(_among_many("free and malloc of any among 100,000 blocks", "replace_any", None)),
)
SECTIONS = {
    "one-host": ONE_HOST,
    "two-hosts": TWO_HOSTS,
    "cluster": CLUSTER,
    "large": LARGE,
    "messages": MESSAGES,
    "counts": COUNTS,
    "start-up": START_AND_MEMORY,
}


def _compare(target: Target, ours: Series, other: Series) -> Outcome:
    """Runs of one round are neighbours in time, so they are compared first, then the median."""
    pairs = list(zip(ours.values, other.values, strict=True))
    if target.rule is Rule.EXTRA:
        figure = median(mine - theirs for mine, theirs in pairs)
    elif target.rule is Rule.FASTER:
        figure = median(theirs / mine for mine, theirs in pairs)
    else:
        figure = median(mine / theirs for mine, theirs in pairs)
    return Outcome(target, ours.mpi, ours, other, figure)


def _outcomes(target: Target, result: GroupResult, mpi: str) -> list[Outcome]:
    candidates = [s for s in result.series if s.pes == target.pes and s.mpi in (mpi, "")]
    found = []
    for ours in candidates:
        if (ours.kind, ours.row) != (Kind.ORIEL, target.row):
            continue
        if target.size not in (None, ours.size):
            continue
        if target.rule in (Rule.BELOW, Rule.ABOVE):
            found.append(Outcome(target, mpi, ours, None, ours.median))
            continue
        row = target.against_row or plain_form(target.row)
        wanted = (target.against, row, target.against_size or ours.size)
        found += [
            _compare(target, ours, s) for s in candidates if (s.kind, s.row, s.size) == wanted
        ]
    return found


def evaluate(target: Target, result: GroupResult) -> list[Outcome]:
    """One outcome for each MPI that has the measurements: the worst over sizes and peers."""
    if target.group != result.name:
        return []
    worst = min if target.rule in (Rule.FASTER, Rule.ABOVE) else max
    per_mpi = (_outcomes(target, result, mpi) for mpi in result.mpis)
    return [worst(found, key=lambda outcome: outcome.figure) for found in per_mpi if found]
