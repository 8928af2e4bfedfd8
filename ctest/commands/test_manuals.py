"""--help, --version and the man pages."""

import re

import pytest

from harness import needs

pytestmark = pytest.mark.once
PAGES = {"oshcc": "oshcc.1", "oshc++": "oshcc.1", "oshrun": "oshrun.1"}


@pytest.mark.parametrize("command", PAGES)
def test_version_names_oriel_and_mpi(oriel, command):
    first = oriel.execute(oriel.build / "bin" / command, "--version").ok().stdout.splitlines()[0]
    assert first.startswith(f"{command} (Oriel) {oriel.version}, on ")
    assert "MPI" in first


@pytest.mark.parametrize("command", PAGES)
def test_every_option_of_help_is_in_the_man_page_and_the_docs(oriel, command):
    needs.tools("groff")
    text = oriel.execute(oriel.build / "bin" / command, "--help").ok().stdout
    options = re.findall(r"^  (-[-:\w]+)", text, re.MULTILINE)
    assert text.startswith(f"Usage: {command} ") and len(options) > 5

    page = oriel.root / "docs" / "man" / PAGES[command]
    rendered = oriel.execute("groff", "-ww", "-man", "-Tascii", "-P-cbou", page).ok()
    assert rendered.stderr == ""
    for manual in (rendered.stdout, (oriel.root / "docs" / "commands.md").read_text()):
        assert [option for option in options if option not in manual] == []
