import functools

import pytest

from harness import needs


@pytest.fixture(scope="module")
def oshfort(oriel):
    command = oriel.build / "bin" / "oshfort"
    if not command.exists():
        needs.unavailable("this build has no Fortran interface")
    return command


@pytest.fixture(scope="module")
def build(oriel, oshfort, tmp_path_factory):
    """Programs give one routine several types, which gfortran always warns of: so no -Werror."""

    @functools.cache
    def compiled(source, *flags):
        folder = tmp_path_factory.mktemp("fortran")
        oriel.execute(oshfort, "-g", source, *flags, cwd=folder, timeout=120).ok()
        return folder / "a.out"

    return compiled


@pytest.fixture
def source_lines(oriel):
    if oriel.platform != "linux":
        pytest.skip("only Linux has source lines")
