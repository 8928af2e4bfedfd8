/* Finds a deadlock in the wait-for graph, and reports it. The candidates are the PEs that have been
 * blocked for long. Those that a PE outside the set could release are dropped until none is. */
#include "tools/check/deadlock/wait_graph.h"

#include "base/errors.h"
#include "tools/check/report/report.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

/* Whatever was on its way when the last PE got blocked has arrived after this long. */
#define DELIVERY_NS UINT64_C(1000000000)

enum { MOST_PES_SHOWN = 32, MOST_ABSENT_SHOWN = 8 };

struct graph {
    const struct oriel_blocked_pe *entries;
    bool *candidate;
    int candidates;
};

static size_t waits_of(const struct oriel_blocked_pe *entry) {
    return entry->wait_count < ORIEL_LISTED_WAITS ? entry->wait_count : ORIEL_LISTED_WAITS;
}

static const struct oriel_lock_holding *find_holder(const struct graph *graph,
                                                    struct oriel_place place, int *pe) {
    for (*pe = 0; *pe < oriel_runtime.job->npes; ++*pe) {
        const struct oriel_blocked_pe *entry = &graph->entries[*pe];
        for (size_t i = 0; graph->candidate[*pe] && i < entry->lock_count; i++) {
            if (i == ORIEL_LISTED_LOCKS) break;
            const struct oriel_lock_holding *lock = &entry->locks[i];
            if (lock->place.segment == place.segment && lock->place.offset == place.offset)
                return lock;
        }
    }
    return NULL;
}

/* Whether the PE is blocked somewhere else than in the wait's collective. */
static bool is_blocked_elsewhere(const struct graph *graph, int pe,
                                 const struct oriel_blocked_call *wait) {
    const struct oriel_blocked_pe *entry = &graph->entries[pe];
    if (!graph->candidate[pe] || entry->wait_count > ORIEL_LISTED_WAITS) return false;
    for (size_t i = 0; i < waits_of(entry); i++) {
        const struct oriel_blocked_call *other = &entry->waits[i];
        if (other->kind == ORIEL_AWAITS_TEAM && other->tag == wait->tag &&
            other->members.start == wait->members.start &&
            other->members.stride == wait->members.stride &&
            other->members.size == wait->members.size)
            return false;
    }
    return true;
}

/* The first PE that the wait needs, or -1 if any PE might end it. */
static int awaited_pe(const struct graph *graph, const struct oriel_blocked_call *wait) {
    int pe;
    if (wait->kind == ORIEL_AWAITS_LOCK && find_holder(graph, wait->lock, &pe)) return pe;
    for (int rank = 0; wait->kind == ORIEL_AWAITS_TEAM && rank < wait->members.size; rank++) {
        pe = oriel_pe_set_member(&wait->members, rank);
        if (is_blocked_elsewhere(graph, pe, wait)) return pe;
    }
    return -1;
}

static bool may_be_released(const struct graph *graph, int pe) {
    const struct oriel_blocked_pe *entry = &graph->entries[pe];
    if (graph->candidates == oriel_runtime.job->npes) return false;
    for (size_t i = 0; i < waits_of(entry); i++)
        if (awaited_pe(graph, &entry->waits[i]) < 0) return true;
    return entry->wait_count > ORIEL_LISTED_WAITS;
}

static void print_cause(FILE *text, const struct graph *graph,
                        const struct oriel_blocked_call *wait) {
    int pe, absent = 0;
    if (wait->kind == ORIEL_AWAITS_LOCK) {
        const struct oriel_lock_holding *lock = find_holder(graph, wait->lock, &pe);
        if (lock)
            fprintf(text, ", which PE %d holds since %s", pe, lock->line);
        else
            fputs(", which no PE is known to hold (a lock must start as 0 on every PE)", text);
    }
    for (int rank = 0; wait->kind == ORIEL_AWAITS_TEAM && rank < wait->members.size; rank++) {
        pe = oriel_pe_set_member(&wait->members, rank);
        if (is_blocked_elsewhere(graph, pe, wait) && absent++ < MOST_ABSENT_SHOWN)
            fprintf(text, "%s PE %d", absent == 1 ? ", for" : ",", pe);
    }
    if (absent > MOST_ABSENT_SHOWN) fprintf(text, " and %d more", absent - MOST_ABSENT_SHOWN);
}

