#include "check/meetings.h"

#include "base/errors.h"
#include "base/job.h"
#include "check/arguments.h"
#include "check/guarded_heap.h"
#include "check/lines.h"
#include "check/races/races.h"
#include "check/report.h"
#include "check/signature.h"
#include "collectives/select.h"
#include "core/team.h"

#include <stdlib.h>

enum { ACCOUNT_BYTES = 2048, MOST_ACCOUNTS = 8, LISTED_PES = 8, STACK_WORDS = 256 };

/* What each member brings. Its vector clock follows, if races are looked for. */
struct card {
    struct oriel_signature signature;
    uint64_t elements;
    uint64_t clock[];
};

struct account {
    char text[ACCOUNT_BYTES];
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct oriel_meeting *open_meetings;
static struct oriel_site skipped;

struct oriel_team *oriel_meeting_team(const struct oriel_call *call) {
    const struct oriel_message_call *message = (const void *)call;
    switch (call->kind) {
    case ORIEL_CALL_COLLECTIVE:
        return oriel_team_with(((const struct oriel_collective *)call)->group);
    case ORIEL_CALL_TEAM: return ((const struct oriel_team_call *)call)->team;
    case ORIEL_CALL_HEAP:
        return oriel_heap_call_is_collective((const void *)call) ? oriel_world() : NULL;
    case ORIEL_CALL_FINALIZE: return oriel_world();
    case ORIEL_CALL_MESSAGE: return message->op == ORIEL_MESSAGE_REGISTER ? oriel_world() : NULL;
    default: return NULL;
    }
}

void oriel_meeting_skipped(const struct oriel_call *call) {
    pthread_mutex_lock(&mutex);
    skipped = call->site;
    pthread_mutex_unlock(&mutex);
}

char *oriel_team_name(const struct oriel_team *team) {
    if (team == oriel_world()) return oriel_format("SHMEM_TEAM_WORLD");
    if (team->group.id == ORIEL_SHARED_ID) return oriel_format("SHMEM_TEAM_SHARED");
    struct oriel_report name;
    FILE *text = oriel_report_begin(&name);
    int size = team->group.members.size;
    fprintf(text, "the %s of PE%s", team->active_set ? "active set" : "team", size > 1 ? "s" : "");
    for (int rank = 0; rank < size; rank++)
        if (rank < LISTED_PES || rank == size - 1)
            fprintf(text, "%s %d",
                    rank > LISTED_PES ? ", ...,"
                    : rank            ? ","
                                      : "",
                    oriel_pe_set_member(&team->group.members, rank));
    fclose(text);
    return name.bytes;
}

static void give_account(const struct oriel_meeting *meeting, unsigned differing_arguments,
                         struct account *account) {
    FILE *text = fmemopen(account->text, sizeof account->text - 1, "w");
    if (!text) return;
    struct oriel_site site = meeting->call->site;
    fprintf(text, "%s at %s", site.routine, oriel_line_of(site.caller));
    oriel_signature_print(text, meeting->call, differing_arguments);
    if (skipped.routine && meeting->team == oriel_world())
        fprintf(text, ", after %s at %s, which did nothing for a size of 0 or a NULL pointer",
                skipped.routine, oriel_line_of(skipped.caller));
    fclose(text);
}

static const struct oriel_signature *signature_at(const char *cards, size_t card_bytes, int rank) {
    return &((const struct card *)(cards + rank * card_bytes))->signature;
}

static bool same(const struct oriel_signature *a, const struct oriel_signature *b) {
    return !memcmp(a, b, sizeof *a);
}

static void print_callers(FILE *text, const struct oriel_team *team, const int *first_alike,
                          int first) {
    int count = 0;
    for (int rank = first; rank < team->group.members.size; rank++)
        count += first_alike[rank] == first;
    for (int rank = first, listed = 0; rank < team->group.members.size && listed < LISTED_PES;
         rank++)
        if (first_alike[rank] == first)
            fprintf(text, "%sPE %d", listed++ ? ", " : "\n    ",
                    oriel_pe_set_member(&team->group.members, rank));
    if (count > LISTED_PES) fprintf(text, " and %d more", count - LISTED_PES);
    fputs(count > 1 ? " call " : " calls ", text);
}

/* Every member sees the mismatch. One of each kind finds its line, and the first reports. */
static _Noreturn void report_mismatch(const struct oriel_meeting *meeting, const char *cards,
                                      size_t card_bytes) {
    struct oriel_team *team = meeting->team;
    int size = team->group.members.size, *first_alike = oriel_allocate(size, sizeof(int));
    const struct oriel_signature *mine = signature_at(cards, card_bytes, team->group.rank);
    unsigned differing_arguments = 0;
    bool routines_differ = false;
    for (int rank = 0; rank < size; rank++) {
        const struct oriel_signature *other = signature_at(cards, card_bytes, rank);
        while (!same(other, signature_at(cards, card_bytes, first_alike[rank])))
            first_alike[rank]++;
        routines_differ |= other->routine != mine->routine;
        for (int i = 0; other->routine == mine->routine && i < ORIEL_SIGNATURE_ARGUMENTS; i++)
            if (other->arguments[i] != mine->arguments[i]) differing_arguments |= 1U << i;
    }
    struct account account = {0}, *accounts = oriel_allocate(size, sizeof account);
    if (first_alike[team->group.rank] == team->group.rank)
        give_account(meeting, differing_arguments, &account);
    fflush(NULL);
    oriel_group_gather(meeting->call, &team->group, accounts, &account, sizeof account);
    if (team->group.rank) oriel_report_await();

    struct oriel_report report;
    FILE *text = oriel_report_begin(&report);
    fprintf(text, "collective mismatch: the PEs of %s %s", oriel_team_name(team),
            routines_differ ? "call different routines" : "pass different arguments");
    for (int rank = 0, shown = 0; rank < size && shown < MOST_ACCOUNTS; rank++) {
        if (first_alike[rank] != rank) continue;
        print_callers(text, team, first_alike, rank);
        fputs(accounts[rank].text, text);
        shown++;
    }
    fputs("\n    All of them must make the same collective calls, in the same order.", text);
    oriel_report_end(&report, meeting->call->site.routine);
}

static void claim_team(struct oriel_meeting *meeting) {
    pthread_mutex_lock(&mutex);
    for (const struct oriel_meeting *other = open_meetings; other; other = other->next)
        if (other->team == meeting->team)
            oriel_fail(meeting->call->site,
                       "another thread is in %s at %s, and both are collectives on %s: give each "
                       "thread its own team",
                       other->call->site.routine, oriel_line_of(other->call->site.caller),
                       oriel_team_name(meeting->team));
    meeting->next = open_meetings;
    open_meetings = meeting;
    pthread_mutex_unlock(&mutex);
}

void oriel_meeting_open(struct oriel_meeting *meeting) {
    const struct oriel_call *call = meeting->call;
    const struct oriel_collective *collective =
        call->kind == ORIEL_CALL_COLLECTIVE ? (const void *)call : NULL;
    struct oriel_team *team = meeting->team;
    claim_team(meeting);

    size_t card_bytes = sizeof(struct card) + oriel_races_clock_bytes();
    size_t bytes = (team->group.members.size + 1) * card_bytes, collected = 0;
    uint64_t stack[STACK_WORDS];
    struct card *mine = bytes <= sizeof stack ? stack : oriel_allocate(1, bytes);
    char *cards = (char *)mine + card_bytes;
    mine->signature = oriel_signature_of(call);
    mine->elements = collective ? collective->count : 0;
    oriel_races_arrive(call, mine->clock);
    oriel_group_gather(call, &team->group, cards, mine, card_bytes);
    meeting->all_came = true;

    for (int rank = 0; rank < team->group.members.size; rank++) {
        const struct card *card = (const void *)(cards + rank * card_bytes);
        if (!same(&card->signature, &mine->signature)) report_mismatch(meeting, cards, card_bytes);
        collected += card->elements;
    }
    if (collective) oriel_arguments_check_collective(collective, collected);
    oriel_races_meet(call, team, cards + sizeof(struct card), card_bytes, collected);
    if (bytes > sizeof stack) free(mine);
}

void oriel_meeting_close(struct oriel_meeting *meeting) {
    pthread_mutex_lock(&mutex);
    struct oriel_meeting **link = &open_meetings;
    while (*link != meeting) link = &(*link)->next;
    *link = meeting->next;
    if (meeting->team == oriel_world()) skipped.routine = NULL;
    pthread_mutex_unlock(&mutex);
}

const struct oriel_team *oriel_meeting_awaited(const struct oriel_call *call) {
    const struct oriel_team *team = NULL;
    pthread_mutex_lock(&mutex);
    for (const struct oriel_meeting *meeting = open_meetings; meeting; meeting = meeting->next)
        if (meeting->call == call && !meeting->all_came) team = meeting->team;
    pthread_mutex_unlock(&mutex);
    return team;
}
