import pytest


@pytest.fixture(scope="session")
def program(oriel):
    """Builds a program of this folder from its sources, named without .c, and compiler flags."""

    def build(main, *more):
        folder = oriel.root / "ctest/ordering/programs"
        words = [word if word.startswith("-") else folder / f"{word}.c" for word in more]
        return oriel.compile(folder / f"{main}.c", *words)

    return build
