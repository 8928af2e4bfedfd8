#include "core/heap.h"

#include "api/arguments.h"
#include "api/collectives.h"
#include "api/management.h"
#include "base/hooks.h"
#include "base/settings.h"
#include "direct/access.h"

ORIEL_INLINE void *submit(struct oriel_site site, struct oriel_heap_call c) {
    oriel_require_running(site);
    c.call = (struct oriel_call){ORIEL_CALL_HEAP, .site = site, .perform = oriel_heap_perform};
    oriel_submit(&c.call);
    return c.result;
}

void *oriel_malloc(struct oriel_site site, size_t size, long hints) {
    return submit(site, (struct oriel_heap_call){.op = ORIEL_MALLOC, .size = size, .hints = hints});
}

void *oriel_calloc(struct oriel_site site, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) bytes = SIZE_MAX;
    return submit(site, (struct oriel_heap_call){.op = ORIEL_CALLOC, .size = bytes});
}

void *oriel_align(struct oriel_site site, size_t alignment, size_t size) {
    if (size > 0 && (alignment == 0 || alignment & (alignment - 1))) {
        oriel_require_running(site);
        oriel_warn(site,
                   "alignment is %zu, which is no power of two, so the result is NULL; it comes "
                   "before the size",
                   alignment);
        /* Like any failed allocation, it is still a barrier. */
        oriel_synchronize(site, ORIEL_BARRIER, oriel_team_members(site, SHMEM_TEAM_WORLD));
        return NULL;
    }
    return submit(
        site, (struct oriel_heap_call){.op = ORIEL_ALIGN, .size = size, .alignment = alignment});
}

void *oriel_realloc(struct oriel_site site, void *block, size_t size) {
    return submit(site,
                  (struct oriel_heap_call){.op = ORIEL_REALLOC, .block = block, .size = size});
}

void oriel_free(struct oriel_site site, void *block) {
    if (oriel_settings.padded_free.value && oriel_job.phase == ORIEL_RUNNING)
        block = oriel_heap_before_padding(block);
    submit(site, (struct oriel_heap_call){.op = ORIEL_FREE, .block = block});
}
