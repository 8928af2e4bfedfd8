"""Each wrong program is reported at its lines, and its corrected twin is not reported at all."""

import pytest
from corpus_cases import CORPUS, case, without_pointer_gap


@pytest.mark.once
@pytest.mark.parametrize("name", sorted(source.stem for source in CORPUS.glob("*.c")))
def test_bug_is_found_and_twin_is_clean(oriel, name):
    wrong = case(name)
    program = wrong.compile(oriel)
    wrong.expect_report(oriel.run(program, pes=wrong.pes, options=["--check"], timeout=20))
    twin = oriel.run(program, "fixed", pes=wrong.pes, options=["--check"], timeout=20).ok()
    assert "oriel:" not in without_pointer_gap(twin.stderr), str(twin)
