"""Runs an assignment's tests on one submission."""

import math
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .assignment import Assignment, Test
from .building import Build, BuildFailed, Skipped, build_submission
from .commands import MOST_OUTPUT_BYTES, Outcome, run_command
from .output import first_difference, without_tags
from .submissions import Submission

PASSES = "passes"
FINDING_STATUS, TIMEOUT_STATUS = 99, 124
LAUNCH_SECONDS = 30  # for a job that oshrun's own time-out cannot end
CRASH = re.compile(r"oriel: PE \d+: (SIG\w+): crash")
WARNING = re.compile(r"^oriel: PE \d+: (.*warning: .*(?:\n    .*)*)", re.MULTILINE)


@dataclass(frozen=True)
class TestResult:
    test: Test
    verdict: str
    details: str = ""
    page: str = ""  # the name of the file with the checker's picture

    @property
    def score(self) -> float:
        return self.test.points if self.verdict.startswith(PASSES) else 0


@dataclass(frozen=True)
class Grade:
    name: str
    results: tuple[TestResult, ...] = ()
    compiler_messages: str = ""
    skipped: str = ""  # the reason, if there are no results

    @property
    def score(self) -> float:
        return sum(result.score for result in self.results)

    @property
    def most_points(self) -> float:
        return sum(result.test.points for result in self.results)


def _runs_of(test: Test) -> Iterator[list[str]]:
    """The options of each run. The plain ones come first, since they are the easiest to repeat."""
    orders = [[], *([f"--chaos={seed + 1}"] for seed in range(test.seeds))]
    orders += ([f"--schedule={seed + 1}"] for seed in range(test.schedules))
    for order in orders:
        for pes in test.pes:
            yield ["-np", str(pes), "--check", *order]


def _failure_of(outcome: Outcome, test: Test) -> tuple[str, str] | None:
    """The verdict on a failed run, and a sentence that explains it."""
    if outcome.printed_too_much:
        return "prints too much", f"It printed more than {MOST_OUTPUT_BYTES >> 20} MiB."
    if outcome.took_too_long or outcome.status == TIMEOUT_STATUS:
        return "takes too long", f"It had not ended after {test.time_limit:g} s."
    if outcome.status == FINDING_STATUS:
        return "has a finding", "The checker found a mistake."
    if outcome.status != 0 and (crash := CRASH.search(outcome.stderr)):
        return "crashes", f"It was ended by {crash[1]}."
    if outcome.status != 0:
        return "fails", f"It ended with status {outcome.status}."
    difference = first_difference(outcome.stdout, test)
    return ("wrong output", difference) if difference else None


def _run_test(build: Build, test: Test, page: Path) -> TestResult:
    warnings: dict[str, None] = {}
    own_page = build.folder / "oshgrade-report.html"
    options = ["--tag-output", "--error-exitcode", str(FINDING_STATUS), "--report", own_page.name]
    options += ["--timeout", str(math.ceil(test.time_limit))]
    for run in _runs_of(test):
        outcome = run_command(
            [str(build.commands / "oshrun"), *run, *options, *build.program, *test.arguments],
            build.folder,
            test.time_limit + LAUNCH_SECONDS,
            test.input,
            {"OMP_NUM_THREADS": str(test.threads)},
        )
        errors = without_tags(outcome.stderr)
        warnings |= dict.fromkeys(WARNING.findall(errors))
        if failure := _failure_of(outcome, test):
            verdict, reason = failure
            has_page = outcome.status == FINDING_STATUS and own_page.exists()
            if has_page:
                shutil.copyfile(own_page, page)
            command = shlex.join(["oshrun", *run, "PROGRAM", *test.arguments])
            details = f"{reason}\nTo repeat it, build with --check and run: {command}\n{errors}"
            return TestResult(test, verdict, details, page.name if has_page else "")
    # What the checker could not look at is no fault of the program's.
    is_warned = any("went unchecked" not in warning for warning in warnings)
    return TestResult(test, PASSES + ", with warnings" * is_warned, "\n".join(warnings))


def grade(submission: Submission, assignment: Assignment, commands: Path, report: Path) -> Grade:
    """Works on a copy, and leaves the pages of findings in the folder `report`."""
    with tempfile.TemporaryDirectory(prefix="oshgrade-", ignore_cleanup_errors=True) as folder:
        try:
            build = build_submission(submission, assignment, Path(folder), commands)
            results = tuple(
                _run_test(build, test, report / f"test-{number}.html")
                for number, test in enumerate(assignment.tests, start=1)
            )
            return Grade(submission.name, results, build.messages)
        except BuildFailed as failure:
            results = tuple(TestResult(test, "does not compile") for test in assignment.tests)
            return Grade(submission.name, results, str(failure))
        except (Skipped, OSError) as reason:
            return Grade(submission.name, skipped=str(reason))
