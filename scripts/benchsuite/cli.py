"""The command line of scripts/bench."""

import argparse
import importlib.util
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchsuite import ROOT, BenchError, contenders, groups, page, results, runner, tables
from benchsuite.contenders import Contender
from benchsuite.groups import Group, Kind
from benchsuite.results import GroupResult
from benchsuite.targets import SECTIONS, evaluate

DESCRIPTION = """\
Builds examples/benchmarks against Oriel, other OpenSHMEM libraries and the bare floor, runs them
in turn, and prints medians with their spread and each figure against its target. Each group's
results go to OUTPUT/GROUP.json, and plots beside them. Groups between hosts need root."""
SIZE_SUFFIXES = {"": 1, "k": groups.KIB, "m": groups.MIB}


def _words(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def _sizes(text: str) -> tuple[int, ...]:
    matches = [re.fullmatch(r"(\d+)([km]?)", word) for word in _words(text)]
    sizes = [int(m[1]) * SIZE_SUFFIXES[m[2]] if m else 0 for m in matches]
    if not sizes or any(size == 0 or size % 8 for size in sizes):
        raise argparse.ArgumentTypeError(f"takes multiples of 8, such as 8,1k,4m; not {text!r}")
    return tuple(sorted(set(sizes)))


def _rounds(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"takes a whole number, 1 or more; not {text!r}")
    return int(text)


def _parse() -> argparse.Namespace:
    listing = "\n".join(f"  {g.name:18} {g.title}: {' '.join(g.rows)}" for g in groups.GROUPS)
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=DESCRIPTION,
        epilog=f"groups, and their rows:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--build", type=Path, action="append", help="a build of Oriel; one an MPI (default: build)")
    add(
        "--peer",
        nargs="+",
        action="append",
        metavar=("OSHCC", "LAUNCHER"),
        help="another library's oshcc, and its launcher if that is not the oshrun beside it; "
        "may be repeated (default: Open MPI's own OpenSHMEM; `none` for no peer)",
    )
    add(
        "--baseline",
        type=Path,
        action="append",
        default=[],
        help="another version's build, one an MPI: compare each row with it alone",
    )
    add("--only", type=_words, action="extend", default=[], help="groups, one-host or two-hosts")
    add("--rows", type=_words, action="extend", default=[], help="only these rows of the groups")
    add("--sizes", type=_sizes, help="sizes in place of each group's own, such as 8,1k,4m")
    add("--rounds", type=_rounds, help="runs of each contender, in place of each group's own")
    add("--quick", action="store_true", help="one round, fewer sizes and no plots")
    add("--output", type=Path, help="where results go (default: in the first build)")
    add("--saved", action="store_true", help="run nothing, and report the results in OUTPUT")
    add("--docs", action="store_true", help="put these groups' figures in docs/performance.md")
    options = parser.parse_args()
    if any(len(peer) > 2 for peer in options.peer or []):
        parser.error("--peer takes an oshcc and at most one launcher; quote a launcher's options")
    if options.baseline and (options.docs or options.peer):
        parser.error("--baseline compares builds alone, so it goes with neither --docs nor --peer")
    options.build = options.build or [ROOT / "build"]
    options.output = options.output or options.build[0] / (
        "bench-baseline" if options.baseline else "bench"
    )
    return options


def _peers(given: Sequence[Sequence[str]] | None) -> list[Contender]:
    if given is None:
        default = contenders.open_mpi_peer()
        if not default:
            print("Open MPI's oshcc is not on the PATH, so there is no peer", file=sys.stderr)
        return [default] if default else []
    named = (peer for peer in given if peer[0].lower() != "none")
    return [contenders.from_peer(peer[0], peer[1] if peer[1:] else None) for peer in named]


def _with_baselines(options: argparse.Namespace) -> list[Contender]:
    """Each build runs next to its baseline."""
    ours = [contenders.from_build(build)[0] for build in options.build]
    baselines = [contenders.baseline(build) for build in options.baseline]
    for build, baseline in zip(options.baseline, baselines, strict=True):
        if baseline.mpi not in [oriel.mpi for oriel in ours]:
            raise BenchError(f"--baseline {build} is on {baseline.mpi}, but no --build is")
    return sorted([*ours, *baselines], key=lambda contender: contender.mpi)


