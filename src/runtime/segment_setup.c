#include "runtime/segment_setup.h"

#include "base/errors.h"
#include "base/segments.h"
#include "base/settings.h"
#include "collectives/select.h"
#include "core/allocator.h"
#include "core/team.h"
#include "mpi-backend/windows.h"
#include "mpi-backend/workarounds.h"
#include "platform/platform.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { MIB = 1 << 20, MPI_BYTES_A_PE = 5 * MIB, TIGHT_BYTES_A_PE = 16 * MIB };

static struct oriel_segment *const heap = &oriel_segments[ORIEL_HEAP];
static struct oriel_segment *const globals = &oriel_segments[ORIEL_GLOBALS];
static uint32_t *pads; /* by PE: from the start of the window to the aligned heap */

static bool wants_direct(void) { return oriel_settings.direct.value != ORIEL_OFF; }

/* MPI backs a host's windows with a file in /dev/shm whether or not there is room, and the first
 * store beyond the room is then a SIGBUS. Some is left for MPI's own buffers. */
static size_t heap_that_fits(size_t space) {
    size_t pes = (size_t)oriel_job.host_pes;
    if (pes == 1 || space == SIZE_MAX) return SIZE_MAX;
    size_t reserve = space / 16 + pes * MPI_BYTES_A_PE;
    size_t most = wants_direct() && oriel_job.one_host ? space / 2 : space / 4 * 3;
    size_t share = (space - (reserve < most ? reserve : most)) / pes;
    /* A heap's padding is never touched, but Open MPI wants room for the whole file. */
    size_t file_share = (space - space / 16) / pes, padding = oriel_heap_alignment(file_share);
    size_t unpadded = file_share > padding ? file_share - padding : 0;
    if (unpadded < share) share = unpadded;
    size_t overhead = oriel_relocated.size + (2 << 16);
    return share > overhead ? (share - overhead) >> 16 << 16 : 0;
}

static size_t choose_heap_size(const struct oriel_call *call) {
    size_t wanted = oriel_round_up(oriel_settings.symmetric_size.value, ORIEL_GRANULE);
    size_t space = oriel_platform_shared_space(), fits = heap_that_fits(space);
    if (fits < wanted && (oriel_settings.symmetric_size.given || fits == 0) &&
        oriel_job.host_rank == 0)
        oriel_fail(call->site,
                   "SHMEM_SYMMETRIC_SIZE asks for %zu bytes for each of this host's %d PEs, but "
                   "/dev/shm has %zu MiB free, which holds %zuK each; lower SHMEM_SYMMETRIC_SIZE, "
                   "or enlarge /dev/shm (docker run --shm-size)",
                   wanted, oriel_job.host_pes, space / MIB, fits >> 10);
    /* What was asked for is never shrunk: the host's first PE speaks for it. */
    uint64_t size = fits < wanted && !oriel_settings.symmetric_size.given ? fits : wanted;
    oriel_group_agree(call, oriel_world_group(), ORIEL_OP_MIN, &size, 1);
    return size;
}

static _Noreturn void fail_for_window(const struct oriel_call *call, const char *purpose) {
    oriel_fail(call->site, "MPI gives no window for %s (%s); %s", purpose, oriel_mpi_window_error(),
               oriel_workarounds_window_cure());
}

static void allocate_heap(const struct oriel_call *call) {
    size_t alignment = oriel_heap_alignment(heap->size), space = oriel_platform_shared_space();
    size_t bytes = alignment + oriel_relocated.offset + oriel_relocated.size;
    char *window = NULL;
    bool last = oriel_job.host_rank == oriel_job.host_pes - 1;
    bool shared = wants_direct() && oriel_job.one_host;
    if (!(shared && oriel_mpi_allocate_heap(bytes, true, last, &window)) &&
        !oriel_mpi_allocate_heap(bytes, false, last, &window)) {
        char purpose[128];
        snprintf(purpose, sizeof purpose, "a heap of %zu bytes, as SHMEM_SYMMETRIC_SIZE sets it",
                 heap->size);
        fail_for_window(call, purpose);
    }
    uint32_t pad = (uint32_t)(-(uintptr_t)window % alignment);
    heap->base = window + pad;
    /* Later windows make UCX take more of /dev/shm, so a heap that only just fits claims its pages
     * first: a shortage is then an error of UCX's, and no SIGBUS. */
    size_t pes = (size_t)oriel_job.host_pes;
    if (pes > 1 && space / pes < heap->size + TIGHT_BYTES_A_PE) memset(heap->base, 0, heap->size);
    if (oriel_relocated.size > 0)
        oriel_platform_copy_unchecked(heap->base + oriel_relocated.offset, oriel_relocated.base,
                                      oriel_relocated.size);
    pads = oriel_allocate((size_t)oriel_job.npes, sizeof *pads);
    oriel_group_gather(call, oriel_world_group(), pads, &pad, sizeof pad);
}

