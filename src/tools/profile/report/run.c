#include "tools/profile/report/run.h"

#include "tools/profile/profile.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare_lines(struct source_line a, struct source_line b) {
    return strcmp(a.frame ? a.frame->place : "", b.frame ? b.frame->place : "");
}

/* By text and not by address, since a compiler may make several calls of one line. */
static int compare_sites(const void *first, const void *second) {
    const struct job_site *a = first, *b = second;
    int order = (int)a->routine - (int)b->routine;
    if (!order) order = strcmp(a->region, b->region);
    for (int i = 0; !order && i < SITE_FRAMES; i++)
        order = compare_lines(a->path.lines[i], b->path.lines[i]);
    return order;
}

static struct job_site *job_site_of(struct run *run, const struct pe_profile *profile,
                                    const struct site_record *record) {
    struct job_site wanted = {.routine = record->routine, .last_voter = NO_PEER};
    memcpy(wanted.region, profile->head.regions[record->region].name, sizeof wanted.region);
    wanted.path = source_find(profile, record);
    struct job_site **known = tfind(&wanted, &run->site_tree, compare_sites);
    if (known) return *known;

    struct job_site *site = oriel_allocate(1, sizeof *site);
    *site = wanted;
    if (routines[site->routine].role == ROLE_MEETING)
        site->arrivals = oriel_allocate((size_t)run->npes, sizeof *site->arrivals);
    tsearch(site, &run->site_tree, compare_sites);
    run->sites = resized(run->sites, (run->site_count + 1) * sizeof(struct job_site *));
    run->sites[run->site_count++] = site;
    if (!run->lines_remedy) run->lines_remedy = source_remedy(site->path.lines);
    return site;
}

static bool same_word(struct vote a, struct vote b) { return a.word == b.word && a.pe == b.pe; }

static void add_site(struct job_site *site, const struct site_counts *counts, int pe) {
    struct vote before = site->counts.hottest;
    struct tally total = site_total(counts);
    add_site_counts(&site->counts, counts);
    add_tally(&site->total, total);
    if (!same_word(before, site->counts.hottest)) {
        site->hottest_pes = 0;
        site->last_voter = NO_PEER;
    }
    if (counts->hottest.lead && same_word(counts->hottest, site->counts.hottest)) {
        site->hottest_pes += site->last_voter != pe;
        site->last_voter = pe;
    }
    if (!site->arrivals) return;
    struct arrivals *arrivals = &site->arrivals[pe];
    arrivals->calls += total.calls;
    arrivals->time += total.time;
    if (counts->longest > arrivals->longest) arrivals->longest = counts->longest;
}

struct job_region *run_region(struct run *run, const char *name) {
    for (size_t i = 0; i < run->region_count; i++)
        if (!strcmp(run->regions[i].name, name)) return &run->regions[i];
    run->regions = resized(run->regions, (run->region_count + 1) * sizeof *run->regions);
    struct job_region *region = &run->regions[run->region_count++];
    *region = (struct job_region){0};
    snprintf(region->name, sizeof region->name, "%s", name);
    return region;
}

void run_add(struct run *run, const struct pe_profile *profile) {
    const struct pe_profile_head *head = &profile->head;
    uint64_t waiting = total_waiting(&head->split), profiled = head->split.profiled;
    struct pe_share share = {head->pe, profiled ? (double)waiting / (double)profiled : 0};
    bool first = !run->gathered_pes++;
    if (first || share.waiting < run->least_waiting.waiting) run->least_waiting = share;
    if (first || share.waiting > run->most_waiting.waiting) run->most_waiting = share;
    if (head->elapsed > run->elapsed) run->elapsed = head->elapsed;
    run->hosts += head->first_on_host == head->pe;
    run->events += head->events;
    run->dropped_events += head->dropped_events;
    add_split(&run->split, &head->split);
    add_counts(&run->counts, &head->counts);
    for (int i = 0; i < head->region_count; i++)
        run_region(run, head->regions[i].name)->profiled += head->regions[i].split.profiled;
    for (size_t i = 0; i < head->sites; i++) {
        const struct site_record *record = &profile->sites[i];
        add_site(job_site_of(run, profile, record), &record->counts, head->pe);
        run->untimed_calls += record->counts.untimed;
    }
}

static int compare_times(const void *first, const void *second) {
    const struct job_site *a = *(struct job_site *const *)first,
                          *b = *(struct job_site *const *)second;
    return (a->total.time < b->total.time) - (a->total.time > b->total.time);
}

void run_sort_sites(struct run *run) {
    if (run->sites) qsort(run->sites, run->site_count, sizeof(struct job_site *), compare_times);
}

void run_free(struct run *run) {
    for (size_t i = 0; i < run->site_count; i++) {
        tdelete(run->sites[i], &run->site_tree, compare_sites);
        free(run->sites[i]->arrivals);
        free(run->sites[i]);
    }
    free(run->sites);
    free(run->regions);
    free(run);
}
