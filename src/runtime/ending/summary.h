/* The states of many PEs in a few bytes, as hosts pass them along the tree. */
#ifndef ORIEL_RUNTIME_ENDING_SUMMARY_H
#define ORIEL_RUNTIME_ENDING_SUMMARY_H

#include "runtime/ending/pe_status.h"

/* Zeroed, it covers no PE. */
struct oriel_summary {
    int32_t pes[ORIEL_PE_STATES];       /* how many are in each state */
    int32_t lowest_pe[ORIEL_PE_STATES]; /* valid where there are any */
    int32_t bypassed_hosts;             /* they were silent, so the request went round them */
    bool tool_failed;                   /* a tool wants the job to end with an error */
    uint64_t age_ns;                    /* of the oldest state in it */
};

void oriel_summary_add_pe(struct oriel_summary *summary, int pe, enum oriel_pe_state state);
void oriel_summary_merge(struct oriel_summary *summary, const struct oriel_summary *more);

/* How many PEs have a known state. */
int oriel_summary_known(const struct oriel_summary *summary);

#endif
