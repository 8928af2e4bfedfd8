#include "runtime/start/rma_probe.h"

#include "base/clock.h"
#include "base/segments.h"
#include "collectives/select.h"
#include "core/team.h"
#include "mpi-backend/rma.h"
#include "platform/memory_limits.h"

enum { TARGET = 0, PROBE_BYTES = 16, FIRST_STEP_NS = 1000000, TRIES = 8 };

/* In the order of their weight. */
enum finding { NOTHING, ORIGIN_WAITED, ARRIVED_BEFORE_SLEEP, ARRIVED_IN_SLEEP };

/* Sets the first bytes of the target's heap to `value`, and waits until that is done. */
typedef void write_fn(char value);

static void put_to_target(char value) {
    char bytes[PROBE_BYTES];
    memset(bytes, value, sizeof bytes);
    oriel_mpi_transfer(ORIEL_PUT, ORIEL_HEAP_WINDOW, TARGET, 0, bytes, sizeof bytes);
    oriel_mpi_flush(ORIEL_HEAP_WINDOW, TARGET);
}

static void swap_at_target(char value) {
    uint64_t word, old;
    memset(&word, value, sizeof word);
    oriel_mpi_atomic(ORIEL_HEAP_WINDOW, TARGET, 0, ORIEL_AMO_SWAP, sizeof word, &word, NULL, &old);
    oriel_mpi_flush(ORIEL_HEAP_WINDOW, TARGET);
}

static uint64_t time_of(write_fn *write, char value) {
    uint64_t start = oriel_now_ns();
    write(value);
    return oriel_now_ns() - start;
}

/* The target stays outside MPI for four steps, and the origin writes after the first. */
static enum finding sleep_as_target(uint64_t step_ns) {
    const volatile char *byte = oriel_segments[ORIEL_HEAP].base;
    if (*byte) return ARRIVED_BEFORE_SLEEP;
    for (int step = 0; step < 4 && !*byte; step++) oriel_sleep_ns(step_ns);
    return *byte ? ARRIVED_IN_SLEEP : NOTHING;
}

/* A slow write shows that the target was needed only if nothing else explains it. An atomic, or any
 * write by an adapter in software, can outlast a short sleep by itself. And since a wrong answer
 * would give up RDMA, a host with an adapter wants to see it twice. */
static enum finding write_as_origin(write_fn *write, uint64_t step_ns, uint64_t usual_ns,
                                    int *slow_writes) {
    enum { MARGIN = 4 };
    oriel_sleep_ns(step_ns);
    bool adapter = oriel_platform_has_rdma_adapter();
    bool explained = (adapter || write == swap_at_target) && MARGIN * usual_ns > step_ns;
    *slow_writes = time_of(write, 1) > step_ns && !explained ? *slow_writes + 1 : 0;
    return *slow_writes >= (adapter ? 2 : 1) ? ORIGIN_WAITED : NOTHING;
}

static bool needs_target(const struct oriel_call *call, write_fn *write) {
    const struct oriel_segment *heap = &oriel_segments[ORIEL_HEAP];
    if (heap->size < PROBE_BYTES) return true;
    uint64_t origin = oriel_host_rank_of(TARGET) < 0 ? (uint64_t)oriel_job.pe : UINT64_MAX;
    oriel_group_agree(call, oriel_world_group(), ORIEL_OP_MIN, &origin, 1);
    bool is_origin = origin == (uint64_t)oriel_job.pe, is_target = oriel_job.pe == TARGET;

    /* On a busy machine the write may miss the sleep, which proves nothing. */
    uint64_t found = NOTHING;
    int slow_writes = 0;
    for (int try = 0; try < TRIES && found != ORIGIN_WAITED && found != ARRIVED_IN_SLEEP; try++) {
        uint64_t step_ns = (uint64_t)FIRST_STEP_NS << try;
        /* This write also connects, which needs the target on any network. */
        uint64_t usual_ns = is_origin ? time_of(write, 0) : 0;
        oriel_group_sync(call, oriel_world_group());
        found = is_target   ? sleep_as_target(step_ns)
                : is_origin ? write_as_origin(write, step_ns, usual_ns, &slow_writes)
                            : NOTHING;
        oriel_group_agree(call, oriel_world_group(), ORIEL_OP_MAX, &found, 1);
    }
    if (is_target) memset(heap->base, 0, PROBE_BYTES);
    return found != ARRIVED_IN_SLEEP;
}

bool oriel_put_needs_target(const struct oriel_call *call) {
    return needs_target(call, put_to_target);
}

bool oriel_atomic_needs_target(const struct oriel_call *call) {
    return needs_target(call, swap_at_target);
}
