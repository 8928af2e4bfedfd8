"""The dev container's own set-up command, and the course's notebook in what that leaves."""

import json
import re

import pytest

from harness import shmem4py
from harness.build import ROOT

pytestmark = pytest.mark.once

CONTAINER = json.loads((ROOT / ".devcontainer" / "devcontainer.json").read_text())


def test_the_containers_settings_name_the_environment_that_it_makes():
    folder = re.search(r"-m venv ~(\S+)", CONTAINER["postCreateCommand"])[1]
    prefix = f"/home/{CONTAINER['remoteUser']}{folder}"
    settings = CONTAINER["customizations"]["vscode"]["settings"]
    assert CONTAINER["remoteEnv"]["PATH"].startswith(f"{prefix}/bin:")
    assert settings["python.defaultInterpreterPath"] == f"{prefix}/bin/python"


@pytest.fixture(scope="module")
def outputs(student, wheel):
    """What the notebook prints, by each cell's last line."""
    set_up = CONTAINER["postCreateCommand"].replace("pip install . ", f"pip install {wheel} ")
    set_up = set_up.replace("shmem4py", shmem4py.REQUIREMENT)
    notebook = (ROOT / "examples" / "course.ipynb").read_text()
    (student.home / "course.ipynb").write_text(notebook.replace('\\"..\\"', f'\\"{wheel}\\"'))
    # The notebook must install Oriel by itself, and find it with no environment activated.
    student.types(
        f"""
        ({set_up})
        oriel/bin/pip uninstall -y oriel-shmem && oriel/bin/pip install nbclient
        oriel/bin/jupyter-execute --output executed course.ipynb
        """,
        CFLAGS="-O0 -g0",
    ).ok()
    cells = json.loads((student.home / "executed.ipynb").read_text())["cells"]
    return {cell["source"][-1]: text_of(cell) for cell in cells if cell["cell_type"] == "code"}


def text_of(cell):
    parts = (output.get("text") or output["data"]["text/html"] for output in cell["outputs"])
    return "".join(line for part in parts for line in part)


@pytest.mark.pip
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("oshrun --version", "oshrun (Oriel)"),
        ("-np 3 lab/ring", "PE 0 received 2"),
        ("-np 2 lab/flag", "data is 42"),
        ("--check lab/flag", "flag.c:9"),
        ("--profile lab/profile", "fetch.c:10"),
        ("iframe", "fetch.c"),
        ("--check python3", "gather.py:7"),
    ],
)
def test_the_notebook_shows_what_its_text_says(outputs, command, expected):
    (output,) = (text for line, text in outputs.items() if command in line)
    assert expected in output
