"""Credits and a budget bound what a sender has under way."""

import pytest

MIB = 1 << 20
BATCH = 32 << 10


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("pes", "bound"), [(2, 2 * MIB), (5, 6 * MIB + BATCH)], ids=["credits", "budget"]
)
def test_a_sender_without_acknowledgements_stops(oriel, program, pes, bound):
    sent = int(oriel.run(program("unacknowledged"), pes=pes, path="mpi").ok().stdout)
    assert 0 < sent <= bound
