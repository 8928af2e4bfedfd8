/* What the checker has found. */
#ifndef ORIEL_TOOLS_CHECK_REPORT_FINDING_H
#define ORIEL_TOOLS_CHECK_REPORT_FINDING_H

#include "tools/common/symbols/call_stack.h"

enum oriel_finding_kind {
    ORIEL_FINDING_RACE,
    ORIEL_FINDING_DEADLOCK,
    ORIEL_FINDING_MISMATCH,
    ORIEL_FINDING_MISUSE,
    ORIEL_FINDING_OVERRUN,
    ORIEL_FINDING_USE_AFTER_FREE,
    ORIEL_FINDING_UNINITIALIZED,
    ORIEL_FINDING_CRASH,
    ORIEL_FINDING_TIMEOUT,
    ORIEL_FINDING_UNCHECKED,
    ORIEL_FINDING_SUSPICIOUS,
    ORIEL_FINDING_KINDS
};

/* The name is the kind's in suppressions and in SARIF. */
extern const struct oriel_finding_rule {
    const char *name, *description, *explanation;
    bool can_be_suppressed;
} oriel_finding_rules[ORIEL_FINDING_KINDS];

/* A point in a PE's run, as the race detector counts: its latest milestone, and the actor's epoch.
 */
struct oriel_moment {
    uint32_t milestone;
    uint64_t epoch;
};

/* One of the accesses or calls that a finding is about. */
struct oriel_side {
    int pe;
    oriel_stack_id stack;
    const char *role;  /* names the stack, as in "the allocation"; may be NULL */
    uint32_t barriers; /* in a race: how many barriers and syncs its PE had passed */
    bool waits_for_pe; /* in a deadlock: it needs that PE, which holds its lock or is late */
    int awaited_pe;
    /* In a race: when and by which routine it was made, such as "writes it", and what "it" is. */
    struct oriel_moment moment;
    const char *routine, *verb, *memory;
};

enum { ORIEL_MOST_SIDES = 8 };

struct oriel_finding {
    enum oriel_finding_kind kind;
    const char *routine;
    /* In the message's order; those without a stack are left out. A race is shown at its last
     * side, and any other finding at its first. */
    struct oriel_side sides[ORIEL_MOST_SIDES];
};

#endif