def _with_others(options: argparse.Namespace) -> list[Contender]:
    """The first build, then the peers, then the rest: a peer runs next to two builds."""
    first, *later = [contenders.from_build(build) for build in options.build]
    rest = [c for build in later for c in build if c.kind is not Kind.BARE]
    return [*reversed(first), *_peers(options.peer), *rest]


def _everyone(options: argparse.Namespace) -> list[Contender]:
    everyone = _with_baselines(options) if options.baseline else _with_others(options)
    names = [contender.name for contender in everyone]
    for name in names:
        if names.count(name) > 1:
            raise BenchError(f"{name} is given twice: use one build an MPI, and each peer once")
    return everyone


def _shape(group: Group, options: argparse.Namespace) -> Group:
    group = groups.quick(group) if options.quick else group
    if options.baseline:
        group = replace(group, kinds=(Kind.ORIEL, Kind.BASELINE))
    return replace(group, sizes=options.sizes or group.sizes, rounds=options.rounds or group.rounds)


def _target_records(result: GroupResult) -> list[dict[str, object]]:
    return [
        {
            "operation": target.title,
            "mpi": outcome.mpi,
            "figure": outcome.figure,
            "rule": target.rule.value,
            "against": outcome.other.contender if outcome.other else None,
            "bound": target.bound,
            "met": outcome.met,
        }
        for targets in SECTIONS.values()
        for target in targets
        for outcome in evaluate(target, result)
    ]


def _show(result: GroupResult) -> None:
    print(f"## {result.name}: {result.title}\n\n{tables.measurements(result)}\n", flush=True)


def _measure(chosen: Sequence[Group], options: argparse.Namespace) -> tuple[list[GroupResult], int]:
    """A group that fails does not stop the others. Returns the results and the failures."""
    everyone = _everyone(options)
    output = options.output.resolve()
    output.mkdir(parents=True, exist_ok=True)
    done = []
    for number, group in enumerate(chosen, 1):
        label = f"[{number}/{len(chosen)}] {group.name}"
        try:
            result = runner.measure(_shape(group, options), everyone, output / "programs", label)
        except BenchError as error:
            print(f"\nbench: {group.name}: {error}", file=sys.stderr)
            continue
        results.save(result, _target_records(result), output)
        _show(result)
        done.append(result)
    return done, len(chosen) - len(done)


def _load(chosen: Sequence[Group], folder: Path) -> list[GroupResult]:
    paths = (folder / f"{group.name}.json" for group in chosen)
    saved = [results.load(path) for path in paths if path.exists()]
    if not saved:
        raise BenchError(f"{folder} has no results for these groups")
    return saved


def _plot(done: Sequence[GroupResult], folder: Path) -> None:
    if not importlib.util.find_spec("matplotlib"):
        print("No plots: they need matplotlib (pip install matplotlib)", file=sys.stderr)
        return
    from benchsuite import plots

    for result in done:
        plots.draw(result, folder)


def _run(options: argparse.Namespace) -> int:
    chosen = groups.select(options.only, options.rows)
    if options.saved:
        done, failures = _load(chosen, options.output), 0
        for result in done:
            _show(result)
    else:
        done, failures = _measure(chosen, options)
    for name, targets in SECTIONS.items():
        if table := tables.against_targets(targets, done):
            print(f"## Targets: {name}\n\n{table}\n")
    if table := tables.against_baseline(done):
        print(f"## Oriel / baseline\n\n{table}\n")
    if options.docs and not failures:
        _plot(done, options.output)
        stored, fresh = _load(groups.GROUPS, options.output), {result.name for result in done}
        page.update(ROOT / "docs" / "performance.md", stored, fresh, options.output)
    elif not options.quick:
        _plot(done, options.output)
    if done:
        print(f"The results are in {options.output}", file=sys.stderr)
    return 1 if failures else 0


def main() -> int:
    try:
        return _run(_parse())
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
