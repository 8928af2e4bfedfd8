#include "mpi-backend/targets.h"

#include "base/job.h"
#include "mpi-backend/rma.h"
#include "mpi-backend/workarounds/table.h"

#include <shmem.h>

enum { FIELD_BITS = 16, FIELD_MASK = (1 << FIELD_BITS) - 1, BUCKETS = 256 };

static const uint64_t too_many = UINT64_MAX;

/* Counts of the targets that all contexts hold: in total, and by a hash of the PE. They only guide
 * the choice of a flush, so a collision or a stale count does no harm. */
static atomic_int all_fields, fields[BUCKETS];

static void count(uint64_t packed, int change) {
    if (!oriel_workaround_on(ORIEL_WORKAROUND_FLUSH_TARGETS)) return;
    for (; packed; packed >>= FIELD_BITS) {
        fields[packed % BUCKETS] += change;
        all_fields += change;
    }
}

static bool others_are_elsewhere(uint64_t packed) {
    int elsewhere = all_fields;
    for (; packed; packed >>= FIELD_BITS) elsewhere -= fields[packed % BUCKETS];
    return elsewhere > 0;
}

static uint64_t with(uint64_t packed, int pe) {
    uint64_t field = (uint64_t)pe + 1;
    if (field >= FIELD_MASK) return too_many;
    for (uint64_t rest = packed; rest; rest >>= FIELD_BITS)
        if ((rest & FIELD_MASK) == field) return packed;
    return packed >> (64 - FIELD_BITS) ? too_many : packed << FIELD_BITS | field;
}

static bool flush_all_ends_early(void) {
    return oriel_job.thread_level == SHMEM_THREAD_MULTIPLE &&
           oriel_workaround_on(ORIEL_WORKAROUND_EARLY_FLUSH);
}

static bool is_missed_host_mate(int pe) {
    return oriel_workaround_on(ORIEL_WORKAROUND_FLUSH_EACH) && pe != oriel_job.pe &&
           oriel_on_real_host(pe);
}

bool oriel_targets_may_hold(const struct oriel_targets *targets, int pe) {
    uint64_t packed = targets->packed;
    return with(packed, pe) == packed || targets->flushers > 0;
}

void oriel_targets_add(struct oriel_targets *targets, int pe) {
    uint64_t old = targets->packed, grown;
    do {
        grown = with(old, pe);
        if (grown == old) return;
    } while (!atomic_compare_exchange_weak(&targets->packed, &old, grown));
    count(grown, 1);
    count(old, -1);
}

void oriel_targets_flush(struct oriel_targets *targets, int window) {
    /* A thread that is flushing already has taken away targets that this one must wait for too. */
    bool first = targets->flushers++ == 0;
    uint64_t taken = first ? atomic_exchange(&targets->packed, 0) : 0;
    bool known = first && taken != too_many;
    /* Over UCX, MPI_Win_flush_all waits for every window's operations, and MPI_Win_flush always
     * costs a round trip. So flushing the targets one by one pays only while other contexts have
     * work on other PEs. */
    bool apart =
        known && oriel_workaround_on(ORIEL_WORKAROUND_FLUSH_TARGETS) && others_are_elsewhere(taken);
    for (uint64_t rest = known ? taken : 0; rest; rest >>= FIELD_BITS) {
        int pe = (int)(rest & FIELD_MASK) - 1;
        if (apart || flush_all_ends_early() || is_missed_host_mate(pe)) oriel_mpi_flush(window, pe);
    }
    for (int pe = 0; !known && flush_all_ends_early() && pe < oriel_job.npes; pe++)
        oriel_mpi_flush(window, pe);
    if (!known && !flush_all_ends_early()) oriel_mpi_flush_host_mates(window);
    if (!apart || !oriel_workaround_on(ORIEL_WORKAROUND_NO_FLUSH_ALL))
        oriel_mpi_flush(window, ORIEL_ANY_PE);
    count(taken, -1);
    targets->flushers--;
}
