#include "runtime/start/heap_probe.h"

#include "base/errors.h"
#include "collectives/select.h"
#include "core/team.h"
#include "mpi-backend/backend.h"
#include "mpi-backend/capabilities.h"
#include "mpi-backend/windows.h"
#include "platform/memory_limits.h"
#include "runtime/start/route_choice.h"

/* More than a huge page, all of which becomes resident when MPI writes a header into it. */
enum { PROBE_BYTES = 4 << 20 };

static bool spans_real_hosts(void) { return oriel_job.real_host.size < oriel_job.npes; }

/* With no adapter, only MPI_Win_allocate between hosts is known to touch what it allocates. */
bool oriel_heap_needs_probe(const struct oriel_call *call) {
    if (spans_real_hosts() && oriel_settings.direct.value == ORIEL_OFF) return true;
    return !oriel_group_all(call, oriel_world_group(), !oriel_platform_has_rdma_adapter());
}

static _Noreturn void fail_for_window(struct oriel_site site, size_t bytes) {
    bool limited = oriel_platform_has_rdma_adapter() && oriel_platform_pinnable_space() != SIZE_MAX;
    oriel_fail(site, "MPI gives no window for the heap, even of %zu MiB (%s); %s%s", bytes >> 20,
               oriel_mpi_window_error(),
               limited ? "raise ulimit -l, which limits what the RDMA adapter can pin, or " : "",
               oriel_mpi_window_advice());
}

enum oriel_heap_residence oriel_probe_heap(const struct oriel_call *call, size_t most_bytes) {
    size_t bytes = most_bytes < PROBE_BYTES ? most_bytes : PROBE_BYTES;
    size_t pinned_before = oriel_platform_memory_use().pinned;
    enum oriel_heap_sharing sharing = oriel_wanted_heap_sharing();
    char *base = NULL;
    if (!oriel_mpi_allocate_heap(bytes, sharing, &base)) fail_for_window(call->site, bytes);
    /* On one host, MPI may keep the heap's own window off the network, but not its duplicates. */
    if (sharing == ORIEL_HEAP_UNSHARED && oriel_mpi_capabilities().creates_windows)
        oriel_mpi_duplicate_heap(ORIEL_HEAP_WINDOW + 1);
    bool resident = oriel_platform_is_resident(base, bytes);
    bool pinned = oriel_platform_memory_use().pinned >= pinned_before + bytes;
    oriel_group_sync(call, oriel_world_group());
    oriel_mpi_free_windows();

    /* Neither sign is enough alone. MPI pins buffers of its own as it connects, and a lone PE's
     * window may be memory that malloc has used before. */
    if (resident && pinned) return ORIEL_HEAP_PINNED;
    return resident && spans_real_hosts() ? ORIEL_HEAP_RESIDENT : ORIEL_HEAP_SPARSE;
}
