/* Decides from the postings whether there is a deadlock, and reports it. */
#include "check/deadlock/postings.h"

#include "base/errors.h"
#include "base/job.h"
#include "check/report.h"

#include <stdlib.h>

/* Whatever was on its way when the last PE got stuck has arrived after this long. */
#define QUIET_NS UINT64_C(1000000000)

enum { MOST_PES_SHOWN = 32, MOST_ABSENT_SHOWN = 8 };

struct inquiry {
    const struct oriel_posting *postings;
    bool *suspect;
    int suspects;
};

static size_t waits_of(const struct oriel_posting *posting) {
    return posting->wait_count < ORIEL_POSTED_WAITS ? posting->wait_count : ORIEL_POSTED_WAITS;
}

static const struct oriel_posted_lock *find_holder(const struct inquiry *inquiry,
                                                   struct oriel_place place, int *pe) {
    for (*pe = 0; *pe < oriel_job.npes; ++*pe) {
        const struct oriel_posting *posting = &inquiry->postings[*pe];
        for (size_t i = 0; inquiry->suspect[*pe] && i < posting->lock_count; i++) {
            if (i == ORIEL_POSTED_LOCKS) break;
            const struct oriel_posted_lock *lock = &posting->locks[i];
            if (lock->place.segment == place.segment && lock->place.offset == place.offset)
                return lock;
        }
    }
    return NULL;
}

/* Whether the PE is stuck somewhere else than at the wait's meeting. */
static bool stays_away(const struct inquiry *inquiry, int pe,
                       const struct oriel_posted_wait *wait) {
    const struct oriel_posting *posting = &inquiry->postings[pe];
    if (!inquiry->suspect[pe] || posting->wait_count > ORIEL_POSTED_WAITS) return false;
    for (size_t i = 0; i < waits_of(posting); i++) {
        const struct oriel_posted_wait *other = &posting->waits[i];
        if (other->kind == ORIEL_AWAITS_TEAM && other->tag == wait->tag &&
            other->members.start == wait->members.start &&
            other->members.stride == wait->members.stride &&
            other->members.size == wait->members.size)
            return false;
    }
    return true;
}

static bool needs_a_suspect(const struct inquiry *inquiry, const struct oriel_posted_wait *wait) {
    int pe;
    if (wait->kind == ORIEL_AWAITS_LOCK) return find_holder(inquiry, wait->lock, &pe);
    for (int rank = 0; wait->kind == ORIEL_AWAITS_TEAM && rank < wait->members.size; rank++)
        if (stays_away(inquiry, oriel_pe_set_member(&wait->members, rank), wait)) return true;
    return false;
}

static bool may_be_released(const struct inquiry *inquiry, int pe) {
    const struct oriel_posting *posting = &inquiry->postings[pe];
    if (inquiry->suspects == oriel_job.npes) return false;
    for (size_t i = 0; i < waits_of(posting); i++)
        if (!needs_a_suspect(inquiry, &posting->waits[i])) return true;
    return posting->wait_count > ORIEL_POSTED_WAITS;
}

static void print_cause(FILE *text, const struct inquiry *inquiry,
                        const struct oriel_posted_wait *wait) {
    int pe, absent = 0;
    if (wait->kind == ORIEL_AWAITS_LOCK) {
        const struct oriel_posted_lock *lock = find_holder(inquiry, wait->lock, &pe);
        if (lock)
            fprintf(text, ", which PE %d holds since %s", pe, lock->line);
        else
            fputs(", which no PE is known to hold (a lock must start as 0 on every PE)", text);
    }
    for (int rank = 0; wait->kind == ORIEL_AWAITS_TEAM && rank < wait->members.size; rank++) {
        pe = oriel_pe_set_member(&wait->members, rank);
        if (stays_away(inquiry, pe, wait) && absent++ < MOST_ABSENT_SHOWN)
            fprintf(text, "%s PE %d", absent == 1 ? ", for" : ",", pe);
    }
    if (absent > MOST_ABSENT_SHOWN) fprintf(text, " and %d more", absent - MOST_ABSENT_SHOWN);
}

static bool waits_like_the_last(const struct inquiry *inquiry, int pe) {
    const struct oriel_posting *posting = &inquiry->postings[pe];
    return pe && inquiry->suspect[pe - 1] && posting->wait_count == 1 &&
           posting[-1].wait_count == 1 &&
           !strcmp(posting->waits[0].text, posting[-1].waits[0].text);
}

static _Noreturn void report_deadlock(const struct inquiry *inquiry, const char *routine) {
    struct oriel_report report;
    FILE *text = oriel_report_begin(&report);
    if (inquiry->suspects == oriel_job.npes)
        fputs("deadlock: every PE is waiting", text);
    else
        fprintf(text, "deadlock: %d PEs wait for each other", inquiry->suspects);
    int left_out = 0;
    for (int pe = 0; pe < oriel_job.npes; pe++) {
        const struct oriel_posting *posting = &inquiry->postings[pe];
        if (!inquiry->suspect[pe]) continue;
        if (pe >= MOST_PES_SHOWN && waits_like_the_last(inquiry, pe)) {
            left_out++;
            continue;
        }
        for (size_t i = 0; i < waits_of(posting); i++) {
            fprintf(text, "\n    PE %d waits %s", pe, posting->waits[i].text);
            print_cause(text, inquiry, &posting->waits[i]);
        }
    }
    if (left_out) fprintf(text, "\n    %d more PEs wait like the one before them.", left_out);
    oriel_report_end(&report, routine);
}

void oriel_postings_judge(const struct oriel_posting *postings, const char *routine) {
    int pes = oriel_job.npes;
    struct inquiry inquiry = {postings, oriel_allocate(pes, sizeof(bool)), 0};

    /* The suspects were all stuck throughout one stretch of time. */
    uint64_t end = postings[oriel_job.pe].until_ns - QUIET_NS / 4;
    for (int pe = 0; pe < pes; pe++) {
        const struct oriel_posting *posting = &postings[pe];
        inquiry.suspect[pe] =
            posting->since_ns && posting->since_ns + QUIET_NS <= end && posting->until_ns >= end;
        inquiry.suspects += inquiry.suspect[pe];
    }
    for (int before = 0; before != inquiry.suspects;) {
        before = inquiry.suspects;
        for (int pe = 0; pe < pes; pe++) {
            if (!inquiry.suspect[pe] || !may_be_released(&inquiry, pe)) continue;
            inquiry.suspect[pe] = false;
            inquiry.suspects--;
        }
    }
    if (inquiry.suspect[oriel_job.pe]) report_deadlock(&inquiry, routine);
    free(inquiry.suspect);
}
