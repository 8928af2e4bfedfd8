"""Measurements, and their stored form: one JSON file for each group."""

import json
import os
import platform
import re
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from benchsuite import BenchError
from benchsuite.groups import Kind

FORMAT_VERSION = 1


@dataclass
class Series:
    """One contender's values for one row and size, one from each round."""

    contender: str
    kind: Kind
    mpi: str  # Empty for a contender that belongs to no build of Oriel.
    row: str
    size: int
    pes: int
    unit: str
    values: list[float] = field(default_factory=list)

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    @property
    def quartiles(self) -> tuple[float, float]:
        if len(self.values) == 1:
            return self.median, self.median
        low, _, high = statistics.quantiles(self.values, method="inclusive")
        return low, high

    @property
    def spread(self) -> float:
        """Half the distance between the quartiles, as a share of the median."""
        low, high = self.quartiles
        return (high - low) / 2 / self.median if self.median else 0


@dataclass
class GroupResult:
    name: str
    title: str
    machine: str
    date: str
    series: list[Series]

    @property
    def mpis(self) -> list[str]:
        return list(dict.fromkeys(s.mpi for s in self.series if s.kind is Kind.ORIEL))


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text() if cpuinfo.exists() else "")
    processor = model[1] if model else platform.processor()
    return f"{processor}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}"


def save(result: GroupResult, targets: Sequence[Mapping[str, object]], folder: Path) -> None:
    series = [{**asdict(s), "median": s.median, "spread": s.spread} for s in result.series]
    document = {"format": FORMAT_VERSION, **asdict(result), "series": series, "targets": targets}
    (folder / f"{result.name}.json").write_text(json.dumps(document, indent=1) + "\n")


def load(path: Path) -> GroupResult:
    try:
        document = json.loads(path.read_text())
        if document["format"] != FORMAT_VERSION:
            raise BenchError(
                f"{path} has format {document['format']}, but this version reads {FORMAT_VERSION}"
            )
        series = [
            Series(**{**{f.name: s[f.name] for f in fields(Series)}, "kind": Kind(s["kind"])})
            for s in document["series"]
        ]
        return GroupResult(
            document["name"], document["title"], document["machine"], document["date"], series
        )
    except (ValueError, KeyError, TypeError) as error:
        raise BenchError(f"{path} holds no benchmark results: {error!r}") from error
