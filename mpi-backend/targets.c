#include "mpi-backend/targets.h"

#include "base/errors.h"
#include "base/job.h"
#include "mpi-backend/rma.h"
#include "mpi-backend/workarounds/table.h"

#include <shmem.h>
#include <stdlib.h>

enum { BUCKETS = 256, FEW_TARGETS = 4 };

/* A flush moves PEs from `added` to `flushing`, and forgets them only when it has ended. Another
 * thread that flushes meanwhile must wait for them too, and so still finds them. */
struct oriel_target_bits {
    _Atomic uint64_t added, flushing;
};

/* Counts of the targets that all contexts hold: in total, and by a hash of the PE. They only guide
 * the choice of a flush, so a collision or a stale count does no harm. */
static atomic_int all_targets, targets_by_bucket[BUCKETS];

static int words(void) { return (oriel_job.npes + 63) / 64; }

static int lowest_pe(int word, uint64_t bits) { return word * 64 + __builtin_ctzll(bits); }

/* Reads in the opposite order to the stores of `take_out`, so a PE that is moving is not missed. */
static uint64_t held(const struct oriel_target_bits *bits) {
    uint64_t added = bits->added;
    return added | bits->flushing;
}

static void count(int word, uint64_t bits, int change) {
    if (!oriel_workaround_on(ORIEL_WORKAROUND_FLUSH_TARGETS)) return;
    for (; bits; bits &= bits - 1) {
        targets_by_bucket[lowest_pe(word, bits) % BUCKETS] += change;
        all_targets += change;
    }
}

/* Over UCX, MPI_Win_flush_all waits for every window's operations, and MPI_Win_flush always costs a
 * round trip. So flushing the targets one by one pays only if they are few, and other contexts have
 * work on other PEs. */
static bool should_flush_apart(const struct oriel_target_bits *bits) {
    if (!oriel_workaround_on(ORIEL_WORKAROUND_FLUSH_TARGETS)) return false;
    int elsewhere = all_targets, own = 0;
    for (int word = 0; word < words(); word++)
        for (uint64_t rest = held(&bits[word]); rest; rest &= rest - 1) {
            if (++own > FEW_TARGETS) return false;
            elsewhere -= targets_by_bucket[lowest_pe(word, rest) % BUCKETS];
        }
    return elsewhere > 0;
}

static bool flush_all_may_miss(int pe) {
    if (oriel_job.thread_level == SHMEM_THREAD_MULTIPLE &&
        oriel_workaround_on(ORIEL_WORKAROUND_EARLY_FLUSH))
        return true;
    return oriel_workaround_on(ORIEL_WORKAROUND_FLUSH_EACH) && pe != oriel_job.pe &&
           oriel_on_real_host(pe);
}

static struct oriel_target_bits *bits_of(struct oriel_targets *targets) {
    struct oriel_target_bits *bits = targets->bits;
    if (bits) return bits;
    struct oriel_target_bits *mine = oriel_allocate((size_t)words(), sizeof *mine);
    if (atomic_compare_exchange_strong(&targets->bits, &bits, mine)) return mine;
    free(mine);
    return bits;
}

bool oriel_targets_may_hold(const struct oriel_targets *targets, int pe) {
    const struct oriel_target_bits *bits = targets->bits;
    return bits && (held(&bits[pe / 64]) >> pe % 64 & 1);
}

void oriel_targets_add(struct oriel_targets *targets, int pe) {
    _Atomic uint64_t *added = &bits_of(targets)[pe / 64].added;
    uint64_t bit = UINT64_C(1) << pe % 64;
    if (!(*added & bit) && !(atomic_fetch_or(added, bit) & bit)) count(pe / 64, bit, 1);
}

static void take_out(struct oriel_target_bits *bits) {
    for (int word = 0; word < words(); word++) {
        uint64_t taken = bits[word].added;
        if (!taken) continue;
        atomic_store_explicit(&bits[word].flushing, taken, memory_order_release);
        bits[word].added &= ~taken;
    }
}

static void forget_taken(struct oriel_target_bits *bits) {
    for (int word = 0; word < words(); word++) {
        count(word, bits[word].flushing, -1);
        atomic_store_explicit(&bits[word].flushing, 0, memory_order_release);
    }
}

void oriel_targets_flush(struct oriel_targets *targets, int window) {
    struct oriel_target_bits *bits = bits_of(targets);
    bool empties = !atomic_exchange(&targets->emptying, true);
    if (empties) take_out(bits);
    bool apart = should_flush_apart(bits);
    for (int word = 0; word < words(); word++)
        for (uint64_t rest = held(&bits[word]); rest; rest &= rest - 1)
            if (apart || flush_all_may_miss(lowest_pe(word, rest)))
                oriel_mpi_flush(window, lowest_pe(word, rest));
    if (!apart || !oriel_workaround_on(ORIEL_WORKAROUND_NO_FLUSH_ALL))
        oriel_mpi_flush(window, ORIEL_ANY_PE);
    if (!empties) return;
    forget_taken(bits);
    atomic_store_explicit(&targets->emptying, false, memory_order_release);
}

void oriel_targets_release(struct oriel_targets *targets) {
    struct oriel_target_bits *bits = atomic_exchange(&targets->bits, NULL);
    for (int word = 0; bits && word < words(); word++) count(word, bits[word].added, -1);
    free(bits);
}
