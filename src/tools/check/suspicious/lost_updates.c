#include "tools/check/suspicious/lost_updates.h"

#include "base/clock.h"
#include "tools/check/memory/objects.h"
#include "tools/check/misuse/locks.h"
#include "tools/check/report/report.h"
#include "tools/check/suspicious/source_text.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <ctype.h>
#include <stdlib.h>

enum { RECENT_FETCHES = 2, PAUSED_LINES = 8, PAUSE_MS = 10, PAUSE_STEP_MS = 5, PAUSE_STEPS = 4 };

struct fetch {
    const void *address; /* NULL for none */
    int pe;
    uint64_t value, phase;
    pthread_t thread;
    const void *task;
    struct oriel_site site;
    bool is_poll; /* the fetch before it was of the same word */
};

struct lost_update {
    struct fetch fetch;
    struct oriel_site set;
    uint64_t stored;
};

static atomic_bool has_fetched; /* spares most programs the lock */
static struct oriel_spin_lock lock;
static struct fetch recent[RECENT_FETCHES]; /* the latest first */
/* Several PEs may raise one flag without harm. That is a fault only if the flag is a lock, which
 * shows when a PE that took it gives it back. */
static struct lost_update raised_twice;

static bool is_same_word(const struct fetch *fetch, const struct oriel_atomic *atomic,
                         uint64_t phase) {
    return fetch->address == atomic->target.address && fetch->pe == atomic->target.pe &&
           fetch->phase == phase && fetch->task == atomic->call.task &&
           (fetch->task || pthread_equal(fetch->thread, atomic->call.thread));
}

void oriel_lost_updates_fetched(const struct oriel_atomic *fetch, uint64_t phase) {
    oriel_tool_lock(&lock);
    atomic_store_explicit(&has_fetched, true, memory_order_relaxed);
    bool is_poll = is_same_word(&recent[0], fetch, phase);
    /* A PE that has waited for a flag knows more than what it fetched before that. */
    recent[1] = is_poll ? (struct fetch){0} : recent[0];
    recent[0] = (struct fetch){fetch->target.address,
                               fetch->target.pe,
                               oriel_load_bits(fetch->fetch, oriel_type_size(fetch->type)),
                               phase,
                               fetch->call.thread,
                               fetch->call.task,
                               fetch->call.site,
                               is_poll};
    oriel_spin_unlock(&lock);
}

static uint64_t present_value(const struct oriel_atomic *set) {
    uint64_t value = 0;
    struct oriel_atomic fetch = *set;
    fetch.op = ORIEL_AMO_FETCH;
    fetch.fetch = &value;
    fetch.mode = ORIEL_BLOCKING;
    oriel_runtime.perform(&fetch.call);
    return oriel_load_bits(&value, oriel_type_size(set->type));
}

static bool is_first_at(struct oriel_site site) {
    static const void *_Atomic paused[PAUSED_LINES];
    for (size_t i = 0; i < PAUSED_LINES; i++) {
        const void *known = NULL;
        if (atomic_compare_exchange_strong(&paused[i], &known, site.caller)) return true;
        if (known == site.caller) return false;
    }
    return false;
}

/* The window between the two calls is short, so each line holds it open once. The PEs' pauses
 * differ, so that one goes ahead while the others watch. */
static uint64_t value_before_set(const struct fetch *fetch, const struct oriel_atomic *set) {
    int pause_ms = !fetch->is_poll && is_first_at(set->call.site)
                       ? PAUSE_MS + oriel_runtime.job->pe % PAUSE_STEPS * PAUSE_STEP_MS
                       : 0;
    uint64_t value;
    while ((value = present_value(set)) == fetch->value && pause_ms--) {
        oriel_runtime.progress();
        oriel_sleep_ns(1000000);
    }
    return value;
}

/* A number, or a name in capitals. Without the source, only 1 is taken for one. */
static bool stores_constant(const struct oriel_atomic *set, uint64_t stored) {
    struct oriel_source_call source = oriel_source_call_at(set->call.site);
    const char *value = source.count ? source.arguments[source.count - 2] : NULL;
    bool is_constant = value || stored == 1;
    for (const char *at = value; at && *at && strcmp(value, "true") != 0; at++)
        is_constant &= !islower((unsigned char)*at);
    oriel_source_call_free(&source);
    return is_constant;
}

static void report(const struct lost_update *lost, const struct oriel_target *target,
                   const char *advice) {
    char *name = oriel_object_name(target->place), *line = oriel_line_of(lost->fetch.site.caller);
    oriel_report_suspicious(lost->set, advice,
                            "lost update: PE %d's copy of %s has changed since %s read it at %s, "
                            "and this call overwrites that change",
                            target->pe, name, lost->fetch.site.routine, line);
    free(name);
    free(line);
}

__attribute__((noinline)) static void check_set(const struct fetch *fetch,
                                                const struct oriel_atomic *set, uint64_t stored) {
    static const void *_Atomic raises_flag; /* spares a loop the reading of its source */
    struct oriel_site site = set->call.site;
    if (oriel_locks_held(NULL, 0) || oriel_already_reported_at(ORIEL_FINDING_SUSPICIOUS, site))
        return;
    uint64_t value = value_before_set(fetch, set);
    if (value == fetch->value) return;
    struct lost_update lost = {*fetch, site, stored};
    if (value == stored && (raises_flag == site.caller || stores_constant(set, stored))) {
        raises_flag = site.caller;
        oriel_tool_lock(&lock);
        raised_twice = lost;
        oriel_spin_unlock(&lock);
        return;
    }
    report(&lost, &set->target,
           "Each call is atomic, but the two together are not. Use one atomic that does both, "
           "such as fetch_add or compare_swap, or hold a lock around them.");
}

void oriel_lost_updates_before(const struct oriel_atomic *atomic, uint64_t phase) {
    if (atomic->op == ORIEL_AMO_FETCH || !has_fetched) return;
    struct fetch fetch = {0};
    struct lost_update taken_twice = {0};
    uint64_t stored = oriel_load_bits(&atomic->operand, oriel_type_size(atomic->type));
    bool sets = atomic->op == ORIEL_AMO_SWAP && !atomic->fetch && !atomic->call.by_handler;
    oriel_tool_lock(&lock);
    for (struct fetch *each = recent; each < recent + RECENT_FETCHES; each++) {
        if (!is_same_word(each, atomic, phase)) continue;
        fetch = *each;
        each->address = NULL;
    }
    if (sets && is_same_word(&raised_twice.fetch, atomic, phase) &&
        stored == raised_twice.fetch.value) {
        taken_twice = raised_twice;
        raised_twice.fetch.address = NULL;
    }
    oriel_spin_unlock(&lock);
    if (taken_twice.fetch.address)
        report(&taken_twice, &atomic->target,
               "Two PEs both took it. Test and set it with one compare_swap, or use "
               "shmem_set_lock.");
    else if (sets && fetch.address)
        check_set(&fetch, atomic, stored);
}
