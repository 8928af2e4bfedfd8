/* One thread's call sites. A site is a routine, a region and the path of calls that leads there.
 * Unwinding the stack takes microseconds, so it is done once for each path and stack pointer, to
 * learn where the outer return addresses lie. From then on a call finds its site with a few loads
 * for each frame. */
#ifndef ORIEL_TOOLS_PROFILE_RECORD_SITES_H
#define ORIEL_TOOLS_PROFILE_RECORD_SITES_H

#include "tools/profile/record/regions.h"

struct site_key {
    const void *frames[SITE_FRAMES]; /* return addresses, innermost first, or NULL */
    enum routine routine;
    int region;
};

struct site {
    struct site_key key;
    uint32_t calls_to_time; /* before sampling may begin */
    struct site_counts counts;
    struct site *next_in_bucket, *next;
};

/* The known paths form trees, with the innermost frames at the roots. */
struct known_frame {
    const void *inner;   /* the frame that this one called; for a root, the stack pointer */
    const void *address; /* the return address */
    const void *const *outer_home; /* where the next return address lies; NULL if the path ends */
    struct known_frame *last_outer, *next_in_bucket;
    struct site *last_site; /* where the path ends */
};

enum { SITE_BUCKET_BITS = 10, FRAME_BUCKET_BITS = 13, KNOWN_FRAMES = 1 << 16 };

struct sites {
    struct site *_Atomic first;
    size_t count, frame_count;
    struct site *buckets[1 << SITE_BUCKET_BITS];
    struct known_frame *frame_buckets[1 << FRAME_BUCKET_BITS];
    struct known_frame frames[KNOWN_FRAMES];
};

struct site *site_with_key(struct sites *sites, const struct site_key *key);

/* `stack_pointer` is any address at a fixed place in the wrapper's frame. */
struct site *site_of_call(struct sites *sites, enum routine routine, const void *caller,
                          const void *stack_pointer);

/* Appends them to the profile's sites, and adds them to its routines. */
void sites_export(const struct sites *sites, struct pe_profile *profile,
                  const struct time_scale *scale);

#endif
