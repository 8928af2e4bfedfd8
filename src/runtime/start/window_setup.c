#include "runtime/start/window_setup.h"

#include "base/errors.h"
#include "base/segments.h"
#include "base/settings.h"
#include "collectives/select.h"
#include "core/team.h"
#include "mpi-backend/capabilities.h"
#include "mpi-backend/windows.h"
#include "runtime/start/heap_limits.h"
#include "runtime/start/heap_size.h"
#include "runtime/start/segment_setup.h"

/* A window that cannot be pinned may crash MPI, so the pool stops short of ulimit -l. */
static bool has_room_for_duplicate(const struct oriel_call *call, int window) {
    bool mine = oriel_heap_layout.residence != ORIEL_HEAP_PINNED ||
                oriel_can_pin_heap_again(oriel_heap_window_bytes());
    if (oriel_group_all(call, oriel_world_group(), mine)) return true;
    if (oriel_settings.ctx_windows.given && oriel_job.pe == 0)
        oriel_warn(call->site,
                   "ORIEL_CTX_WINDOWS is %d, but ulimit -l has room for only %d more windows over "
                   "the heap, so contexts will share them; raise ulimit -l on every host",
                   (int)oriel_settings.ctx_windows.value, window - 1);
    return false;
}

static uint64_t wanted_duplicates(bool routes_use_windows) {
    if (oriel_settings.ctx_windows.given) return oriel_settings.ctx_windows.value;
    if (!routes_use_windows) return 0;
    int share = 2 * oriel_job.cores;
    return share < 4 ? 4 : share > 32 ? 32 : (uint64_t)share;
}

static int make_pool(const struct oriel_call *call, uint64_t wanted) {
    oriel_group_agree(call, oriel_world_group(), ORIEL_OP_MIN, &wanted, 1);
    int windows = 1;
    while ((uint64_t)windows <= wanted && has_room_for_duplicate(call, windows) &&
           oriel_group_all(call, oriel_world_group(), oriel_mpi_duplicate_heap(windows)))
        windows++;
    return windows;
}

int oriel_windows_start(const struct oriel_call *call, bool routes_use_windows) {
    const struct oriel_segment *globals = &oriel_segments[ORIEL_GLOBALS];
    if (routes_use_windows && !globals->mapped_by_all &&
        !oriel_mpi_expose_globals(globals->base, globals->size))
        oriel_fail_for_window(call, "the global variables");
    if (oriel_segments[ORIEL_HEAP].mapped_by_all || !oriel_mpi_capabilities().creates_windows)
        return 1;
    return make_pool(call, wanted_duplicates(routes_use_windows));
}
