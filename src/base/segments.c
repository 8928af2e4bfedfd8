#include "base/segments.h"

#include "base/errors.h"
#include "base/hooks.h"

struct oriel_segment oriel_segments[3];
struct oriel_relocated oriel_relocated;
struct oriel_heap_layout oriel_heap_layout;
struct oriel_pe_set oriel_same_executable;

static bool within(const char *base, size_t size, const void *address, size_t bytes,
                   size_t *offset) {
    *offset = (uintptr_t)address - (uintptr_t)base;
    return *offset < size && bytes <= size - *offset;
}

static bool in_segment(enum oriel_segment_id id, const void *address, size_t bytes,
                       struct oriel_place *place) {
    place->segment = id;
    return within(oriel_segments[id].base, oriel_segments[id].size, address, bytes, &place->offset);
}

bool oriel_locate(const void *address, size_t bytes, enum oriel_access access,
                  struct oriel_place *place) {
    const struct oriel_segment *globals = &oriel_segments[ORIEL_GLOBALS];
    if (in_segment(ORIEL_HEAP, address, bytes, place)) return true;
    if (in_segment(ORIEL_GLOBALS, address, bytes, place))
        return access == ORIEL_READ || place->offset >= globals->constants_end ||
               place->offset + bytes <= globals->constants_start;
    if (access == ORIEL_WRITE) return false;
    size_t offset;
    if (!within(oriel_relocated.base, oriel_relocated.size, address, bytes, &offset))
        return in_segment(ORIEL_CONSTANTS, address, bytes, place);
    *place = (struct oriel_place){ORIEL_HEAP, oriel_relocated.offset + offset};
    return true;
}

struct oriel_place oriel_locate_or_fail(struct oriel_site site, const char *argument,
                                        const void *address, size_t bytes, enum oriel_access access,
                                        const void *local) {
    struct oriel_place place = {ORIEL_HEAP, 0};
    if (bytes == 0 || oriel_locate(address, bytes, access, &place)) return place;
    if (!address)
        oriel_fail(site, "%s is NULL, but the call needs %zu bytes there", argument, bytes);
    if (oriel_locate(address, 1, access, &place)) {
        oriel_hooks_notify(
            (struct oriel_event){ORIEL_EVENT_OVERRUN, site, .range = {argument, place, bytes}});
        oriel_fail(site,
                   "%s (%p) is not symmetric for all of its %zu bytes, which run past the end of "
                   "the %s; check the count and the strides",
                   argument, address, bytes,
                   place.segment == ORIEL_HEAP ? "symmetric heap" : "global variables");
    }
    if (oriel_locate(address, 1, ORIEL_READ, &place))
        oriel_fail(site, "%s (%p) is a constant, which cannot be written", argument, address);
    oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_NOT_SYMMETRIC, site,
                                            .bad_address = {argument, address, local}});
    oriel_fail(site,
               "%s (%p) is not symmetric; use memory from shmem_malloc, or a global or static "
               "variable of the executable",
               argument, address);
}

void oriel_require_on_pe(struct oriel_site site, const char *argument, struct oriel_place place,
                         int pe) {
    bool is_empty = place.segment == ORIEL_HEAP && place.offset == 0;
    if (is_empty || oriel_in_heap(place) || oriel_runs_same_executable(pe)) return;
    oriel_fail(site,
               "%s is a global or static variable, but PE %d runs a different executable; use "
               "memory from shmem_malloc, which all executables share",
               argument, pe);
}