static void clear_reach(struct oriel_segment *segment) {
    for (int pe = 0; segment == globals && globals->reach && pe < oriel_job.npes; pe++)
        if (pe != oriel_job.pe && globals->reach[pe] && globals->size > 0)
            munmap(globals->reach[pe], globals->size);
    free((void *)segment->reach);
    segment->reach = NULL;
}

/* Keeps the table only if every PE of the host has filled its own. */
static void settle_reach(const struct oriel_call *call, struct oriel_segment *segment) {
    segment->reach[oriel_job.pe] = segment->base;
    bool complete = true;
    for (int rank = 0; rank < oriel_job.host_pes; rank++)
        complete &= segment->reach[oriel_job.host_members[rank]] || segment->size == 0;
    if (!oriel_group_all(call, oriel_host_group(), complete)) clear_reach(segment);
    segment->mapped_by_all = segment->reach && oriel_job.one_host;
    segment->cpu_atomics = segment->mapped_by_all;
}

static void map_heaps(const struct oriel_call *call) {
    heap->reach = oriel_allocate((size_t)oriel_job.npes, sizeof(char *));
    for (int rank = 0; rank < oriel_job.host_pes; rank++) {
        if (rank == oriel_job.host_rank) continue;
        int pe = oriel_job.host_members[rank];
        char *window = oriel_mpi_heap_address(pe);
        if (!window) break;
        heap->reach[pe] = window + pads[pe];
    }
    settle_reach(call, heap);
}

static void map_globals(const struct oriel_call *call) {
    globals->reach = oriel_allocate((size_t)oriel_job.npes, sizeof(char *));
    if (oriel_job.host_pes > 1 && globals->size > 0) {
        struct oriel_share mine, *all = oriel_allocate((size_t)oriel_job.host_pes, sizeof *all);
        if (!oriel_platform_share_data(&mine)) mine = (struct oriel_share){0};
        oriel_group_gather(call, oriel_host_group(), all, &mine, sizeof mine);
        for (int rank = 0; rank < oriel_job.host_pes; rank++)
            if (rank != oriel_job.host_rank && all[rank].process)
                globals->reach[oriel_job.host_members[rank]] =
                    oriel_share_map(&all[rank], globals->size);
        free(all);
    }
    settle_reach(call, globals);
}

static int make_pool(const struct oriel_call *call) {
    int share = 2 * oriel_job.cores;
    uint64_t wanted = oriel_settings.ctx_windows.given ? oriel_settings.ctx_windows.value
                      : share < 4                      ? 4
                      : share > 32                     ? 32
                                                       : (uint64_t)share;
    oriel_group_agree(call, oriel_world_group(), ORIEL_OP_MIN, &wanted, 1);
    int windows = 1;
    while ((uint64_t)windows <= wanted &&
           oriel_group_all(call, oriel_world_group(), oriel_mpi_duplicate_heap(windows)))
        windows++;
    return windows;
}

static void describe_executable(void) {
    struct oriel_image image = {0};
    if (!oriel_programs_differ) image = oriel_platform_image();
    *globals = (struct oriel_segment){.base = image.data.base, .size = image.data.size};
    oriel_segments[ORIEL_CONSTANTS] = (struct oriel_segment){.base = image.constants.base,
                                                             .size = image.constants.size,
                                                             .mapped_by_all = true,
                                                             .cpu_atomics = true};
    oriel_relocated = (struct oriel_relocated){image.relocated.base, image.relocated.size, 0};
}

int oriel_segments_start(const struct oriel_call *call) {
    describe_executable();
    *heap = (struct oriel_segment){.size = choose_heap_size(call)};
    oriel_relocated.offset = oriel_round_up(heap->size, 64) + (uintptr_t)oriel_relocated.base % 64;
    allocate_heap(call);
    if (wants_direct()) map_heaps(call);
    bool lone = oriel_workaround_on(ORIEL_WORKAROUND_LONE_PE);
    if (heap->reach || lone) map_globals(call);

    if (!heap->mapped_by_all && !oriel_mpi_open_heap(pads)) fail_for_window(call, "the heap");
    if (!globals->mapped_by_all && globals->size > 0 &&
        !oriel_mpi_expose_globals(globals->base, globals->size))
        fail_for_window(call, "the global variables");
    return heap->mapped_by_all || lone ? 1 : make_pool(call);
}

void oriel_segments_stop(void) {
    oriel_mpi_free_windows();
    clear_reach(heap);
    clear_reach(globals);
    free(pads);
    memset(oriel_segments, 0, sizeof oriel_segments);
}
