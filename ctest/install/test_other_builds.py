"""How other projects' builds find Oriel without knowing its name."""

import re
import shlex
from pathlib import Path

import pytest

pytestmark = pytest.mark.once

PROGRAM = Path(__file__).parent / "projects" / "searching" / "old_names.c"
OUTPUT = "Oriel on 2 PEs\n"


@pytest.fixture(scope="module")
def prefix(oriel, tmp_path_factory):
    first = tmp_path_factory.mktemp("install") / "first"
    for _ in range(2):  # an upgrade is no clash with another OpenSHMEM
        oriel.execute("cmake", "--install", oriel.build, "--prefix", first).ok()
    return first.rename(first.with_name("moved"))


@pytest.mark.parametrize("where", ["installed", "build folder"])
def test_a_find_module_gets_oriel_and_not_open_mpi(oriel, prefix, tmp_path, where):
    root = prefix if where == "installed" else oriel.build
    configure = ["cmake", "-S", PROGRAM.parent, "-B", tmp_path, f"-DSHMEM_ROOT={root}"]
    oriel.execute(*configure, env={"CC": oriel.cc}).ok()
    oriel.execute("cmake", "--build", tmp_path).ok()
    assert oriel.run(tmp_path / "old_names").ok().stdout == OUTPUT


@pytest.mark.parametrize("name", ["sma", "shmem", "oshmem", "openshmem"])
def test_each_common_name_links_oriel_and_only_what_is_called(oriel, prefix, tmp_path, name):
    libdir = next(prefix.rglob("liboriel.so")).parent
    flags = [f"-I{prefix}/include", f"-L{libdir}", f"-l{name}", f"-Wl,-rpath,{libdir}"]
    oriel.execute(oriel.cc, PROGRAM, *flags, cwd=tmp_path).ok()
    needed = oriel.execute("readelf", "-d", tmp_path / "a.out").ok().stdout
    assert set(re.findall(r"\[lib(\w+)\.so", needed)) - {"c"} == {"oriel", "oriel_legacy"}
    assert oriel.execute(tmp_path / "a.out").ok().stdout == "Oriel on 1 PEs\n"


def test_score_p_recognizes_the_prefix(oriel, prefix, tmp_path):
    """Its configure looks beside oshcc's folder for libopenshmem, and then calls oshcxx."""
    assert any((prefix / folder / "libopenshmem.so").is_file() for folder in ("lib", "lib64"))
    (tmp_path / "probe.cpp").write_text(
        "#include <pshmem.h>\nint main() { pstart_pes(0); pshmem_barrier_all(); }\n"
    )
    oriel.execute(prefix / "bin" / "oshcxx", "probe.cpp", "-lopenshmem", cwd=tmp_path).ok()


def test_a_parser_of_show_needs_only_its_folders_and_libraries(oriel, prefix, tmp_path):
    shown = shlex.split(oriel.execute(prefix / "bin" / "oshcc", "-show").ok().stdout)
    flags = [word for word in shown if word[:2] in ("-I", "-L", "-l")]
    assert Path([word for word in flags if word.startswith("-I")][-1][2:]).is_relative_to(prefix)
    folders = [word[2:] for word in flags[: flags.index("-lsma")] if word.startswith("-L")]
    assert Path(folders[-1], "libsma.so").exists()
    run_paths = [f"-Wl,-rpath,{word[2:]}" for word in flags if word.startswith("-L")]
    oriel.execute(oriel.cc, PROGRAM, "-Wl,--no-as-needed", *flags, *run_paths, cwd=tmp_path).ok()
    assert oriel.run(tmp_path / "a.out").ok().stdout == OUTPUT


def test_oshcc_links_oriel_in_place_of_a_library_that_a_build_has_found(oriel, tmp_path):
    (tmp_path / "liboshmem.so").write_text("not even a library")
    oriel.execute(oriel.oshcc, PROGRAM, tmp_path / "liboshmem.so", cwd=tmp_path).ok()
    assert oriel.execute(tmp_path / "a.out").ok().stdout == "Oriel on 1 PEs\n"


@pytest.mark.parametrize("name", ["bin/oshcc", "include/shmem.h"])
def test_the_prefix_of_another_openshmem_is_refused(oriel, tmp_path, name):
    theirs = tmp_path / name
    theirs.parent.mkdir()
    theirs.write_text("theirs")
    result = oriel.execute("cmake", "--install", oriel.build, "--prefix", tmp_path)
    assert result.status != 0
    assert f"{theirs}, which belongs to another OpenSHMEM" in " ".join(result.stderr.split())
    assert theirs.read_text() == "theirs"
    assert set(tmp_path.rglob("*")) == {theirs, theirs.parent}


@pytest.mark.parametrize("has_another", [True, False])
def test_usr_local_does_not_hide_the_systems_openshmem(oriel, tmp_path, has_another):
    if has_another:
        (tmp_path / "usr" / "bin").mkdir(parents=True)
        (tmp_path / "usr" / "bin" / "oshcc").write_text("theirs")
    install = ["cmake", "--install", oriel.build, "--prefix", "/usr/local"]
    result = oriel.execute(*install, env={"DESTDIR": tmp_path}).ok()
    prefix = tmp_path / "usr" / "local"
    assert ("Leaving out" in result.stderr) == has_another
    assert (prefix / "include" / "shmem.h").exists() != has_another
    assert any(prefix.rglob("liboshmem.so")) != has_another
    assert (prefix / "include" / "oriel" / "shmem.h").exists()
