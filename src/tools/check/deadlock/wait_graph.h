/* The wait-for graph: what each blocked PE waits for and holds. */
#ifndef ORIEL_TOOLS_CHECK_DEADLOCK_WAIT_GRAPH_H
#define ORIEL_TOOLS_CHECK_DEADLOCK_WAIT_GRAPH_H

#include "core/team.h"
#include "tools/common/symbols/call_stack.h"

enum { ORIEL_LISTED_WAITS = 8, ORIEL_LISTED_LOCKS = 16, ORIEL_DESCRIPTION_BYTES = 768 };

/* Why a wait for a flag may never end. A report gives the hint with the highest of these. */
enum oriel_hint {
    ORIEL_HINT_NONE,
    ORIEL_HINT_NEVER_WRITTEN,
    ORIEL_HINT_PLAIN_LOADS,
    ORIEL_HINT_OTHER_COPY,
    ORIEL_HINT_WIPED_OUT,
    ORIEL_HINT_RUN_PAST,
};

/* A word of this PE's that does not satisfy a wait or a test. */
struct oriel_awaited_word {
    struct oriel_place place;
    oriel_type type; /* 0 if there is no such word */
    int cmp;
    uint64_t wanted, found;
    bool is_one_of_many; /* a later element would do as well */
};

struct oriel_blocked_call {
    enum { ORIEL_AWAITS_ANYONE, ORIEL_AWAITS_LOCK, ORIEL_AWAITS_TEAM } kind;
    struct oriel_place lock;
    struct oriel_pe_set members; /* without a table */
    int tag;
    char routine[64];
    char text[ORIEL_DESCRIPTION_BYTES];
    size_t stack_bytes;
    char stack[ORIEL_PACKED_STACK_BYTES];
};

struct oriel_lock_holding {
    struct oriel_place place;
    char line[ORIEL_DESCRIPTION_BYTES];
};

struct oriel_blocked_pe {
    /* The PE was blocked from `since` until at least `until`. Both are 0 if it is not blocked. */
    uint64_t since_ns, until_ns;
    size_t wait_count, lock_count; /* these may exceed what the arrays hold */
    struct oriel_blocked_call waits[ORIEL_LISTED_WAITS];
    struct oriel_lock_holding locks[ORIEL_LISTED_LOCKS];
    enum oriel_hint hint;
    char hint_text[2 * ORIEL_DESCRIPTION_BYTES]; /* whole lines of a report */
};

struct oriel_poll {
    struct oriel_site site; /* without a routine if the loop makes no call */
    struct oriel_place place;
    int pe;
    oriel_stack_id stack;
    struct oriel_awaited_word awaited; /* by a test */
};

struct oriel_poller_thread {
    long id;
    uint64_t fingerprint; /* changes if the thread gets anywhere */
    struct oriel_poll poll;
};

/* Whether only another PE's program can end this call's wait. */
bool oriel_waits_for_other_pes(const struct oriel_call *call);

/* The first word that does not satisfy the condition. */
struct oriel_awaited_word oriel_awaited_word(const struct oriel_condition *condition);

/* Slow, since it looks up lines. */
void oriel_describe_wait(struct oriel_blocked_pe *entry, const struct oriel_call *call,
                         oriel_stack_id stack);
void oriel_describe_poll(struct oriel_blocked_pe *entry, const struct oriel_poll *poll);
void oriel_describe_locks(struct oriel_blocked_pe *entry);

/* Ends the job if that PE is part of a deadlock. */
void oriel_wait_graph_check(const struct oriel_blocked_pe *entries, int blocked_pe);

/* Ends the job with a deadlock of all PEs. */
_Noreturn void oriel_wait_graph_report_all(const struct oriel_blocked_pe *entries);

#endif
