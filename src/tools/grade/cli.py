"""The command line of oshgrade."""

import argparse
import signal
import sys
from pathlib import Path

from .assignment import Assignment, AssignmentError, read_assignment
from .grading import grade
from .reports import printable, summary_line, write_report, write_table
from .submissions import Submission, submissions_in


def _parser(version: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="oshgrade",
        description="Builds each submission, runs it under the checker and with several seeds, "
        "and compares its output. It runs the students' code with your rights.",
    )
    parser.add_argument("assignment", type=Path, help="a TOML file with the tests")
    parser.add_argument("submissions", type=Path, help="a folder with a file or folder a student")
    parser.add_argument(
        "--output", type=Path, default=Path("grades"), help="where to write (default: grades)"
    )
    parser.add_argument(
        "--one", action="store_true", help="the folder is one submission, as on Gradescope"
    )
    parser.add_argument("--version", action="version", version=f"oshgrade {version}")
    return parser


def _grade_all(
    folders: dict[Submission, Path], assignment: Assignment, commands: Path, table: Path
) -> None:
    grades = []
    width = max(len(submission.name) for submission in folders)
    for submission, folder in folders.items():
        folder.mkdir(parents=True, exist_ok=True)
        for old_page in folder.glob("test-*.html"):
            old_page.unlink()
        grades.append(grade(submission, assignment, commands, folder))
        write_report(grades[-1], folder)
        write_table(grades, assignment, table)  # each time, so that an interruption loses nothing
        print(summary_line(grades[-1], width), flush=True)


def main(commands: Path, version: str) -> int:
    """`commands` is the folder with oshcc and oshrun."""
    options = _parser(version).parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        assignment = read_assignment(options.assignment)
        given = options.submissions.resolve(strict=True)
        if options.one or given.is_file():
            folders = {Submission(given.stem, given): options.output}
        else:
            folders = {s: options.output / "reports" / s.name for s in submissions_in(given)}
        if not folders:
            raise AssignmentError(f"{options.submissions} has no submissions")
        _grade_all(folders, assignment, commands, options.output / "grades.csv")
    except (AssignmentError, OSError) as error:
        print(printable(f"oshgrade: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
