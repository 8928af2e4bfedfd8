"""Each check that is always on ends the job, and names the PE, the routine and the cause."""

import re

import pytest

NOT_SYMMETRIC = r"\(0x\w+\) is not symmetric; use memory from shmem_malloc"
PAST_HEAP = r"\(0x\w+\) is not symmetric for all .* past the end of the symmetric heap"
TOO_EARLY, TOO_LATE = "called before shmem_init", "called after shmem_finalize"
OUT_OF_RANGE = "but the team has PEs 0 to {last}$"

# The mistake's name in programs/misuse.c, and the message after "shmem_".
MESSAGES = {
    "early_my_pe": f"my_pe: {TOO_EARLY}",
    "early_put": f"long_p: {TOO_EARLY}",
    "early_quiet": f"quiet: {TOO_EARLY}",
    "early_barrier": f"barrier_all: {TOO_EARLY}",
    "late_put": f"long_p: {TOO_LATE}",
    "late_atomic": f"long_atomic_inc: {TOO_LATE}",
    "late_barrier": f"barrier_all: {TOO_LATE}",
    "late_free": f"free: {TOO_LATE}",
    "thread_level": "init_thread: requested is 99, which is none of",
    "pe_of_put": f"long_put: pe is 7, {OUT_OF_RANGE}",
    "pe_of_g": f"long_g: pe is -1, {OUT_OF_RANGE}",
    "pe_of_atomic": f"long_atomic_fetch_inc: pe is 1, {OUT_OF_RANGE}",
    "pe_of_signal": f"putmem_signal: pe is 7, {OUT_OF_RANGE}",
    "pe_of_quiet": f"pe_quiet: a PE in target_pes is 7, {OUT_OF_RANGE}",
    "root": f"long_broadcast: PE_root is 7, {OUT_OF_RANGE}",
    "active_set": r"barrier: the active set \(PE_start 0, logPE_stride 1, PE_size 5\) does not lie",
    "stack_dest": f"long_put: dest {NOT_SYMMETRIC}",
    "stack_source": f"long_get_nbi: source {NOT_SYMMETRIC}",
    "stack_atomic": f"long_atomic_add: dest {NOT_SYMMETRIC}",
    "stack_signal": f"putmem_signal: sig_addr {NOT_SYMMETRIC}",
    "stack_wait": f"long_wait_until: ivar {NOT_SYMMETRIC}",
    "stack_lock": f"set_lock: lock {NOT_SYMMETRIC}",
    "stack_reduction": f"long_sum_reduce: dest {NOT_SYMMETRIC}",
    "constant_dest": "long_p: dest .* is a constant",
    "past_heap": f"putmem: dest {PAST_HEAP}",
    "past_globals": "long_get: source .* past the end of the global variables",
    "past_heap_by_stride": f"long_iput: dest {PAST_HEAP}",
    "past_heap_by_block": f"long_ibget: source {PAST_HEAP}",
    "past_heap_by_wait": f"long_test_all: ivars {PAST_HEAP}",
    "past_heap_by_collect": f"long_collect: dest {PAST_HEAP}",
    "negative_count": r"long_put: nelems is \d+, .* was it negative",
    "wrapping_count": r"long_get: nelems is \d+, which is more than memory holds",
    "wrapping_stride": r"long_iput: dst is \d+, .* more than memory holds",
    "negative_stride": "long_ibget: sst is -1, so blocks of 2 overlap",
    "stack_psync": "barrier: pSync",
    "short_stride": "long_ibput: dst is 1, but the stride must be at least 2",
    "null_dest": "putmem: dest is NULL",
    "null_source": "putmem: source is NULL",
    "null_local_dest": "getmem: dest is NULL",
    "null_signal_source": "putmem_signal: source is NULL",
    "null_fetch": "long_atomic_fetch_nbi: fetch is NULL",
    "null_indices": "long_test_some: indices is NULL",
    "null_config": "team_get_config: config is NULL",
    "null_team": "ctx_get_team: team is NULL",
    "misaligned_atomic": "int64_atomic_inc: dest .* is misaligned: .* multiple of 8",
    "misaligned_signal": "putmem_signal: sig_addr .* is misaligned",
    "misaligned_wait": "int64_test: ivar .* is misaligned",
    "invalid_ctx": "ctx_long_p: ctx is SHMEM_CTX_INVALID",
    "made_up_ctx": "ctx_quiet: ctx is an invalid handle",
    "stale_ctx": "ctx_long_atomic_inc: ctx is an invalid handle .* destroyed",
    "default_ctx": "ctx_destroy: ctx is SHMEM_CTX_DEFAULT, which cannot be destroyed",
    "invalid_team": "team_sync: team is SHMEM_TEAM_INVALID",
    "made_up_team": "team_n_pes: team is an invalid handle",
    "stale_team": "team_my_pe: team is an invalid handle .* destroyed",
    "world_team": "team_destroy: team is SHMEM_TEAM_WORLD, .* cannot be destroyed",
    "foreign_free": "free: ptr is .* not in the symmetric heap",
    "inner_free": "free: ptr is .* not the start of a live block",
    "inner_realloc": "realloc: ptr is .* not the start of a live block",
    "double_free": "free: ptr is .* already freed",
    "comparison": "long_wait_until: cmp is 99, which is none of",
    "signal_op": "putmem_signal: sig_op is 99, but it takes SHMEM_SIGNAL_SET or SHMEM_SIGNAL_ADD",
    "negative_nreduce": "long_sum_to_all: nreduce is -1",
}

IN_A_JOB = {
    **{name: MESSAGES[name] for name in ("early_put", "late_free", "pe_of_put", "past_heap")},
    "pe_outside_team": "ctx_long_p: pe is 1, but the team has PEs 0 to 0$",
    "outside_active_set": "barrier: this PE is not in the active set",
    "pointer_to_peer": r"long_p: dest (is NULL|\(0x\w+\) is not symmetric)",
    "uneven_counts": r"long_sum_reduce: this PE expects \d+ bytes from PE \d, .* the same count",
}

HEAP = {"SHMEM_SYMMETRIC_SIZE": "1m"}


@pytest.fixture(scope="module")
def misuse(oriel):
    return oriel.compile("ctest/errors/programs/misuse.c")


def expect_failure(result, pe, message):
    assert result.status == 1, result
    assert re.search(f"^oriel: PE {pe}: shmem_{message}", result.stderr, re.MULTILINE), result


@pytest.mark.once
@pytest.mark.parametrize("mistake", MESSAGES)
def test_message(oriel, misuse, mistake):
    result = oriel.execute(misuse, mistake, env=HEAP, timeout=20)
    expect_failure(result, 0, MESSAGES[mistake].format(last=0))


@pytest.mark.parametrize("mistake", IN_A_JOB)
def test_one_pes_mistake_ends_the_job(oriel, misuse, path, mistake):
    result = oriel.run(misuse, mistake, path=path, env=HEAP, timeout=20)
    speaker = "[01]" if mistake in ("early_put", "uneven_counts") else 1
    expect_failure(result, speaker, IN_A_JOB[mistake].format(last=1))


@pytest.mark.sanitize
def test_without_a_mistake_the_program_passes(oriel, misuse, path):
    assert oriel.run(misuse, "none", path=path, env=HEAP).ok().stderr == ""
