/* One thread's call sites. Unwinding the stack takes microseconds, so it is done once for each
 * return address and stack pointer, to learn where the outer return addresses lie. From then on a
 * call finds its site with a few loads. */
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

struct known_stack {
    const void *caller, *stack_pointer;
    const void *const *homes[SITE_FRAMES - 1];
    struct site *last_site;
};

enum { SITE_BUCKET_BITS = 10, KNOWN_STACK_BITS = 10, KNOWN_STACK_WAYS = 4 };

struct sites {
    struct site *_Atomic first;
    size_t count, evictions;
    struct site *buckets[1 << SITE_BUCKET_BITS];
    struct known_stack stacks[(1 << KNOWN_STACK_BITS) + KNOWN_STACK_WAYS];
};

struct site *site_with_key(struct sites *sites, const struct site_key *key);

/* `stack_pointer` is any address at a fixed place in the wrapper's frame. */
struct site *site_of_call(struct sites *sites, enum routine routine, const void *caller,
                          const void *stack_pointer);

/* Appends them to the profile's sites, and adds them to its routines. */
void sites_export(const struct sites *sites, struct pe_profile *profile,
                  const struct time_scale *scale);

#endif
