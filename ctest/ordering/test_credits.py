"""Credits and a budget bound what a sender has under way."""

import pytest

CREDITS = 64  # batches under way to one PE
BUDGET = (6 << 20) // (32 << 10)  # to all PEs


@pytest.mark.sanitize
@pytest.mark.parametrize(("pes", "bound"), [(2, CREDITS), (5, BUDGET)], ids=["credits", "budget"])
def test_a_sender_without_acknowledgements_stops(oriel, program, pes, bound):
    awaited = int(oriel.run(program("unacknowledged"), 40000, pes=pes, path="mpi").ok().stdout)
    assert 0 < awaited <= bound
