#include "runtime/start/segment_setup.h"

#include "base/errors.h"
#include "base/segments.h"
#include "base/settings.h"
#include "collectives/host_memory.h"
#include "collectives/select.h"
#include "core/team.h"
#include "mpi-backend/backend.h"
#include "mpi-backend/capabilities.h"
#include "mpi-backend/windows.h"
#include "platform/memory_limits.h"
#include "platform/platform.h"
#include "runtime/start/heap_size.h"
#include "runtime/start/route_choice.h"

#include <stdlib.h>
#include <sys/mman.h>

static struct oriel_segment *const heap = &oriel_segments[ORIEL_HEAP];
static struct oriel_segment *const globals = &oriel_segments[ORIEL_GLOBALS];
static uint32_t *pads; /* by PE: from the start of the window to the aligned heap */

static bool wants_direct(void) { return oriel_settings.direct.value != ORIEL_OFF; }

bool oriel_sharing_is_likely(void) {
    return (oriel_settings.simulate_hosts.value == 1 || oriel_is_scheduled(&oriel_settings)) &&
           !oriel_platform_isolated() && oriel_platform_address_space() == SIZE_MAX;
}

void oriel_fail_for_window(const struct oriel_call *call, const char *purpose) {
    oriel_fail(call->site, "MPI gives no window for %s (%s); %s", purpose, oriel_mpi_window_error(),
               oriel_mpi_window_advice());
}

size_t oriel_heap_window_bytes(void) {
    return oriel_heap_layout.alignment + oriel_relocated.offset + oriel_relocated.size;
}

static void allocate_heap(const struct oriel_call *call) {
    size_t alignment = oriel_heap_layout.alignment, bytes = oriel_heap_window_bytes();
    char *window = NULL;
    if (!oriel_mpi_allocate_heap(bytes, oriel_wanted_heap_sharing(), &window)) {
        size_t pes = (size_t)oriel_job.real_host.size, space = oriel_platform_shared_space();
        if (pes > 1 && space / pes < bytes)
            oriel_fail(call->site,
                       "MPI gives no window for the heap: /dev/shm has filled up, and has only %zu "
                       "MiB free; end the jobs or remove the files that fill it, or enlarge it "
                       "(docker run --shm-size)",
                       space >> 20);
        char purpose[128];
        snprintf(purpose, sizeof purpose, "a heap of %zu bytes, as SHMEM_SYMMETRIC_SIZE sets it",
                 heap->size);
        oriel_fail_for_window(call, purpose);
    }
    uint32_t pad = (uint32_t)(-(uintptr_t)window % alignment);
    heap->base = window + pad;
    if (oriel_relocated.size > 0)
        oriel_platform_copy_unchecked(heap->base + oriel_relocated.offset, oriel_relocated.base,
                                      oriel_relocated.size);
    pads = oriel_allocate((size_t)oriel_job.npes, sizeof *pads);
    oriel_group_gather(call, oriel_world_group(), pads, &pad, sizeof pad);
}

static void set_reach(struct oriel_segment *segment, char *const *by_host_rank) {
    segment->reach = oriel_allocate((size_t)oriel_job.npes, sizeof(char *));
    for (int rank = 0; rank < oriel_job.host_pes; rank++)
        segment->reach[oriel_job.host_members[rank]] = by_host_rank[rank];
    segment->reach[oriel_job.pe] = segment->base;
    segment->mapped_by_all = segment->cpu_atomics = oriel_job.one_host;
}

static void map_heaps(const struct oriel_call *call) {
    char **addresses = oriel_allocate((size_t)oriel_job.host_pes, sizeof(char *));
    bool mapped = true;
    for (int rank = 0; mapped && rank < oriel_job.host_pes; rank++) {
        if (rank == oriel_job.host_rank) continue;
        int pe = oriel_job.host_members[rank];
        char *window = oriel_mpi_heap_address(pe);
        mapped = window;
        if (mapped) addresses[rank] = window + pads[pe];
    }
    if (oriel_group_all(call, oriel_host_group(), mapped)) set_reach(heap, addresses);
    free((void *)addresses);
}

/* A host-mate that runs another executable has other globals, and stays unmapped. */
static void map_globals(const struct oriel_call *call) {
    size_t pes = (size_t)oriel_job.host_pes;
    char **addresses = oriel_allocate(pes, sizeof(char *));
    bool *wanted = oriel_allocate(pes, sizeof *wanted);
    for (int rank = 0; rank < oriel_job.host_pes; rank++)
        wanted[rank] =
            rank != oriel_job.host_rank && oriel_runs_same_executable(oriel_job.host_members[rank]);
    struct oriel_share own;
    if (pes == 1 || oriel_host_map_shares(call, oriel_host_group(),
                                          oriel_platform_share_data(&own) ? &own : NULL, wanted,
                                          globals->size, addresses))
        set_reach(globals, addresses);
    free((void *)addresses);
    free(wanted);
}

static void describe_executable(void) {
    struct oriel_image image = oriel_platform_image();
    struct oriel_range inner = image.constants_in_data;
    size_t start = inner.size ? (size_t)(inner.base - image.data.base) : image.data.size;
    *globals = (struct oriel_segment){.base = image.data.base,
                                      .size = image.data.size,
                                      .constants_start = start,
                                      .constants_end = start + inner.size};
    oriel_segments[ORIEL_CONSTANTS] = (struct oriel_segment){.base = image.constants.base,
                                                             .size = image.constants.size,
                                                             .mapped_by_all = true,
                                                             .cpu_atomics = true};
    oriel_relocated = (struct oriel_relocated){image.relocated.base, image.relocated.size, 0};
}

void oriel_segments_start(const struct oriel_call *call) {
    describe_executable();
    oriel_heap_layout = oriel_choose_heap_layout(call);
    size_t size = oriel_heap_layout.size;
    *heap = (struct oriel_segment){.size = size, .constants_start = size, .constants_end = size};
    oriel_relocated.offset = oriel_heap_trailer_offset() + ORIEL_HEAP_TRAILER_BYTES +
                             (uintptr_t)oriel_relocated.base % 64;
    allocate_heap(call);
    if (wants_direct()) map_heaps(call);
    bool lone = !oriel_mpi_capabilities().creates_windows;
    if (heap->reach || lone) map_globals(call);

    if (!heap->mapped_by_all && !oriel_mpi_open_heap(pads)) oriel_fail_for_window(call, "the heap");
}

void oriel_segments_stop(void) {
    oriel_mpi_free_windows();
    for (int pe = 0; globals->reach && pe < oriel_job.npes; pe++)
        if (pe != oriel_job.pe && globals->reach[pe]) munmap(globals->reach[pe], globals->size);
    free((void *)heap->reach);
    free((void *)globals->reach);
    free(pads);
    memset(oriel_segments, 0, sizeof oriel_segments);
}
