#include "check/races/local.h"

#include "check/objects.h"
#include "check/races/buffers.h"
#include "check/races/explain.h"
#include "check/races/modules.h"
#include "check/races/order.h"

static bool within(const void *address, const char *base, size_t size, size_t *offset) {
    *offset = (uintptr_t)address - (uintptr_t)base;
    return *offset < size;
}

/* Finds whose symmetric memory the address is in: this PE's, or a mate's by way of shmem_ptr. */
static bool locate(const void *address, int *pe, struct oriel_place *place) {
    for (place->segment = ORIEL_HEAP; place->segment <= ORIEL_GLOBALS; place->segment++) {
        const struct oriel_segment *segment = &oriel_segments[place->segment];
        *pe = oriel_job.pe;
        if (within(address, segment->base, segment->size, &place->offset)) return true;
        if (!oriel_modules.cover_mates || !segment->reach) continue;
        for (*pe = 0; *pe < oriel_job.npes; ++*pe)
            if (segment->reach[*pe] &&
                within(address, segment->reach[*pe], segment->size, &place->offset))
                return true;
    }
    return false;
}

static size_t extent(const struct oriel_shadow_access *access) {
    return (access->blocks - 1) * access->stride + access->block_bytes;
}

void oriel_local_check(struct oriel_shadow_access access, const void *address) {
    if (!access.blocks || !access.block_bytes) return;
    if (!locate(address, &access.pe, &access.place)) {
        for (size_t i = 0; i < access.blocks; i++)
            oriel_buffers_check(&access, (const char *)address + i * access.stride,
                                access.block_bytes);
    } else if (extent(&access) <= oriel_segments[access.place.segment].size - access.place.offset) {
        oriel_shadow_check(&access);
    }
}

bool oriel_local_matters(const void *address, size_t bytes, enum oriel_access_kind kind) {
    int pe;
    struct oriel_place place;
    return locate(address, &pe, &place) || oriel_buffers_in_use(address, bytes, kind);
}

static void record_access(struct oriel_memory_access *access, struct oriel_site site) {
    enum oriel_access_kind kind = access->writes ? ORIEL_ACCESS_WRITE : ORIEL_ACCESS_READ;
    struct oriel_operation operation = {.site = site, .target = oriel_job.pe, .complete = true};
    struct oriel_place place;
    bool symmetric = locate(access->address, &operation.target, &place);
    if (!symmetric && !oriel_buffers_in_use(access->address, access->bytes, kind)) return;
    if (symmetric && place.segment == ORIEL_HEAP)
        oriel_objects_check(site, "the access", place, access->bytes);
    /* C11 atomics on memory that another PE can reach may be a barrier or a lock of their own. */
    if (symmetric && access->atomic && oriel_history->pointers_taken) {
        oriel_history->unseen |= ORIEL_UNSEEN_SYNC;
        return;
    }
    /* A store through shmem_ptr may be a flag, which the default context's fences order. */
    if (symmetric && operation.target != oriel_job.pe && access->writes) {
        operation.context = &oriel_default_context;
        operation.obeys_fence = true;
    }
    struct oriel_shadow_access checked = {.record = oriel_order_issue(&operation),
                                          .kind = kind,
                                          .at_target = operation.obeys_fence,
                                          .by_owner = operation.target == oriel_job.pe,
                                          .block_bytes = access->bytes,
                                          .blocks = 1};
    const oriel_cell *cells = symmetric ? oriel_cells(operation.target, place) : NULL;
    size_t cell_count = access->bytes == 2 * sizeof *cells ? 2 : 1;
    if (cells) memcpy(access->before, cells, cell_count * sizeof *cells);
    oriel_local_check(checked, access->address);
    if (cells) memcpy(access->after, cells, cell_count * sizeof *cells);
    access->salt = cells ? oriel_modules.salt : 0;
}

void oriel_local_check_instrumented(struct oriel_memory_access *access) {
    /* A signal handler may have interrupted the checker. */
    if (!oriel_modules.enabled || oriel_history_locked_here()) return;
    const char *routine = access->writes ? oriel_store_name : oriel_load_name;
    oriel_history_lock();
    record_access(access,
                  (struct oriel_site){access->routine ? access->routine : routine, access->caller});
    oriel_history_unlock();
}

oriel_cell *oriel_local_cells(const void *address) {
    int pe;
    struct oriel_place place;
    return oriel_modules.enabled && locate(address, &pe, &place) ? oriel_cells(pe, place) : NULL;
}
