"""Turns a submission into a command that oshrun can start."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from .assignment import Assignment
from .commands import run_command
from .submissions import CXX, FORTRAN, PYTHON, C, Submission, command_for, is_hidden, sources_in

DEFAULT_FLAGS = ("--check", "-O1", "-fopenmp", "-I.")
BUILD_SECONDS = 300
PROGRAM = "oshgrade-program"
LANGUAGES = {C: "c", CXX: "c++"}


class Skipped(Exception):
    """The grader cannot tell what to run. A person should look at this submission."""


class BuildFailed(Exception):
    pass


@dataclass
class Build:
    folder: Path
    commands: Path  # the folder with oshcc and oshrun
    flags: tuple[str, ...]
    program: list[str] = field(default_factory=list)
    messages: str = ""  # the compilers' warnings

    def call(self, compiler: str, words: list[str]) -> None:
        if not (self.commands / compiler).exists():
            raise Skipped(f"it needs {compiler}, which this installation of Oriel lacks")
        command = [str(self.commands / compiler), *DEFAULT_FLAGS, *words, *self.flags]
        outcome = run_command(command, self.folder, BUILD_SECONDS)
        if outcome.took_too_long:
            raise BuildFailed(f"{compiler} had not ended after {BUILD_SECONDS} s")
        if outcome.status != 0:
            raise BuildFailed(outcome.stdout + outcome.stderr)
        self.messages += outcome.stderr


def _copy(submission: Submission, assignment: Assignment, folder: Path) -> list[Path]:
    """Returns the sources. The assignment's files replace the student's of the same names."""
    if is_hidden(Path(submission.path.name)):
        raise Skipped("it is a hidden file or folder")
    if submission.path.is_dir():
        shutil.copytree(submission.path, folder, symlinks=True, dirs_exist_ok=True)
        folder.chmod(0o700)
    else:
        shutil.copyfile(submission.path, folder / submission.path.name)
    if not sources_in(folder):
        raise Skipped("it has no C, C++, Fortran or Python source; unpack it if it is an archive")
    for file in assignment.files:
        (folder / file.name).unlink(missing_ok=True)
        shutil.copyfile(file, folder / file.name)
    return sources_in(folder)


def _compile(build: Build, source: Path, output: str) -> None:
    compiler = command_for(source) or C
    language = ["-x", LANGUAGES[compiler]] if compiler in LANGUAGES else []
    # With ./ in front, no file's name can be taken for an option.
    build.call(compiler, ["-c", *language, f"./{source}", "-o", output])


def _compile_all(build: Build, sources: list[Path]) -> list[str]:
    """A Fortran file needs the modules of others, so what fails is tried again after the rest."""
    objects = {source: f"{PROGRAM}-{number}.o" for number, source in enumerate(sources)}
    while sources:
        failures = {}
        for source in sources:
            try:
                _compile(build, source, objects[source])
            except BuildFailed as failure:
                if command_for(source) != FORTRAN:
                    raise
                failures[source] = str(failure)
        if len(failures) == len(sources):
            raise BuildFailed("".join(failures.values()))
        sources = list(failures)
    return list(objects.values())


def _main_script(scripts: list[Path]) -> Path:
    mains = scripts if len(scripts) == 1 else [s for s in scripts if s.name.lower() == "main.py"]
    if len(mains) != 1:
        raise Skipped("it has several Python files, and not one main.py among them")
    return mains[0]


def build_submission(
    submission: Submission, assignment: Assignment, folder: Path, commands: Path
) -> Build:
    build = Build(folder, commands, assignment.flags)
    sources = _copy(submission, assignment, folder)
    compiled = [source for source in sources if command_for(source) != PYTHON]
    if not compiled:
        # In a virtual environment, shmem4py belongs to the Python beside Oriel's commands.
        python = shutil.which(PYTHON, path=commands) or PYTHON
        build.program = [python, f"./{_main_script(sources)}"]
        return build
    compilers = set(map(command_for, compiled))
    linker = next(compiler for compiler in (FORTRAN, CXX, C) if compiler in compilers)
    libraries = ["-lm", *(["-lstdc++"] if {FORTRAN, CXX} <= compilers else [])]
    build.call(linker, [*_compile_all(build, compiled), "-o", PROGRAM, *libraries])
    build.program = [f"./{PROGRAM}"]
    return build
