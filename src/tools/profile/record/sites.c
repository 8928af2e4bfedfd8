#include "tools/profile/record/sites.h"

#include "base/hash.h"
#include "tools/profile/profile.h"

#include <string.h>

/* Beyond MAX_SITES, new sites share one without a line for each routine and region. */
enum { MAX_SITES = 8192, CALLS_TO_TIME = 256 };

static const void *const no_address;

static inline bool same_key(const struct site_key *a, const struct site_key *b) {
    return a->frames[0] == b->frames[0] && a->frames[1] == b->frames[1] &&
           a->frames[2] == b->frames[2] && a->routine == b->routine && a->region == b->region;
}

static struct site **link_to(struct sites *sites, const struct site_key *key) {
    uint64_t mixed = (uint64_t)key->routine * MAX_REGIONS + (uint64_t)key->region;
    for (int i = 0; i < SITE_FRAMES; i++) mixed = mixed * 31 + (uintptr_t)key->frames[i];
    struct site **link = &sites->buckets[oriel_hash_word(mixed, SITE_BUCKET_BITS)];
    while (*link && !same_key(&(*link)->key, key)) link = &(*link)->next_in_bucket;
    return link;
}

struct site *site_with_key(struct sites *sites, const struct site_key *key) {
    struct site_key lineless = {.routine = key->routine, .region = key->region};
    struct site **link = link_to(sites, key);
    if (!*link && sites->count >= MAX_SITES) link = link_to(sites, key = &lineless);
    if (*link) return *link;
    struct site *site = *link = oriel_allocate(1, sizeof *site);
    *site = (struct site){*key, CALLS_TO_TIME, .next = sites->first};
    sites->first = site;
    sites->count++;
    return site;
}

__attribute__((no_sanitize("address", "thread"))) static inline struct site_key
key_of(const struct known_stack *stack, enum routine routine) {
    return (struct site_key){{stack->caller, *stack->homes[0], *stack->homes[1]},
                             routine,
                             atomic_load_explicit(&current_region, memory_order_relaxed)};
}

static struct site *unwind_to_site(struct sites *sites, struct known_stack *stack,
                                   enum routine routine) {
    if (routines[routine].role != ROLE_SET_UP) regions_end_start_up();
    oriel_stack_homes(stack->caller, stack->homes, SITE_FRAMES - 1);
    for (int i = 0; i < SITE_FRAMES - 1; i++)
        if (!stack->homes[i]) stack->homes[i] = &no_address;
    struct site_key key = key_of(stack, routine);
    return stack->last_site = site_with_key(sites, &key);
}

/* The outer return addresses may have moved on the stack, as they do with an array of variable
 * length. So the stack is unwound again before a new site is made. */
__attribute__((noinline)) static struct site *
other_site(struct sites *sites, struct known_stack *stack, enum routine routine) {
    struct site_key key = key_of(stack, routine);
    struct site *site =
        sites->count < MAX_SITES ? *link_to(sites, &key) : site_with_key(sites, &key);
    return site ? stack->last_site = site : unwind_to_site(sites, stack, routine);
}

struct site *site_of_call(struct sites *sites, enum routine routine, const void *caller,
                          const void *stack_pointer) {
    uint64_t mixed = (uintptr_t)caller ^ (uintptr_t)stack_pointer << 16;
    struct known_stack *ways = &sites->stacks[oriel_hash_word(mixed, KNOWN_STACK_BITS)],
                       *stack = ways;
    for (; stack < ways + KNOWN_STACK_WAYS && stack->stack_pointer; stack++) {
        if (stack->caller != caller || stack->stack_pointer != stack_pointer) continue;
        struct site_key key = key_of(stack, routine);
        return same_key(&stack->last_site->key, &key) ? stack->last_site
                                                      : other_site(sites, stack, routine);
    }
    if (stack == ways + KNOWN_STACK_WAYS) stack = ways + sites->evictions++ % KNOWN_STACK_WAYS;
    *stack = (struct known_stack){.caller = caller, .stack_pointer = stack_pointer};
    return unwind_to_site(sites, stack, routine);
}

static size_t module_index(struct pe_profile *profile, const char *path) {
    size_t at = 0, bytes = strlen(path) + 1;
    for (; at < profile->head.module_bytes; at += strlen(profile->modules + at) + 1)
        if (!strcmp(profile->modules + at, path)) return at;
    profile->modules = resized(profile->modules, profile->head.module_bytes += bytes);
    memcpy(profile->modules + at, path, bytes);
    return at;
}

/* A word's address differs from PE to PE, but its place does not. */
static struct vote symmetric_vote(struct vote vote) {
    struct oriel_place place;
    if (!vote.lead || !oriel_runtime.locate((const void *)vote.word, 1, ORIEL_READ, &place))
        return (struct vote){0};
    return (struct vote){place.offset * 4 + place.segment, vote.pe, vote.lead};
}

static struct site_record record_of(const struct site *site, struct pe_profile *profile,
                                    const struct time_scale *scale) {
    struct site_record record = {site->key.routine, site->key.region, .counts = site->counts};
    for (int i = 0; i < SITE_FRAMES; i++) {
        struct oriel_code code = oriel_inspect_code(site->key.frames[i]);
        record.frames[i].module = module_index(profile, code.module);
        record.frames[i].offset = code.offset;
    }
    struct site_counts *counts = &record.counts;
    for (int cell = 0; cell < ROUTE_CELLS; cell++)
        counts->routes[cell].time = scaled(scale, counts->routes[cell].time);
    counts->longest = scaled(scale, counts->longest);
    counts->repeat_time = scaled(scale, counts->repeat_time);
    counts->hottest = symmetric_vote(counts->hottest);
    return record;
}

void sites_export(const struct sites *sites, struct pe_profile *profile,
                  const struct time_scale *scale) {
    const struct site *first = sites->first;
    size_t room = profile->head.sites + 1;
    for (const struct site *site = first; site; site = site->next) room++;
    profile->sites = resized(profile->sites, room * sizeof *profile->sites);
    for (const struct site *site = first; site; site = site->next) {
        struct site_record record = record_of(site, profile, scale);
        struct tally total = site_total(&record.counts);
        /* At a global exit, a call may never end, and other threads go on. */
        if (!total.calls || record.region >= profile->head.region_count) continue;
        profile->sites[profile->head.sites++] = record;
        struct routine_count *count = &profile->head.counts.routines[record.routine];
        count->calls += total.calls;
        count->bytes += total.bytes;
        count->time += total.time;
        if (record.counts.longest > count->longest) count->longest = record.counts.longest;
    }
}
