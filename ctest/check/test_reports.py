"""Crashes, call stacks, and the options for pipelines."""

import json
import os
import re
import shutil
from pathlib import Path
from urllib.parse import unquote_to_bytes

import pytest
from corpus_cases import CORPUS, case, marked_lines

from harness import needs

PROGRAMS = CORPUS.parent / "programs"
CRASHES = PROGRAMS / "crashes.c"
SEVERAL = PROGRAMS / "several_findings.c"
STATUS = ["--error-exitcode", 42]
KEEP_GOING = ["--keep-going", *STATUS]


def crash(oriel, how):
    if oriel.sanitize:
        pytest.skip("the sanitizer reports crashes")
    return oriel.run(oriel.compile(CRASHES), how, options=STATUS, timeout=30)


@pytest.mark.parametrize(
    ("how", "says"),
    [
        ("null", r"PE 1: SIGSEGV: .*NULL pointer"),
        pytest.param("libc", r"PE 1: SIGSEGV: .* 0x8", marks=pytest.mark.once),
        pytest.param("assert", r"PE 1: SIGABRT: ", marks=pytest.mark.once),
        pytest.param("stack", r"PE 1: SIGSEGV: .*stack has overflowed", marks=pytest.mark.once),
        pytest.param("heap", r"PE 1: SIG\w+: .*malloc's memory", marks=pytest.mark.once),
        ("early", r"PE \d: SIGSEGV: "),
        ("late", r"PE \d: SIGSEGV: "),
    ],
)
def test_crash_names_the_pe_the_signal_and_the_line(oriel, how, says):
    result = crash(oriel, how)
    assert result.status not in (0, 42), str(result)
    found = re.search(rf"oriel: {says}(?s:.*?)crashes\.c:(\d+)", result.stderr)
    assert found and int(found[1]) in marked_lines(CRASHES, how), str(result)
    assert "SIGTERM: the job" not in result.stderr, str(result)
    assert how == "early" or "said before" in result.stdout, str(result)


@pytest.mark.once
def test_programs_own_signal_handler_stays(oriel):
    result = crash(oriel, "handler")
    assert "own handler" in result.stderr and "SIGSEGV" not in result.stderr, str(result)


@pytest.mark.once
@pytest.mark.parametrize("flags", ["-O0", "-O2 -flto -fno-optimize-sibling-calls"])
def test_stack_has_the_programs_own_frames(oriel, flags):
    source = PROGRAMS / "deep_mismatch.cpp"
    result = oriel.run(oriel.compile(source, *flags.split()), options=["--check"], simulate_hosts=2)
    frames = re.findall(r"#\d+ (?:(\w+).* at )?\S*?([^/\s]+)$", result.stderr, re.M)
    names = ["allocate", "on_first_pe", "main"]
    assert len(frames) == len(names), str(result)
    for (function, place), name in zip(frames, names, strict=True):
        assert place == f"{source.name}:{marked_lines(source, name)[0]}", str(result)
        assert function == name or (not function and "-flto" in flags), str(result)


@pytest.mark.once
def test_file_is_named_after_link_time_optimization(oriel):
    result = oriel.run(oriel.compile(SEVERAL, "-O2", "-flto"), options=KEEP_GOING)
    places = re.findall(r"^    at (.*)", result.stderr, re.M)
    wanted = [f"{SEVERAL}:{marked_lines(SEVERAL, word)[0]}" for word in ("first", "second")]
    assert sorted(map(os.path.abspath, places)) == wanted, str(result)
    assert "<artificial>" not in result.stderr, str(result)


@pytest.mark.sanitize
@pytest.mark.parametrize("ending", ["returns", "fails", "unfinalized"])
def test_keep_going_reports_each_finding_once_and_fails_at_the_end(oriel, ending):
    result = oriel.run(oriel.compile(SEVERAL), ending, pes=3, options=KEEP_GOING)
    assert result.status == 42, str(result)
    for words in ("not aligned", "overlap in", ": 2 findings\n"):
        assert result.stderr.count(words) == 1, str(result)
    assert ending == "unfinalized" or result.stdout.count("is done") == 3, str(result)