/* Follows the holders from a PE that waits for a lock. Returns false if none is known. */
static bool advise_on_locks(FILE *text, const struct graph *graph, int pe) {
    if (!graph->candidate[pe] || graph->entries[pe].waits[0].kind != ORIEL_AWAITS_LOCK)
        return false;
    for (int steps = 0; steps < graph->candidates; steps++) {
        if (!find_holder(graph, graph->entries[pe].waits[0].lock, &pe)) return false;
        const struct oriel_blocked_call *wait = graph->entries[pe].waits;
        if (wait->kind != ORIEL_AWAITS_LOCK)
            return oriel_advise(text,
                                "PE %d still holds its lock in %s. Clear the lock before that, on "
                                "every path through the code.",
                                pe, wait->routine);
    }
    return oriel_advise(text, "Each holds a lock that another wants. Take the locks in the same "
                              "order on all PEs.");
}

static void advise(FILE *text, const struct graph *graph) {
    const struct oriel_blocked_pe *best = NULL;
    for (int pe = 0; pe < oriel_runtime.job->npes; pe++) {
        if (advise_on_locks(text, graph, pe)) return;
        if (graph->candidate[pe] && (!best || graph->entries[pe].hint > best->hint))
            best = &graph->entries[pe];
    }
    if (best) fputs(best->hint_text, text);
}

static bool waits_like_the_last(const struct graph *graph, int pe) {
    const struct oriel_blocked_pe *entry = &graph->entries[pe];
    return pe && graph->candidate[pe - 1] && entry->wait_count == 1 && entry[-1].wait_count == 1 &&
           !strcmp(entry->waits[0].text, entry[-1].waits[0].text);
}

static _Noreturn void report_deadlock(const struct graph *graph) {
    bool includes_me = graph->candidate[oriel_runtime.job->pe];
    struct oriel_finding finding = {
        .kind = ORIEL_FINDING_DEADLOCK,
        .routine = includes_me ? graph->entries[oriel_runtime.job->pe].waits[0].routine : "oshrun"};
    size_t sides = 0;
    struct oriel_report report;
    FILE *text = oriel_report_begin(&report);
    if (graph->candidates == oriel_runtime.job->npes)
        fputs("deadlock: every PE is waiting", text);
    else
        fprintf(text, "deadlock: %d PEs wait for each other", graph->candidates);
    int left_out = 0;
    for (int pe = 0; pe < oriel_runtime.job->npes; pe++) {
        const struct oriel_blocked_pe *entry = &graph->entries[pe];
        if (!graph->candidate[pe]) continue;
        if (pe >= MOST_PES_SHOWN && waits_like_the_last(graph, pe)) {
            left_out++;
            continue;
        }
        for (size_t i = 0; i < waits_of(entry); i++) {
            fprintf(text, "\n    PE %d waits %s", pe, entry->waits[i].text);
            const struct oriel_blocked_call *wait = &entry->waits[i];
            print_cause(text, graph, wait);
            int awaited = awaited_pe(graph, wait);
            if (sides < ORIEL_MOST_SIDES && wait->stack_bytes)
                finding.sides[sides++] =
                    (struct oriel_side){.pe = pe,
                                        .stack = oriel_stack_unpack(wait->stack, wait->stack_bytes),
                                        .waits_for_pe = awaited >= 0,
                                        .awaited_pe = awaited};
        }
    }
    if (left_out) fprintf(text, "\n    %d more PEs wait like the one before them.", left_out);
    advise(text, graph);
    fclose(text);
    oriel_report_fatal(&finding, "%s", report.bytes);
}

void oriel_wait_graph_report_all(const struct oriel_blocked_pe *entries) {
    int pes = oriel_runtime.job->npes;
    struct graph graph = {entries, oriel_allocate(pes, sizeof(bool)), pes};
    for (int pe = 0; pe < pes; pe++) graph.candidate[pe] = true;
    report_deadlock(&graph);
}

void oriel_wait_graph_check(const struct oriel_blocked_pe *entries, int blocked_pe) {
    int pes = oriel_runtime.job->npes;
    struct graph graph = {entries, oriel_allocate(pes, sizeof(bool)), 0};

    /* The candidates were all blocked throughout one stretch of time. */
    uint64_t end = entries[blocked_pe].until_ns - DELIVERY_NS / 4;
    for (int pe = 0; pe < pes; pe++) {
        const struct oriel_blocked_pe *entry = &entries[pe];
        graph.candidate[pe] =
            entry->since_ns && entry->since_ns + DELIVERY_NS <= end && entry->until_ns >= end;
        graph.candidates += graph.candidate[pe];
    }
    for (int before = 0; before != graph.candidates;) {
        before = graph.candidates;
        for (int pe = 0; pe < pes; pe++) {
            if (!graph.candidate[pe] || !may_be_released(&graph, pe)) continue;
            graph.candidate[pe] = false;
            graph.candidates--;
        }
    }
    if (graph.candidate[blocked_pe]) report_deadlock(&graph);
    free(graph.candidate);
}
