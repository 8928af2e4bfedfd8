/* The symmetric segments, and where other PEs' copies of them lie in this address space. */
#ifndef ORIEL_BASE_SEGMENTS_H
#define ORIEL_BASE_SEGMENTS_H

#include "base/call.h"
#include "base/job.h"
#include "base/pe_set.h"

/* What the heap's untouched pages cost. */
enum oriel_heap_residence {
    ORIEL_HEAP_SPARSE,   /* nothing */
    ORIEL_HEAP_RESIDENT, /* memory, since MPI touches them at start-up */
    ORIEL_HEAP_PINNED,   /* memory and a part of ulimit -l, since an RDMA adapter holds them */
};

struct oriel_heap_layout {
    size_t size;
    size_t alignment; /* of every PE's heap, and so the most that shmem_align can give */
    enum oriel_heap_residence residence; /* on this PE */
    const char *cure;                    /* how the user gets a larger heap */
};

extern struct oriel_heap_layout oriel_heap_layout;

struct oriel_segment {
    char *base;
    size_t size;
    /* Constants may lie between these offsets. If none do, both are `size`. */
    size_t constants_start, constants_end;
    /* The reach table: by PE, where this process maps that PE's copy, or NULL. The table itself is
     * NULL if no copy is mapped, not even this PE's own. */
    char **reach;
    bool mapped_by_all; /* every PE maps every copy, so the segment needs no MPI operation */
    bool cpu_atomics;   /* the owner's host does its atomics with the CPU; otherwise MPI does */
};

/* Indexed by enum oriel_segment_id. */
extern __attribute__((visibility("hidden"))) struct oriel_segment oriel_segments[3];

enum oriel_access { ORIEL_READ, ORIEL_WRITE };

/* Whether all of the range is symmetric, and where. */
bool oriel_locate(const void *address, size_t bytes, enum oriel_access access,
                  struct oriel_place *place);

/* The same, but ends the job with a message about `argument` if the range is NULL or not
 * symmetric. An empty range is never wrong. `local` is the other buffer of a transfer, or NULL. */
struct oriel_place oriel_locate_or_fail(struct oriel_site site, const char *argument,
                                        const void *address, size_t bytes, enum oriel_access access,
                                        const void *local);

/* The same as oriel_locate_or_fail, with the common cases inline. */
static inline struct oriel_place oriel_require_remote(struct oriel_site site, const char *argument,
                                                      const void *address, size_t bytes,
                                                      enum oriel_access access, const void *local) {
    for (enum oriel_segment_id id = ORIEL_HEAP; bytes > 0 && id <= ORIEL_GLOBALS; id++) {
        size_t offset = (uintptr_t)address - (uintptr_t)oriel_segments[id].base;
        size_t limit = oriel_segments[id].constants_start;
        if (offset < limit && bytes <= limit - offset) return (struct oriel_place){id, offset};
    }
    return oriel_locate_or_fail(site, argument, address, bytes, access, local);
}

static inline struct oriel_place oriel_require_symmetric(struct oriel_site site,
                                                         const char *argument, const void *address,
                                                         size_t bytes, enum oriel_access access) {
    return oriel_require_remote(site, argument, address, bytes, access, NULL);
}

/* Where this PE can load and store that PE's copy of a place, or NULL. A tool passes the
 * table of segments that the runtime has given it. */
static inline char *oriel_mapped_in(const struct oriel_segment *segments, struct oriel_place place,
                                    int pe) {
    const struct oriel_segment *segment = &segments[place.segment];
    if (place.segment == ORIEL_CONSTANTS) return segment->base + place.offset;
    return segment->reach && segment->reach[pe] ? segment->reach[pe] + place.offset : NULL;
}

static inline char *oriel_mapped(struct oriel_place place, int pe) {
    return oriel_mapped_in(oriel_segments, place, pe);
}

/* Whether the place is a constant. That includes the relocated constants, whose offsets lie beyond
 * the end of the heap. */
static inline bool oriel_is_constant_in(const struct oriel_segment *segments,
                                        struct oriel_place place) {
    return place.segment == ORIEL_CONSTANTS ||
           (place.segment == ORIEL_HEAP && place.offset >= segments[ORIEL_HEAP].size);
}

static inline bool oriel_is_constant(struct oriel_place place) {
    return oriel_is_constant_in(oriel_segments, place);
}

static inline char *oriel_local_address(struct oriel_place place) {
    return oriel_segments[place.segment].base + place.offset;
}

/* Between the heap and the relocated constants lie a few bytes for the library's own use. */
enum { ORIEL_HEAP_TRAILER_BYTES = 64 };

static inline size_t oriel_heap_trailer_offset(void) {
    return (oriel_segments[ORIEL_HEAP].size + 63) / 64 * 64;
}

/* The executable's relocated constants. Other PEs read them from a copy at `offset` in the heap's
 * window, beyond the heap itself. */
extern struct oriel_relocated {
    const char *base;
    size_t size, offset;
} oriel_relocated;

/* The PEs that run this PE's executable. Towards the others only the heap is symmetric. */
extern __attribute__((visibility("hidden"))) struct oriel_pe_set oriel_same_executable;

static inline bool oriel_executables_differ(void) {
    return oriel_same_executable.size < oriel_job.npes;
}

static inline bool oriel_runs_same_executable(int pe) {
    return !oriel_executables_differ() || oriel_pe_set_rank(&oriel_same_executable, pe) >= 0;
}

static inline bool oriel_in_heap(struct oriel_place place) {
    return place.segment == ORIEL_HEAP && !oriel_is_constant(place);
}

/* Ends the job unless that PE has a copy of `place`, which `argument` points to. */
void oriel_require_on_pe(struct oriel_site site, const char *argument, struct oriel_place place,
                         int pe);

#endif