@pytest.mark.parametrize("hosts", [None, 2])
def test_global_exit_does_not_hide_another_pes_finding(oriel, hosts):
    program = oriel.compile(SEVERAL)
    result = oriel.run(program, "last_only", options=KEEP_GOING, simulate_hosts=hosts)
    assert result.status == 42, str(result)


@pytest.mark.once
@pytest.mark.parametrize(
    ("ending", "options", "status", "says"),
    [
        ("returns", ["--check"], 1, "not aligned"),
        ("returns", STATUS, 42, "not aligned"),
        ("early", STATUS, 42, "before shmem_init"),
        ("bad_pe", KEEP_GOING, 42, "pe is 1000"),
    ],
)
def test_fatal_finding_has_the_chosen_status(oriel, ending, options, status, says):
    result = oriel.run(oriel.compile(SEVERAL), ending, options=options)
    assert result.status == status and says in result.stderr, str(result)
    assert "is done" not in result.stdout


@pytest.mark.once
@pytest.mark.parametrize(
    ("name", "rule"),
    [("misuse_heap_overrun", "overrun"), ("misuse_use_after_free", "use-after-free")],
)
def test_bad_access_can_be_suppressed_by_its_type(oriel, tmp_path, name, rule):
    (tmp_path / "rules").write_text(f"{rule}:{name}.c")
    result = oriel.run(case(name).compile(oriel), options=["--suppress", tmp_path / "rules"])
    assert "0 findings, and 1 suppressed" in result.stderr, str(result)


@pytest.mark.parametrize("ending", ["returns", "last_only"])
def test_strict_fails_a_run_that_left_something_unchecked(oriel, tmp_path, ending):
    (tmp_path / "rules").write_text("misuse:main")
    options = ["--suppress", tmp_path / "rules", *STATUS]
    oriel.run(oriel.compile(SEVERAL), ending, options=options).ok()
    result = oriel.run(oriel.compile(SEVERAL), ending, options=[*options, "--strict"])
    assert result.status == 42, str(result)
    assert result.stderr.count("unchecked:\n    loads and stores: ") == 1, str(result)


def suppressing(oriel, tmp_path, content, *args, **options):
    (tmp_path / "my rules").write_bytes(content)
    words = ["--suppress", "my rules", *KEEP_GOING]
    return oriel.run(oriel.compile(SEVERAL), *args, options=words, cwd=tmp_path, **options)


@pytest.mark.once
@pytest.mark.sanitize
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_suppressions_are_read_as_people_save_them(oriel, tmp_path, encoding):
    text = "misuse:^library_*y$ \r\n\r\n# é\r\nmutex:other\r\n  Misuse : t_overl  # known"
    result = suppressing(oriel, tmp_path, text.encode(encoding), "fails", simulate_hosts=2)
    assert result.status == 7 and "0 findings, and 2 suppressed" in result.stderr, str(result)


@pytest.mark.once
@pytest.mark.parametrize(
    ("rules", "left"),
    [
        ("misuse:programs/several_*.c$", 0),
        ("misuse:put_misaligned\nrace:*\nmisuse:^overlapping\nmisuse:put_over$\nmisuse:mai?", 1),
    ],
)
def test_suppression_hides_only_what_it_matches(oriel, tmp_path, rules, left):
    result = suppressing(oriel, tmp_path, rules.encode())
    assert result.status == (42 if left else 0), str(result)
    assert result.stderr.count("shmem_long_put: ") == left, str(result)


@pytest.mark.once
@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--suppress", "rules"], 'rules:3: "rase:main" is not TYPE:PATTERN'),
        (["--suppress", "missing"], "missing: No such file"),
        (["--suppress", "."], "Is a directory"),
        (["--report", "no/folder"], "cannot write the report"),
        (["--error-exitcode", "256"], "from 1 to 255"),
    ],
)
def test_bad_option_is_named_and_is_no_finding(oriel, tmp_path, options, says):
    (tmp_path / "rules").write_text("race:a\r\n\r\nrase:main\r\n")
    result = oriel.run(oriel.compile(SEVERAL), options=[*STATUS, *options], cwd=tmp_path)
    assert result.status in (1, 2) and says in result.stderr, str(result)


