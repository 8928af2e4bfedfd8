"""Writes the table of grades, each student's report, and Gradescope's results.json."""

import csv
import json
import re
import textwrap
from pathlib import Path

from .assignment import Assignment
from .grading import PASSES, Grade, TestResult

LONGEST_EXCERPT = 10_000
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Students' text must not steer a terminal, and a file's name need not be UTF-8."""
    return UNPRINTABLE.sub("\ufffd", text)


def _excerpt(text: str) -> str:
    rest = "\n(The rest is left out.)" if len(text) > LONGEST_EXCERPT else ""
    return printable(text[:LONGEST_EXCERPT].rstrip()) + rest


def _score(grade: Grade) -> str:
    return "skipped" if grade.skipped else f"{grade.score:g} of {grade.most_points:g}"


def _verdict(grade: Grade) -> str:
    faults = dict.fromkeys(result.verdict for result in grade.results if result.verdict != PASSES)
    return grade.skipped or "; ".join(faults) or PASSES


def summary_line(grade: Grade, width: int) -> str:
    return printable(f"{grade.name:{width}}  {_score(grade):10}  {_verdict(grade)}")


def _about_build(grade: Grade) -> str:
    if grade.skipped:
        return printable(f"This submission was not graded, because {grade.skipped}.")
    messages = _excerpt(grade.compiler_messages)
    return messages and f"The compiler said:\n{textwrap.indent(messages, '    ')}"


def _about_test(result: TestResult) -> str:
    head = f"{result.test.name}: {result.verdict} ({result.score:g} of {result.test.points:g})"
    page = result.page and f"{result.page} has a picture of the finding."
    return f"{head}\n{textwrap.indent(_excerpt(result.details), '    ')}\n    {page}".rstrip()


def _for_gradescope(grade: Grade) -> dict[str, object]:
    tests = [
        {
            "name": result.test.name,
            "name_format": "text",
            "score": result.score,
            "max_score": result.test.points,
            "status": "passed" if result.verdict.startswith(PASSES) else "failed",
            "output": f"{result.verdict}\n{_excerpt(result.details)}".rstrip(),
            "output_format": "text",
        }
        for result in grade.results
    ]
    about = _about_build(grade)
    return {"score": grade.score, "output": about, "output_format": "text", "tests": tests}


def write_report(grade: Grade, folder: Path) -> None:
    head = printable(f"{grade.name}: {_score(grade)}")
    parts = [head, _about_build(grade), *map(_about_test, grade.results)]
    (folder / "report.txt").write_text("\n\n".join(filter(None, parts)) + "\n", encoding="utf-8")
    (folder / "results.json").write_text(json.dumps(_for_gradescope(grade), indent=2) + "\n")


def _cell(text: str) -> str:
    """A spreadsheet would take text that starts so for a formula."""
    return "'" * text.startswith(("=", "+", "-", "@", "\t")) + printable(text)


def write_table(grades: list[Grade], assignment: Assignment, path: Path) -> None:
    # Excel needs the byte order mark to read UTF-8.
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        table = csv.writer(file)
        names = (_cell(test.name) for test in assignment.tests)
        table.writerow(["submission", "score", "out of", "verdict", *names])
        for grade in grades:
            scores = ("", "") if grade.skipped else (f"{grade.score:g}", f"{grade.most_points:g}")
            verdict = "skipped: " * bool(grade.skipped) + _verdict(grade)
            verdicts = (result.verdict for result in grade.results)
            table.writerow([_cell(grade.name), *scores, _cell(verdict), *verdicts])
