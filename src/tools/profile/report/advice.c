/* The rules that turn a site's counts into advice. Each returns the time at stake, or 0. */
#include "tools/profile/report/run.h"

#include <inttypes.h>

/* Below these limits a site shows no pattern, or is not worth changing. */
enum { FEWEST_CALLS = 100, FEWEST_MEETINGS = 4, LEAST_PERCENT = 10, LEAST_NS_A_PE = 1000000 };

/* Beyond this size a get's time is that of its bytes, which overlapping does not save. */
enum { LATENCY_BOUND_BYTES = 16384 };

static struct tally not_direct(const struct job_site *site, enum distance farthest) {
    struct tally sum = {0};
    for (int cell = 0; cell < ((int)farthest + 1) * ORIEL_ROUTES; cell++)
        if (cell % ORIEL_ROUTES != ORIEL_ROUTE_DIRECT) add_tally(&sum, site->counts.routes[cell]);
    return sum;
}

static bool mostly_repeats(const struct job_site *site, uint64_t calls) {
    return site->counts.repeats >= FEWEST_CALLS && site->counts.repeats >= calls / 2;
}

static uint64_t blocking_gets(const struct run *run, const struct job_site *site,
                              struct advice *advice) {
    (void)run;
    struct tally gets = not_direct(site, TO_OTHER_HOST);
    if (routines[site->routine].role != ROLE_BLOCKING_GET || !mostly_repeats(site, gets.calls) ||
        gets.bytes / gets.calls > LATENCY_BOUND_BYTES)
        return 0;
    snprintf(advice->finding, sizeof advice->finding,
             "%" PRIu64 " blocking gets in a loop, each a round trip", gets.calls);
    advice->cure = "Start those that do not depend on each other with shmem_get_nbi, then call "
                   "shmem_quiet once.";
    return site->counts.repeat_time;
}

static uint64_t quiet_per_put(const struct run *run, const struct job_site *site,
                              struct advice *advice) {
    (void)run;
    if (routines[site->routine].role != ROLE_QUIET || !mostly_repeats(site, site->total.calls))
        return 0;
    snprintf(advice->finding, sizeof advice->finding, "a quiet after each of %" PRIu64 " puts",
             site->counts.repeats);
    advice->cure =
        "Call shmem_quiet once, after the loop. If only the order matters, shmem_fence keeps it.";
    return site->counts.repeat_time;
}

/* The longest wait is left out, so that a single delay is not taken for a pattern. */
static uint64_t usual_waiting(const struct arrivals *arrivals) {
    return arrivals->time > arrivals->longest ? arrivals->time - arrivals->longest : 0;
}

/* The PE that comes last waits for nobody, and all others wait for it. */
static uint64_t late_pe(const struct run *run, const struct job_site *site, struct advice *advice) {
    const struct arrivals *pes = site->arrivals, *late = NULL;
    if (!pes || run->gathered_pes < run->npes) return 0;
    for (const struct arrivals *pe = pes; pe < pes + run->npes; pe++)
        if (pe->calls && (!late || usual_waiting(pe) < usual_waiting(late))) late = pe;
    if (!late || late->calls < FEWEST_MEETINGS) return 0;
    uint64_t at_stake = 0;
    for (const struct arrivals *pe = pes; pe < pes + run->npes; pe++) {
        if (!pe->calls || pe == late) continue;
        if (usual_waiting(pe) < 4 * usual_waiting(late)) return 0;
        at_stake += usual_waiting(pe) - usual_waiting(late);
    }
    snprintf(advice->finding, sizeof advice->finding, "the others keep waiting here for PE %d",
             (int)(late - pes));
    advice->cure =
        "Give that PE less to do before this call, or deal the work out as PEs become free.";
    return at_stake;
}

/* The hottest word's share of the site's time, if it has most calls and several PEs want it. */
static uint64_t time_on_hottest(const struct job_site *site) {
    uint64_t lead = site->counts.hottest.lead;
    if (site->hottest_pes < 2 || lead < FEWEST_CALLS || lead < site->total.calls / 2) return 0;
    return (uint64_t)((double)site->total.time * (double)lead / (double)site->total.calls);
}