def results_in(report):
    """The schema is the published one, which .ci/run fetches."""
    if "SARIF_SCHEMA" not in os.environ:
        needs.unavailable("SARIF_SCHEMA does not name the schema of SARIF 2.1.0")
    import jsonschema

    log = json.loads(report.read_bytes())
    jsonschema.validate(log, json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes()))
    return [result for result in log["runs"][0]["results"] if result["ruleId"] != "unchecked"]


def place_of(location):
    physical = location["physicalLocation"]
    return unquote_to_bytes(physical["artifactLocation"]["uri"]), physical["region"]["startLine"]


@pytest.mark.once
def test_sarif_has_each_finding_once_and_keeps_paths_as_text(oriel, tmp_path):
    name = 'a "b" %41 #é<x>\\{0}'.encode() + b"\xff.c"
    shutil.copy(SEVERAL, tmp_path / os.fsdecode(name))
    oriel.execute(oriel.oshcc, "-g", os.fsdecode(name), "-o", "program", cwd=tmp_path).ok()
    options = ["--keep-going", "--report", "out.sarif"]
    oriel.run("./program", pes=3, options=options, cwd=tmp_path, simulate_hosts=2)
    results = results_in(tmp_path / "out.sarif")
    assert [place_of(result["locations"][0]) for result in results] == [
        (name, marked_lines(SEVERAL, word)[0]) for word in ("first", "second")
    ]
    assert len(results[0]["stacks"][0]["frames"]) == 3
    assert 'a "b" %41 #é<x>\\{{0}}\ufffd.c' in results[0]["message"]["text"]


@pytest.mark.once
def test_sarif_has_what_github_requires_and_links_the_other_side(oriel, tmp_path):
    """The members are those that "SARIF support for code scanning" marks as required."""
    wrong = case("race_flag_without_fence")
    shutil.copy(CORPUS / "corpus.h", tmp_path)
    include, hashes = f"-I{oriel.root / 'ctest' / 'support'}", []
    for lines_above in (0, 3):
        (tmp_path / "a.c").write_text("\n" * lines_above + wrong.source.read_text())
        oriel.execute(oriel.oshcc, "-g", include, "a.c", "-o", "a", cwd=tmp_path).ok()
        oriel.run("./a", options=["--report", "a.sarif"], cwd=tmp_path)
        (result,) = results_in(tmp_path / "a.sarif")
        hashes.append(result["partialFingerprints"]["primaryLocationLineHash"])
    assert hashes[0] == hashes[1]
    for rule in json.loads((tmp_path / "a.sarif").read_text())["runs"][0]["tool"]["driver"][
        "rules"
    ]:
        for member in ("shortDescription", "fullDescription", "help"):
            assert 0 < len(rule[member]["text"]) <= 1024
    (other,), lines = result["relatedLocations"], (tmp_path / "a.c").read_text().splitlines()
    for location, start in ((result["locations"][0], "EXPECT_EQ("), (other, "shmem_int_p(")):
        region = location["physicalLocation"]["region"]
        marked = lines[region["endLine"] - 1][region["startColumn"] - 1 : region["endColumn"] - 1]
        assert marked.startswith(start) and marked.endswith("// <-")
    link = f"[PE 0 at a.c:{place_of(other)[1]}]({other['id']})"
    assert link in result["message"]["text"]


@pytest.mark.once
def test_sarif_is_whole_however_the_job_ends(oriel, tmp_path):
    report = tmp_path / "out.sarif"
    mismatch = case("mismatch_skipped_barrier")
    jobs = [([mismatch.compile(oriel)], ["mismatch"]), ([mismatch.compile(oriel), "fixed"], [])]
    if not oriel.sanitize:
        jobs.append(([oriel.compile(CRASHES, "-g0"), "null"], ["crash"]))
    for command, rules in jobs:
        oriel.run(*command, pes=mismatch.pes, options=["--report", report])
        assert [result["ruleId"] for result in results_in(report)] == rules
