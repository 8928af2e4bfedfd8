"""Finds the submissions in a folder, and the source files in each."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

C, CXX, FORTRAN, PYTHON = "oshcc", "oshc++", "oshfort", "python3"
COMMAND_FOR_SUFFIX = {
    ".c": C,
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".c++"), CXX),
    **dict.fromkeys((".f", ".for", ".f90", ".f95", ".f03", ".f08"), FORTRAN),
    ".py": PYTHON,
}


@dataclass(frozen=True)
class Submission:
    name: str
    path: Path


def command_for(file: Path) -> str | None:
    """The command that compiles or runs a source file."""
    return CXX if file.suffix == ".C" else COMMAND_FOR_SUFFIX.get(file.suffix.lower())


def is_hidden(path: Path) -> bool:
    """macOS leaves copies of file attributes under such names, with the suffixes of sources."""
    return any(part.startswith(".") or part == "__MACOSX" for part in path.parts)


def sources_in(folder: Path) -> list[Path]:
    """Relative paths, in a fixed order."""
    files = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return sorted(file for file in files if command_for(file) and not is_hidden(file))


def submissions_in(folder: Path) -> list[Submission]:
    """Each is named without its suffix, unless two would then have one name."""
    paths = sorted(folder.iterdir(), key=lambda path: path.name.casefold())
    short = {path: path.name if path.is_dir() else path.stem for path in paths}
    uses = Counter(name.casefold() for path in paths for name in {short[path], path.name})
    return [
        Submission(short[path] if uses[short[path].casefold()] == 1 else path.name, path)
        for path in paths
    ]