static uint64_t hot_lock(const struct run *run, const struct job_site *site,
                         struct advice *advice) {
    (void)run;
    if (routines[site->routine].kind != KIND_LOCK) return 0;
    snprintf(advice->finding, sizeof advice->finding, "%d PEs compete for one lock",
             site->hottest_pes);
    advice->cure =
        "Take it once for many updates, give each part of the data its own lock, or use an atomic.";
    return time_on_hottest(site);
}

static uint64_t hot_word(const struct run *run, const struct job_site *site,
                         struct advice *advice) {
    (void)run;
    if (routines[site->routine].kind != KIND_ATOMIC) return 0;
    snprintf(advice->finding, sizeof advice->finding,
             "the atomics of %d PEs meet on one word of PE %d", site->hottest_pes,
             site->counts.hottest.pe);
    advice->cure = "Add up locally and combine once, claim more with each atomic, or spread the "
                   "word over PEs.";
    return time_on_hottest(site);
}

static uint64_t cpu_atomics(const struct run *run, const struct job_site *site,
                            struct advice *advice) {
    if (!run->cpu_atomics_possible || routines[site->routine].kind != KIND_ATOMIC) return 0;
    struct tally near = not_direct(site, TO_HOST_MATE);
    snprintf(advice->finding, sizeof advice->finding,
             "%" PRIu64 " atomics within a host go through MPI", near.calls);
    advice->cure = "Set ORIEL_ATOMICS=cpu, which makes each of them one instruction.";
    return near.calls >= FEWEST_CALLS ? near.time : 0;
}

/* The two rules before this one know better cures for their cases. */
static uint64_t blocking_atomics(const struct run *run, const struct job_site *site,
                                 struct advice *advice) {
    enum role role = routines[site->routine].role;
    struct tally trips = not_direct(site, TO_OTHER_HOST);
    if ((role != ROLE_BLOCKING_ADD && role != ROLE_BLOCKING_FETCH) ||
        !mostly_repeats(site, trips.calls) || hot_word(run, site, advice) ||
        cpu_atomics(run, site, advice) > trips.time / 2)
        return 0;
    snprintf(advice->finding, sizeof advice->finding,
             "%" PRIu64 " atomics wait for the old value, each a round trip", trips.calls);
    advice->cure = "Use one that fetches nothing if you can, or start many with the _nbi form and "
                   "call shmem_quiet once.";
    return site->counts.repeat_time;
}

static const struct {
    const char *name;
    uint64_t (*time_at_stake)(const struct run *run, const struct job_site *site,
                              struct advice *advice);
} rules[] = {
    {"blocking-gets", blocking_gets},
    {"quiet-per-put", quiet_per_put},
    {"late-pe", late_pe},
    {"hot-lock", hot_lock},
    {"hot-word", hot_word},
    {"cpu-atomics", cpu_atomics},
    {"blocking-atomics", blocking_atomics},
};

/* Keeps the advice if it matters in that much profiled time, and is among the best. */
static void offer(struct advice_list *list, const struct advice *advice, uint64_t profiled) {
    if (advice->at_stake < profiled / 100 * LEAST_PERCENT) return;
    int at = list->count;
    for (; at > 0 && list->items[at - 1].at_stake < advice->at_stake; at--)
        if (at < MAX_ADVICE) list->items[at] = list->items[at - 1];
    if (at < MAX_ADVICE) list->items[at] = *advice;
    if (list->count < MAX_ADVICE) list->count++;
}

void advise(struct run *run) {
    for (size_t site = 0; site < run->site_count; site++)
        for (size_t rule = 0; rule < sizeof rules / sizeof *rules; rule++) {
            struct advice advice = {.rule = rules[rule].name, .site = site};
            advice.at_stake = rules[rule].time_at_stake(run, run->sites[site], &advice);
            if (advice.at_stake < (uint64_t)run->gathered_pes * LEAST_NS_A_PE) continue;
            struct job_region *region = run_region(run, run->sites[site]->region);
            offer(&run->advice, &advice, run->split.profiled);
            offer(&region->advice, &advice, region->profiled);
        }
}
