#include "tools/profile/record/sites.h"

#include "base/hash.h"
#include "tools/profile/profile.h"

#include <string.h>

/* Beyond MAX_SITES, new sites share one without a line for each routine and region. */
enum { MAX_SITES = 8192, CALLS_TO_TIME = 256 };

static bool same_key(const struct site_key *a, const struct site_key *b) {
    return a->routine == b->routine && a->region == b->region &&
           !memcmp(a->frames, b->frames, sizeof a->frames);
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

static inline struct known_frame **link_to_frame(struct sites *sites, const void *inner,
                                                 const void *address) {
    uint64_t mixed = (uintptr_t)address ^ (uintptr_t)inner << 16;
    struct known_frame **link = &sites->frame_buckets[oriel_hash_word(mixed, FRAME_BUCKET_BITS)];
    while (*link && ((*link)->address != address || (*link)->inner != inner))
        link = &(*link)->next_in_bucket;
    return link;
}

static struct known_frame *learn_frame(struct sites *sites, const void *inner,
                                       const void *address) {
    struct known_frame **link = link_to_frame(sites, inner, address);
    if (!*link) {
        *link = &sites->frames[sites->frame_count++];
        **link = (struct known_frame){.inner = inner, .address = address};
    }
    return *link;
}

static bool has_frame(const struct site_key *key, const void *address) {
    for (int i = 0; i < SITE_FRAMES; i++)
        if (key->frames[i] == address) return true;
    return false;
}

static struct site *site_now(struct sites *sites, struct site_key key, enum routine routine) {
    if (routines[routine].role != ROLE_SET_UP) regions_end_start_up();
    key.routine = routine;
    key.region = atomic_load_explicit(&current_region, memory_order_relaxed);
    return site_with_key(sites, &key);
}

/* A path ends where it would repeat a call, or a recursion would make a site for each branch. */
__attribute__((noinline, no_sanitize("address", "thread"))) static struct site *
learn_path(struct sites *sites, enum routine routine, const void *caller,
           const void *stack_pointer) {
    if (sites->frame_count + SITE_FRAMES > KNOWN_FRAMES) {
        memset(sites->frame_buckets, 0, sizeof sites->frame_buckets);
        sites->frame_count = 0;
    }
    const void *const *homes[SITE_FRAMES - 1];
    size_t count = oriel_stack_homes(caller, homes, SITE_FRAMES - 1);
    struct site_key key = {.frames = {caller}};
    struct known_frame *frame = learn_frame(sites, stack_pointer, caller);
    for (size_t i = 0; i < count; i++) {
        frame->outer_home = homes[i];
        frame = frame->last_outer = learn_frame(sites, frame, *homes[i]);
        if (has_frame(&key, frame->address)) break;
        key.frames[i + 1] = frame->address;
    }
    frame->outer_home = NULL;
    return frame->last_site = site_now(sites, key, routine);
}

__attribute__((noinline)) static struct site *
other_site_of_path(struct sites *sites, struct known_frame *outermost, enum routine routine) {
    return outermost->last_site = site_now(sites, outermost->last_site->key, routine);
}

/* A return address may have moved on the stack, as it does with an array of variable length. What
 * lies in its old place then fits no known frame, and the path is learned again. */
__attribute__((no_sanitize("address", "thread"))) struct site *
site_of_call(struct sites *sites, enum routine routine, const void *caller,
             const void *stack_pointer) {
    struct known_frame *frame = *link_to_frame(sites, stack_pointer, caller);
    if (!frame) return learn_path(sites, routine, caller, stack_pointer);
    for (; frame->outer_home; frame = frame->last_outer) {
        if (frame->last_outer->address == *frame->outer_home) continue;
        struct known_frame *outer = *link_to_frame(sites, frame, *frame->outer_home);
        if (!outer) return learn_path(sites, routine, caller, stack_pointer);
        frame->last_outer = outer;
    }
    const struct site_key *key = &frame->last_site->key;
    bool same = key->routine == routine &&
                key->region == atomic_load_explicit(&current_region, memory_order_relaxed);
    return same ? frame->last_site : other_site_of_path(sites, frame, routine);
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
    for (int i = 0; i < SITE_FRAMES && site->key.frames[i]; i++, record.depth++) {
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
