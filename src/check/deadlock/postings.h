/* What stuck PEs tell each other, in shared memory under one lock. */
#ifndef ORIEL_CHECK_DEADLOCK_POSTINGS_H
#define ORIEL_CHECK_DEADLOCK_POSTINGS_H

#include "core/team.h"

enum { ORIEL_POSTED_WAITS = 8, ORIEL_POSTED_LOCKS = 16, ORIEL_POSTED_TEXT = 768 };

struct oriel_posted_wait {
    enum { ORIEL_AWAITS_ANYONE, ORIEL_AWAITS_LOCK, ORIEL_AWAITS_TEAM } kind;
    struct oriel_place lock;
    struct oriel_pe_set members; /* without a table, which on one host changes nothing */
    int tag;
    char text[ORIEL_POSTED_TEXT];
};

struct oriel_posted_lock {
    struct oriel_place place;
    char line[ORIEL_POSTED_TEXT];
};

struct oriel_posting {
    /* The PE was stuck from `since` until at least `until`. Both are 0 if it is not stuck. */
    uint64_t since_ns, until_ns;
    size_t wait_count, lock_count; /* these may exceed what the arrays hold */
    struct oriel_posted_wait waits[ORIEL_POSTED_WAITS];
    struct oriel_posted_lock locks[ORIEL_POSTED_LOCKS];
};

/* Whether another PE could end this call's wait, and nothing inside the library will. */
bool oriel_posting_applies(const struct oriel_call *call);

/* Slow, since it looks up lines. */
void oriel_posting_add_wait(struct oriel_posting *posting, const struct oriel_call *call);
void oriel_posting_add_locks(struct oriel_posting *posting);

/* Ends the job if this PE is part of a deadlock. */
void oriel_postings_judge(const struct oriel_posting *postings, const char *routine);

#endif
