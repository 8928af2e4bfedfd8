"""How the profiler gets into a program, and what is said when it cannot."""

import shutil
import sys

import pytest
from profiles import FILES, PROGRAMS, Profile, profile_of

from harness import needs

LOADER_UNSET = {"LD_PRELOAD": None, "LD_LIBRARY_PATH": None}


def childrens_preloads(result):
    return [line.split()[0] for line in result.stdout.splitlines()]


@pytest.fixture
def on_linux(oriel):
    if oriel.platform != "linux":
        pytest.skip("this platform cannot preload the wrappers")


@pytest.fixture
def moved_libraries(oriel, tmp_path):
    folder = tmp_path / "lib with a space"
    folder.mkdir()
    for library in (oriel.build / "lib").glob("liboriel*.so.*"):
        shutil.copy(library, folder, follow_symlinks=False)
    return folder


@pytest.mark.usefixtures("on_linux")
def test_the_variable_is_enough_under_mpiexec(oriel, scenarios, tmp_path):
    env = {**LOADER_UNSET, "ORIEL_PROFILE": "new/out dir/", "OMPI_MCA_rmaps_base_oversubscribe": 1}
    result = oriel.execute(oriel.mpiexec, "-n", 2, scenarios, "loader", env=env, cwd=tmp_path).ok()
    assert childrens_preloads(result) == ["[unset]"] * 2
    assert Profile(tmp_path / "new/out dir").calls("shmem_long_p") == 200
    assert "Open new/out dir/report.html" in result.stderr


@pytest.mark.once
@pytest.mark.usefixtures("on_linux")
def test_children_keep_only_the_users_preloads_under_oshrun(oriel, scenarios, tmp_path):
    env = {**LOADER_UNSET, "LD_PRELOAD": "libm.so.6", "HOME": tmp_path}
    result = oriel.run(scenarios, "loader", env=env, options=["--profile=~/out"], cwd=tmp_path).ok()
    assert childrens_preloads(result) == ["[libm.so.6]"] * 2
    assert Profile(tmp_path / "out").calls("shmem_long_p") == 200


@pytest.mark.once
@pytest.mark.usefixtures("on_linux")
def test_no_launcher_and_libraries_in_a_folder_with_a_space(oriel, moved_libraries, tmp_path):
    program = oriel.compile(PROGRAMS / "scenarios.c", "-Wl,--enable-new-dtags")
    env = {**LOADER_UNSET, "LD_LIBRARY_PATH": moved_libraries, "ORIEL_PROFILE": tmp_path / "out"}
    result = oriel.execute(program, "loader", "", "two words", env=env).ok()
    assert result.stdout == f"[unset] [{moved_libraries}]\n"
    profile = Profile(tmp_path / "out")
    assert profile.summary["arguments"] == ["loader", "", "two words"]
    assert profile.matrix("put", "messages") == [[100]]

    for profiler in moved_libraries.glob("liboriel_profile*"):
        profiler.unlink()
    result = oriel.execute(program, "puts", env=env)
    assert result.status == 1
    assert "ORIEL_PROFILE is set, but liboriel_profile.so.0 cannot be loaded" in result.stderr


@pytest.mark.once
def test_nothing_is_loaded_or_written_when_off(oriel, scenarios, tmp_path):
    env = {"ORIEL_PROFILE": "", "LD_DEBUG": "files"}
    result = oriel.execute(scenarios, "puts", env=env, cwd=tmp_path).ok()
    assert "liboriel.so" in result.stderr
    assert "liboriel_profile" not in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.once
def test_an_interpreter_is_profiled_and_never_restarted(oriel, tmp_path):
    if oriel.sanitize:
        pytest.skip("Python has no sanitizer runtime")
    module = oriel.compile(PROGRAMS / "scenarios.c", "-shared", "-fPIC", "-Dmain=run")
    script = (
        "import ctypes, sys; print('started', flush=True);"
        "module = ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL);"
        "module.run(2, (ctypes.c_char_p * 2)(b'', b'heap-only'))"
    )
    command = (sys.executable, "-c", script, module)
    assert profile_of(oriel, tmp_path, *command).calls("shmem_malloc") == 2

    result = oriel.execute(*command, env={"ORIEL_PROFILE": tmp_path / "alone"}).ok()
    assert result.stdout.count("started") == 1
    assert Profile(tmp_path / "alone").calls("shmem_malloc") == 1


@pytest.mark.once
def test_a_program_with_address_sanitizer_starts(oriel, tmp_path):
    if oriel.sanitize:
        pytest.skip("the whole build has a sanitizer")
    program = oriel.compile(PROGRAMS / "scenarios.c", "-fsanitize=address")
    # MPICH 5.0 copies from beyond a buffer's end in MPI_Init.
    env = {"ASAN_OPTIONS": "detect_leaks=0:replace_intrin=0", "UCX_MEM_EVENTS": "no"}
    assert profile_of(oriel, tmp_path, program, "puts", env=env).calls("shmem_long_p") == 200


@pytest.mark.once
@pytest.mark.parametrize(
    ("folder", "reason"),
    [("file/out", "Not a directory"), ("/proc", "'/proc'"), ("taken", "report.html': Is a dir")],
)
def test_a_bad_folder_is_refused_before_the_run(oriel, scenarios, tmp_path, folder, reason):
    (tmp_path / "file").write_text("mine")
    (tmp_path / "taken" / "report.html").mkdir(parents=True)
    result = oriel.run(scenarios, "speak", options=["--profile", folder], cwd=tmp_path)
    assert result.status != 0
    assert "past init" not in result.stdout
    assert "oriel: PE 0: ORIEL_PROFILE: cannot write to" in result.stderr
    assert reason in result.stderr
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["file", "report.html", "taken"]


@pytest.mark.once
def test_a_failed_write_keeps_the_older_profile_and_the_status(oriel, scenarios, tmp_path):
    for name in FILES:
        (tmp_path / name).write_text("older")
    result = oriel.run(scenarios, "small-files", options=["--profile", tmp_path]).ok()
    assert "File too large" in result.stderr
    assert "shmem_long_p" in result.stderr
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == dict.fromkeys(FILES, "older")


@pytest.mark.once
@pytest.mark.usefixtures("with_lines")
def test_an_error_names_the_programs_line_and_not_the_wrappers(oriel, scenarios, tmp_path):
    source = (PROGRAMS / "scenarios.c").read_text().splitlines()
    (line,) = (number for number, text in enumerate(source, 1) if "the bad call" in text)
    result = oriel.run(scenarios, "bad-pe", pes=1, options=["--check", "--profile", tmp_path])
    assert result.status != 0
    assert f"scenarios.c:{line}" in result.stderr


@pytest.mark.once
@pytest.mark.usefixtures("on_linux")
def test_valgrind_may_follow_the_restart(oriel, tmp_path):
    needs.tools("valgrind")
    if oriel.sanitize:
        pytest.skip("valgrind cannot run a sanitized program")
    program = oriel.compile("examples/benchmarks/hello.c")
    valgrind = ["valgrind", "-q", "--tool=none", "--trace-children=yes"]
    oriel.execute(*valgrind, program, env={"ORIEL_PROFILE": tmp_path}).ok()
    assert Profile(tmp_path).calls("shmem_finalize") == 1
