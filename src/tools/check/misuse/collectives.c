#include "tools/check/misuse/collectives.h"

#include "base/errors.h"
#include "core/team.h"
#include "tools/check/misuse/arguments.h"
#include "tools/check/misuse/signature.h"
#include "tools/check/races/races.h"
#include "tools/check/report/report.h"
#include "tools/check/suspicious/allocation_order.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <stdlib.h>

enum { DESCRIPTION_BYTES = 2048, LISTED_PES = 8, STACK_WORDS = 256 };

/* What each member sends to the others. Its vector clock follows, if races are looked for. */
struct contribution {
    struct oriel_signature signature;
    uint64_t elements;
    uint64_t block_name; /* see allocation_order.h */
    uint64_t clock[];
};

struct description {
    char text[DESCRIPTION_BYTES];
    size_t stack_bytes;
    char stack[ORIEL_PACKED_STACK_BYTES];
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct oriel_list open_collectives;
static struct oriel_site skipped;

void oriel_collective_skipped(const struct oriel_call *call) {
    pthread_mutex_lock(&mutex);
    skipped = call->site;
    pthread_mutex_unlock(&mutex);
}

char *oriel_group_name(const struct oriel_group *group) {
    if (group == oriel_runtime.world) return oriel_format("SHMEM_TEAM_WORLD");
    if (group->id == ORIEL_SHARED_ID) return oriel_format("SHMEM_TEAM_SHARED");
    struct oriel_report name;
    FILE *text = oriel_report_begin(&name);
    int size = group->members.size;
    fprintf(text, "the %s of PE%s", oriel_team_with(group)->active_set ? "active set" : "team",
            size > 1 ? "s" : "");
    for (int rank = 0; rank < size; rank++)
        if (rank < LISTED_PES || rank == size - 1)
            fprintf(text, "%s %d",
                    rank > LISTED_PES ? ", ...,"
                    : rank            ? ","
                                      : "",
                    oriel_group_member(group, rank));
    fclose(text);
    return name.bytes;
}

static void describe_call(const struct oriel_open_collective *open, unsigned differing_arguments,
                          struct description *description) {
    FILE *text = fmemopen(description->text, sizeof description->text - 1, "w");
    if (!text) return;
    struct oriel_site site = open->call->site;
    oriel_stack_id stack = oriel_stack_capture(site.caller);
    const void *packed = oriel_stack_pack(stack, &description->stack_bytes);
    if (packed) memcpy(description->stack, packed, description->stack_bytes);
    fprintf(text, "%s at %s", site.routine, oriel_stack_line(stack));
    oriel_signature_print(text, open->call, differing_arguments);
    if (skipped.routine && open->group == oriel_runtime.world)
        fprintf(text, ", after %s at %s, which did nothing for a size of 0 or a NULL pointer",
                skipped.routine, oriel_line_of(skipped.caller));
    fclose(text);
}

static const struct oriel_signature *signature_at(const char *gathered, size_t stride, int rank) {
    return &((const struct contribution *)(gathered + rank * stride))->signature;
}

static bool same(const struct oriel_signature *a, const struct oriel_signature *b) {
    return !memcmp(a, b, sizeof *a);
}

static void print_callers(FILE *text, const struct oriel_group *group, const int *first_alike,
                          int first) {
    int count = 0;
    for (int rank = first; rank < group->members.size; rank++) count += first_alike[rank] == first;
    for (int rank = first, listed = 0; rank < group->members.size && listed < LISTED_PES; rank++)
        if (first_alike[rank] == first)
            fprintf(text, "%sPE %d", listed++ ? ", " : "\n    ", oriel_group_member(group, rank));
    if (count > LISTED_PES) fprintf(text, " and %d more", count - LISTED_PES);
    fputs(count > 1 ? " call " : " calls ", text);
}

/* For calls that differ only in their amounts. NULL if there is no usual cure. */
static const char *advice_on_amounts(const struct oriel_call *call, unsigned differing_arguments) {
    if (call->kind == ORIEL_CALL_HEAP &&
        oriel_signature_differs_only_in(call, differing_arguments, "size"))
        return "A block has the same size on every PE. Let each ask for the largest size that any "
               "needs.";
    if (call->kind == ORIEL_CALL_COLLECTIVE &&
        ((const struct oriel_collective *)call)->op == ORIEL_FCOLLECT &&
        oriel_signature_differs_only_in(call, differing_arguments, "nelems"))
        return "An fcollect takes the same count from every PE. For counts that differ, use "
               "collect.";
    return NULL;
}

/* Every member sees the mismatch. The first with each signature describes its call, and the
 * group's first member reports. */
static _Noreturn void report_mismatch(const struct oriel_open_collective *open,
                                      const char *gathered, size_t stride) {
    struct oriel_group *group = open->group;
    int size = group->members.size, *first_alike = oriel_allocate(size, sizeof(int));
    const struct oriel_signature *mine = signature_at(gathered, stride, group->rank);
    unsigned differing_arguments = 0;
    bool routines_differ = false;
    for (int rank = 0; rank < size; rank++) {
        const struct oriel_signature *other = signature_at(gathered, stride, rank);
        while (!same(other, signature_at(gathered, stride, first_alike[rank]))) first_alike[rank]++;
        routines_differ |= other->routine != mine->routine;
        for (int i = 0; other->routine == mine->routine && i < ORIEL_SIGNATURE_ARGUMENTS; i++)
            if (other->arguments[i] != mine->arguments[i]) differing_arguments |= 1U << i;
    }
    struct description description = {0}, *descriptions = oriel_allocate(size, sizeof description);
    if (first_alike[group->rank] == group->rank)
        describe_call(open, differing_arguments, &description);
    fflush(NULL);
    oriel_runtime.gather(open->call, group, descriptions, &description, sizeof description);
    if (group->rank) oriel_wait_for_report();

    struct oriel_finding finding = {.kind = ORIEL_FINDING_MISMATCH,
                                    .routine = open->call->site.routine};
    struct oriel_report report;
    FILE *text = oriel_report_begin(&report);
    fprintf(text, "collective mismatch: the PEs of %s %s", oriel_group_name(group),
            routines_differ ? "call different routines" : "pass different arguments");
    for (int rank = 0, shown = 0; rank < size && shown < ORIEL_MOST_SIDES; rank++) {
        if (first_alike[rank] != rank) continue;
        print_callers(text, group, first_alike, rank);
        fputs(descriptions[rank].text, text);
        finding.sides[shown++] = (struct oriel_side){
            .pe = oriel_group_member(group, rank),
            .stack = oriel_stack_unpack(descriptions[rank].stack, descriptions[rank].stack_bytes)};
    }
    const char *advice =
        routines_differ ? NULL : advice_on_amounts(open->call, differing_arguments);
    oriel_advise(text, "%s",
                 advice ? advice
                        : "All of them must make the same collective calls, in the same order.");
    fclose(text);
    oriel_report_fatal(&finding, "%s", report.bytes);
}

static void compare_block_names(const struct contribution *mine, const char *gathered,
                                size_t stride) {
    for (int pe = 0; pe < oriel_runtime.job->npes; pe++) {
        uint64_t name = ((const struct contribution *)(gathered + pe * stride))->block_name;
        if (!name || name == mine->block_name) continue;
        oriel_allocation_order_differs(pe, name);
        return;
    }
}

static void claim_group(struct oriel_open_collective *open) {
    pthread_mutex_lock(&mutex);
    for (const struct oriel_open_collective *other = open_collectives.first; other;
         other = other->link.next)
        if (other->group == open->group)
            oriel_fail(
                open->call->site,
                "another thread is in %s at %s, and both are collectives on %s: make the call from "
                "one thread only, as in an OpenMP single section, or give each thread its own team",
                other->call->site.routine, oriel_line_of(other->call->site.caller),
                oriel_group_name(open->group));
    oriel_list_append(&open_collectives, &open->link);
    pthread_mutex_unlock(&mutex);
}

void oriel_collective_open(struct oriel_open_collective *open) {
    const struct oriel_call *call = open->call;
    const struct oriel_collective *collective =
        call->kind == ORIEL_CALL_COLLECTIVE ? (const void *)call : NULL;
    struct oriel_group *group = open->group;
    claim_group(open);

    size_t stride = sizeof(struct contribution) + oriel_races_clock_bytes();
    size_t bytes = (group->members.size + 1) * stride, collected = 0;
    uint64_t stack[STACK_WORDS];
    struct contribution *mine = bytes <= sizeof stack ? stack : oriel_allocate(1, bytes);
    char *gathered = (char *)mine + stride;
    mine->signature = oriel_signature_of(call);
    mine->elements = collective ? collective->count : 0;
    mine->block_name = group == oriel_runtime.world ? oriel_new_block_name() : 0;
    oriel_races_release(call, mine->clock);
    oriel_runtime.gather(call, group, gathered, mine, stride);
    open->all_arrived = true;

    for (int rank = 0; rank < group->members.size; rank++) {
        const struct contribution *contribution = (const void *)(gathered + rank * stride);
        if (!same(&contribution->signature, &mine->signature))
            report_mismatch(open, gathered, stride);
        collected += contribution->elements;
    }
    if (mine->block_name && group->rank == 0) compare_block_names(mine, gathered, stride);
    if (collective) oriel_arguments_check_collective(collective, collected);
    oriel_races_acquire(call, group, gathered + sizeof(struct contribution), stride, collected);
    if (bytes > sizeof stack) free(mine);
}

void oriel_collective_close(struct oriel_open_collective *open) {
    pthread_mutex_lock(&mutex);
    oriel_list_remove(&open_collectives, open);
    if (open->group == oriel_runtime.world) skipped.routine = NULL;
    pthread_mutex_unlock(&mutex);
}

const struct oriel_group *oriel_collective_waiting_on(const struct oriel_call *call) {
    const struct oriel_group *group = NULL;
    pthread_mutex_lock(&mutex);
    for (const struct oriel_open_collective *open = open_collectives.first; open;
         open = open->link.next)
        if (open->call == call && !open->all_arrived) group = open->group;
    pthread_mutex_unlock(&mutex);
    return group;
}
