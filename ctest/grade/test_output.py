"""How the grader compares output."""

import pytest
from src.tools.grade import assignment, output, submissions

pytestmark = pytest.mark.once


@pytest.mark.parametrize(
    ("printed", "expected", "passes"),
    [
        ("[1] b\n[0] a\n", "a\nb", True),
        ("[0] b\n[0] a\n", "a\nb", False),
        ("[0] x\n[0] b\n[1] x\n[1] a\n", "x\na\nx\nb", True),
        ("[0] a\n[1] a\n", "a", False),
        ("[0] a\n", "a\na", False),
        ("", "a", False),
        ("[0] PI=3.1415927\n[0] \n", "pi = 3.141593", True),
        ("[0] pi = 3.1416\n", "pi = 3.141593", False),
        ("[0] 0.1D+01 -2E-9\n", "1.0 0.0", True),
        ("[0] nan\n", "1.0", False),
        ("[0] -1.0\n", "1.0", False),
        ("[0] 1 2\n", "12", False),
        ("[0] 9007199254740993\n", "9007199254740992", False),
        ("[0] 5.000\n", "5", True),
        ("[0] rows 0 - 15\n", "rows 0-15", True),
        ("".join(f"[{pe}] a\n[{pe}] b\n" for pe in range(64)), "a\n" * 64 + "b\n" * 64, True),
    ],
    ids=lambda value: str(value)[:20],
)
def test_output(printed, expected, passes):
    assert (output.first_difference(printed, assignment.Test("t", expected)) is None) == passes


def test_no_two_submissions_share_a_report(tmp_path):
    for name in ("ada.c", "Ada.cpp", "bo.c", "bo.c.txt", "cy.f90"):
        (tmp_path / name).touch()
    names = [submission.name for submission in submissions.submissions_in(tmp_path)]
    assert names == ["ada.c", "Ada.cpp", "bo", "bo.c.txt", "cy"]
