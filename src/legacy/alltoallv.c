/* Cray's shmemx_alltoallv. Each PE gets its blocks between two syncs. The steps are standard
 * routines, so the checker and the profiler see them as if the program had called them. */
#include "base/forwarding.h"
#include "runtime/companions.h"

#include <pshmemx.h>
#include <stdlib.h>

/* The routines to call: the plain ones, or their profiling twins. */
struct routines {
    void (*sync)(int start, int log_stride, int size, long *sync);
    void (*get_nbi)(void *dest, const void *source, size_t bytes, int pe);
    void (*quiet)(void);
};

struct exchange {
    struct oriel_site site;
    char *dest;
    const size_t *dest_offsets;
    size_t *dest_sizes;
    const char *source;
    const size_t *source_offsets, *source_sizes;
    int start, log_stride, size;
    long *sync;
};

/* Where a member has this PE's data. */
struct block {
    size_t offset, bytes;
};

static const struct oriel_core *core(void) {
    return shmemx_oriel_services(ORIEL_INTERFACE_VERSION);
}

static void synchronize(const struct routines *call, const struct exchange *x) {
    oriel_forward_begin(x->site.caller);
    call->sync(x->start, x->log_stride, x->size, x->sync);
    oriel_forward_end();
}

static void get(const struct routines *call, const struct exchange *x, void *dest,
                const void *source, size_t bytes, int rank) {
    oriel_forward_begin(x->site.caller);
    call->get_nbi(dest, source, bytes, x->start + (rank ? rank << x->log_stride : 0));
    oriel_forward_end();
}

static void quiet(const struct routines *call, const struct exchange *x) {
    oriel_forward_begin(x->site.caller);
    call->quiet();
    oriel_forward_end();
}

static void check_arrays(const struct exchange *x) {
    size_t bytes = (size_t)x->size * sizeof(size_t);
    core()->require_symmetric(x->site, "dest_offsets", x->dest_offsets, bytes, ORIEL_READ);
    core()->require_symmetric(x->site, "dest_sizes", x->dest_sizes, bytes, ORIEL_WRITE);
    core()->require_symmetric(x->site, "source_offsets", x->source_offsets, bytes, ORIEL_READ);
    core()->require_symmetric(x->site, "source_sizes", x->source_sizes, bytes, ORIEL_READ);
}

static void exchange(const struct routines *call, const struct exchange *x) {
    shmemx_oriel_not_portable(x->site.routine, x->site.caller, "use puts or gets");
    synchronize(call, x); /* which checks the active set */
    check_arrays(x);
    int me = x->size > 1 ? (core()->job->pe - x->start) >> x->log_stride : 0;
    struct block *blocks = core()->allocate((size_t)x->size, sizeof *blocks);

    /* Each PE starts with another member, so that they do not all ask the same one at once. */
    for (int step = 0; step < x->size; step++) {
        int rank = (me + step) % x->size;
        get(call, x, &blocks[rank].offset, &x->source_offsets[me], sizeof(size_t), rank);
        get(call, x, &blocks[rank].bytes, &x->source_sizes[me], sizeof(size_t), rank);
    }
    quiet(call, x);
    for (int step = 0; step < x->size; step++) {
        int rank = (me + step) % x->size;
        struct block block = blocks[rank];
        if (!block.bytes) continue;
        char *dest = x->dest + x->dest_offsets[rank];
        core()->require_symmetric(x->site, "dest", dest, block.bytes, ORIEL_WRITE);
        core()->require_symmetric(x->site, "source", x->source + block.offset, block.bytes,
                                  ORIEL_READ);
        get(call, x, dest, x->source + block.offset, block.bytes, rank);
    }
    quiet(call, x);
    synchronize(call, x);

    /* Only now, since the array may be source_sizes itself. */
    for (int rank = 0; rank < x->size; rank++) x->dest_sizes[rank] = blocks[rank].bytes;
    free(blocks);
}

__attribute__((weak)) void shmemx_alltoallv(void *dest, const size_t *dest_offsets,
                                            size_t *dest_sizes, const void *source,
                                            const size_t *source_offsets,
                                            const size_t *source_sizes, int PE_start,
                                            int logPE_stride, int PE_size, long *pSync) {
    struct oriel_site site = {__func__, __builtin_return_address(0)};
    exchange(&(struct routines){shmem_sync, shmem_getmem_nbi, shmem_quiet},
             &(struct exchange){site, dest, dest_offsets, dest_sizes, source, source_offsets,
                                source_sizes, PE_start, logPE_stride, PE_size, pSync});
}

void pshmemx_alltoallv(void *dest, const size_t *dest_offsets, size_t *dest_sizes,
                       const void *source, const size_t *source_offsets, const size_t *source_sizes,
                       int PE_start, int logPE_stride, int PE_size, long *pSync) {
    struct oriel_site site = {__func__, __builtin_return_address(0)};
    exchange(&(struct routines){pshmem_sync, pshmem_getmem_nbi, pshmem_quiet},
             &(struct exchange){site, dest, dest_offsets, dest_sizes, source, source_offsets,
                                source_sizes, PE_start, logPE_stride, PE_size, pSync});
}
