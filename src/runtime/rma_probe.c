#include "runtime/rma_probe.h"

#include "base/clock.h"
#include "base/segments.h"
#include "collectives/select.h"
#include "core/team.h"
#include "mpi-backend/rma.h"

enum { TARGET = 0, PROBE_BYTES = 16, HEAD_START_NS = 1000000, LOOKS = 16, LOOK_NS = 250000 };

static void put_to_target(char value) {
    char bytes[PROBE_BYTES];
    memset(bytes, value, sizeof bytes);
    oriel_mpi_transfer(ORIEL_PUT, ORIEL_HEAP_WINDOW, TARGET, 0, bytes, sizeof bytes);
    oriel_mpi_flush(ORIEL_HEAP_WINDOW, TARGET);
}

/* Only a change that this PE sees happen counts, so a slow machine cannot fake a yes. */
static bool arrives_outside_mpi(const volatile char *byte) {
    if (*byte) return false;
    for (int look = 0; look < LOOKS && !*byte; look++) oriel_sleep_ns(LOOK_NS);
    return *byte;
}

bool oriel_rma_needs_target(const struct oriel_call *call) {
    const struct oriel_segment *heap = &oriel_segments[ORIEL_HEAP];
    if (heap->size < PROBE_BYTES) return true;
    uint64_t origin = oriel_host_rank_of(TARGET) < 0 ? (uint64_t)oriel_job.pe : UINT64_MAX;
    oriel_group_agree(call, oriel_world_group(), ORIEL_OP_MIN, &origin, 1);
    bool is_origin = origin == (uint64_t)oriel_job.pe, is_target = oriel_job.pe == TARGET;

    if (is_origin) put_to_target(0); /* connecting needs the target on any network */
    oriel_group_sync(call, oriel_world_group());
    if (is_origin) {
        oriel_sleep_ns(HEAD_START_NS);
        put_to_target(1);
    }
    bool needs =
        oriel_group_all(call, oriel_world_group(), !is_target || !arrives_outside_mpi(heap->base));
    if (is_target) memset(heap->base, 0, PROBE_BYTES);
    return needs;
}
