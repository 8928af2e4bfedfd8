"""The environment variables, as people type them."""

import re

import pytest

HELLO = "ctest/errors/programs/hello.c"


@pytest.fixture(scope="module")
def hello(oriel):
    return oriel.compile(HELLO)


@pytest.fixture
def alone(oriel, hello):
    return lambda **env: oriel.execute(hello, env=env, timeout=20)


def heap_bytes(result):
    return int(re.search(r"^heap: (\d+) bytes", result.ok().stdout, re.MULTILINE)[1])


@pytest.mark.once
@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("0", 0),
        ("4096", 4096),
        ("20kk", 20 << 10),
        (".5m", 1 << 19),
        ("3.1M", 3250586),
        (" 2 MiB ", 2 << 20),
        ("1g", 1 << 30),
        ("0.0001T", 109951163),
    ],
)
def test_heap_size(alone, text, size):
    assert size <= heap_bytes(alone(SHMEM_INFO="1", SHMEM_SYMMETRIC_SIZE=text)) < size + 16


@pytest.mark.once
def test_default_heap_size(alone):
    assert heap_bytes(alone(SHMEM_INFO="")) == 512 << 20


@pytest.mark.once
@pytest.mark.sanitize
def test_sma_twins_serve_and_shmem_wins(alone):
    twins = alone(SMA_INFO="1", SMA_DEBUG="1", SMA_SYMMETRIC_SIZE="1m")
    assert heap_bytes(twins) == 1 << 20
    assert "oriel: PE 0: shmem_init: heap of 1048576 bytes" in twins.stderr
    both = alone(SHMEM_INFO="1", SMA_SYMMETRIC_SIZE="bad", SHMEM_SYMMETRIC_SIZE="2m")
    assert heap_bytes(both) == 2 << 20


@pytest.mark.parametrize("name", ["SHMEM_VERSION", "SMA_VERSION"])
def test_version_is_printed_once_whatever_the_value(oriel, hello, name):
    result = oriel.run(hello, env={name: "0"}).ok()
    assert (result.stdout, result.stderr) == (f"Oriel {oriel.version}, OpenSHMEM 1.6\n", "")


@pytest.mark.once
@pytest.mark.parametrize(
    ("direct", "progress", "taken", "thread"),
    [
        (" OFF ", "No", "MPI", "off"),
        ("0", "TRUE", "MPI", "on"),
        ("False", " auto", "MPI", "on"),
        ("Auto", "1", "direct", "on"),
        ("yes", "", "direct", "off"),
    ],
)
def test_words_in_any_case_and_spelling(oriel, hello, direct, progress, taken, thread):
    env = {"SHMEM_INFO": 1, "ORIEL_DIRECT": direct, "ORIEL_PROGRESS": progress}
    result = oriel.run(hello, env={**env, "ORIEL_CTX_POLICY": "Round_Robin"}).ok()
    assert re.search(f"^heap: .* path {taken}$", result.stdout, re.MULTILINE), result
    assert f"\nprogress thread: {thread}" in result.stdout, result


@pytest.mark.once
@pytest.mark.parametrize(
    ("name", "text", "takes"),
    [
        ("SHMEM_SYMMETRIC_SIZE", "lots", "a size such as"),
        ("SHMEM_SYMMETRIC_SIZE", "-1m", "a size such as"),
        ("SHMEM_SYMMETRIC_SIZE", "1,5G", "a size such as"),
        ("SHMEM_SYMMETRIC_SIZE", "", "a size such as"),
        ("SMA_SYMMETRIC_SIZE", "99999999999T", "a size such as"),
        ("ORIEL_DIRECT", "offf", "off, on or auto"),
        ("ORIEL_PROGRESS", "%s%n", "off, on or auto"),
        ("ORIEL_CTX_POLICY", "1", "round-robin, random or least-used"),
        ("ORIEL_CTX_WINDOWS", "4x", "a whole number from 0 to 256"),
        ("ORIEL_CTX_WINDOWS", "257", "a whole number from 0 to 256"),
        ("ORIEL_CTX_THRESHOLD", "0", "a whole number from 1 to"),
    ],
)
def test_a_bad_value_is_named_with_what_it_takes(alone, name, text, takes):
    result = alone(**{name: text})
    assert result.status == 1, result
    assert f'oriel: PE 0: shmem_init: {name} is "{text}", but it takes {takes}' in result.stderr


@pytest.mark.sanitize
def test_a_bad_value_ends_a_whole_job(oriel, hello):
    result = oriel.run(hello, pes=3, env={"ORIEL_DIRECT": "maybe"}, timeout=20)
    assert result.status == 1 and 'ORIEL_DIRECT is "maybe"' in result.stderr, result


@pytest.mark.once
@pytest.mark.sanitize
def test_an_unknown_name_gets_one_warning_with_the_nearest(oriel, hello):
    nearest = {"ORIEL_DIRCET": "ORIEL_DIRECT", "oriel_progress": "ORIEL_PROGRESS"}
    warnings = oriel.run(hello, env=dict.fromkeys(nearest, "off")).ok().stderr.splitlines()
    pattern = r"oriel: PE 0: shmem_init: warning: (\w+) is not a setting.* did you mean (\w+)\?"
    assert sorted(re.fullmatch(pattern, line).groups() for line in warnings) == [*nearest.items()]


def test_pes_must_agree_on_the_heap(oriel, hello):
    second = (":", "-n", 1, "env", "SHMEM_SYMMETRIC_SIZE=2m", hello)
    env = {"SHMEM_SYMMETRIC_SIZE": "1m"}
    result = oriel.execute(oriel.mpiexec, "-n", 1, hello, *second, env=env, timeout=20)
    assert result.status == 1, result
    assert "from 1048576 to 2097152 bytes; give every PE the same SHMEM_SYM" in result.stderr
