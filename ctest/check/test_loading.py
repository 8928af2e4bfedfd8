"""The tools are libraries of their own, which liboriel loads only when they are asked for."""

import re
import shutil
import sys

import pytest
from corpus_cases import CORPUS, Case

RACE = CORPUS / "race_two_writers.c"
FINDING = "race on PE 0's copy of `slots[0]`"
OVERSUBSCRIBE = {
    "OMPI_MCA_rmaps_base_oversubscribe": 1,
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}
CHECKER, PROFILER, SIMULATOR = "liboriel_checker", "liboriel_profile", "liboriel_simulate"


def loaded_by_oriel(oriel, folder, program, settings):
    """The libraries that the dynamic loader brought in for one of Oriel's, or under its name."""
    env = {**settings, "LD_DEBUG": "files", "LD_DEBUG_OUTPUT": folder / "loader"}
    oriel.execute(program, "fixed", env=env, cwd=folder).ok()
    log = "".join(file.read_text() for file in folder.glob("loader.*"))
    loads = re.findall(
        r"file=(?:.*/)?([^/.]+)\S* \[\d+\];\s+(?:needed|dynamically loaded) by (.*)", log
    )
    return {name for name, user in loads if "liboriel" in name + user}


@pytest.fixture
def libraries_without_checker(oriel, tmp_path):
    folder = tmp_path / "lib"
    folder.mkdir()
    for library in (oriel.build / "lib").glob("liboriel*.so.*"):
        if not library.name.startswith(CHECKER):
            shutil.copy(library, folder, follow_symlinks=False)
    return folder


@pytest.mark.once
@pytest.mark.parametrize(
    ("settings", "tools"),
    [
        ({}, set()),
        ({"ORIEL_CHECK": "off", "ORIEL_TIMEOUT": 600}, set()),
        ({"ORIEL_CHECK": "on"}, {CHECKER}),
        ({"ORIEL_CHAOS": 1}, {CHECKER}),
        ({"ORIEL_PROFILE": "out"}, {PROFILER}),
        ({"ORIEL_SCHEDULE": 1}, {CHECKER, SIMULATOR}),
    ],
    ids=lambda value: str(sorted(value) if isinstance(value, set) else value),
)
def test_a_job_loads_only_the_tools_that_it_asks_for(oriel, tmp_path, settings, tools):
    loaded = loaded_by_oriel(oriel, tmp_path, oriel.compile(RACE), settings)
    assert "liboriel" in loaded
    assert loaded & {CHECKER, PROFILER, SIMULATOR} == tools
    if not tools:
        assert not loaded & {"libdw", "libelf", "libcapstone"}


def test_the_variable_is_enough_under_mpiexec(oriel):
    env = {**OVERSUBSCRIBE, "ORIEL_CHECK": 1}
    result = oriel.execute(oriel.mpiexec, "-n", 3, oriel.compile(RACE), env=env)
    assert result.status != 0 and FINDING in result.stderr, str(result)


@pytest.mark.once
def test_python_can_ask_for_the_checker_after_it_has_loaded_the_library(oriel):
    if oriel.sanitize:
        pytest.skip("Python has no sanitizer runtime")
    script = """if True:
        import ctypes, os, sys
        os.chdir(sys.argv[1])
        shmem = ctypes.CDLL("./liboriel.so")
        os.chdir("/")
        os.environ["ORIEL_CHECK"] = "yes"
        shmem.shmem_init()
        shmem.shmem_calloc.restype = ctypes.c_void_p
        word = ctypes.c_void_p(shmem.shmem_calloc(ctypes.c_size_t(1), ctypes.c_size_t(4)))
        shmem.shmem_int_p(word, 1, 0)
        shmem.shmem_finalize()
    """
    result = oriel.run(sys.executable, "-c", script, oriel.build / "lib")
    assert result.status != 0 and "shmem_int_p: race on PE 0" in result.stderr, str(result)


@pytest.mark.once
def test_a_program_with_the_static_library_is_checked(oriel):
    if not (oriel.build / "lib" / "liboriel.a").exists():
        pytest.skip("this build has no static library")
    mismatch = Case(CORPUS / "mismatch_malloc_size.c")
    program = oriel.compile(CORPUS / "mismatch_malloc_size.c", "-static-liboriel")
    mismatch.expect_report(oriel.run(program, pes=mismatch.pes, options=["--check"]))


@pytest.mark.once
@pytest.mark.parametrize(
    ("flags", "settings", "cause"),
    [
        ([], {"ORIEL_CHECK": 1}, "ORIEL_CHECK is set"),
        ([], {"ORIEL_CHAOS": 1}, "ORIEL_CHAOS is set"),
        (["--check"], {}, "the program was built with oshcc --check"),
    ],
)
def test_a_missing_checker_is_named(oriel, libraries_without_checker, flags, settings, cause):
    if flags and oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    program = oriel.compile(RACE, "-Wl,--enable-new-dtags", *flags)
    result = oriel.execute(program, env={**settings, "LD_LIBRARY_PATH": libraries_without_checker})
    assert result.status == 1, str(result)
    assert (
        f"{cause}, but {CHECKER}.so.0 cannot be loaded ({libraries_without_checker}/"
        in result.stderr
    )


@pytest.mark.once
def test_a_job_runs_and_times_out_without_the_checker(oriel, libraries_without_checker):
    env = {"LD_LIBRARY_PATH": libraries_without_checker}
    oriel.execute(oriel.compile(RACE, "-Wl,--enable-new-dtags"), "fixed", env=env).ok()
    endless = oriel.compile(
        CORPUS.parent / "programs/endless.c", "-pthread", "-Wl,--enable-new-dtags"
    )
    result = oriel.execute(endless, "early", env={**env, "ORIEL_TIMEOUT": 1})
    assert result.status == 124, str(result)
    assert "has not ended after 1 s" in result.stderr and CHECKER in result.stderr


@pytest.mark.once
def test_a_checker_of_another_version_is_refused(oriel, libraries_without_checker, tmp_path):
    source = tmp_path / "other.c"
    source.write_text('const struct { const char *version; } shmemx_oriel_tool = {"0.0"};')
    library = libraries_without_checker / f"{CHECKER}.so.0"
    oriel.execute(oriel.cc, "-shared", "-fPIC", source, "-o", library).ok()
    env = {"ORIEL_CHECK": 1, "LD_LIBRARY_PATH": libraries_without_checker}
    result = oriel.execute(oriel.compile(RACE, "-Wl,--enable-new-dtags"), env=env)
    assert result.status == 1 and "from another version of Oriel" in result.stderr, str(result)


@pytest.mark.once
def test_code_built_for_another_version_is_told_to_rebuild(oriel, tmp_path):
    """The code that oshcc --check adds makes this call when it is loaded."""
    source = tmp_path / "other.c"
    source.write_text(
        "void *shmemx_oriel_services(const char *version);"
        'int main(void) { return !shmemx_oriel_services("0.1.0"); }'
    )
    oriel.execute(oriel.oshcc, source, "-o", tmp_path / "other").ok()
    result = oriel.execute(tmp_path / "other")
    assert result.status == 1 and "oshcc --check, build it again" in result.stderr, str(result)
