#include "runtime/ending/summary.h"

static void add(struct oriel_summary *summary, int state, int pes, int lowest_pe) {
    if (pes > 0 && (summary->pes[state] == 0 || lowest_pe < summary->lowest_pe[state]))
        summary->lowest_pe[state] = lowest_pe;
    summary->pes[state] += pes;
}

void oriel_summary_add_pe(struct oriel_summary *summary, int pe, enum oriel_pe_state state) {
    add(summary, (int)state, 1, pe);
}

void oriel_summary_merge(struct oriel_summary *summary, const struct oriel_summary *more) {
    for (int state = 0; state < ORIEL_PE_STATES; state++)
        add(summary, state, more->pes[state], more->lowest_pe[state]);
    summary->bypassed_hosts += more->bypassed_hosts;
    summary->tool_failed |= more->tool_failed;
    if (more->age_ns > summary->age_ns) summary->age_ns = more->age_ns;
}

int oriel_summary_known(const struct oriel_summary *summary) {
    int known = 0;
    for (int state = ORIEL_PE_UNKNOWN + 1; state < ORIEL_PE_STATES; state++)
        known += summary->pes[state];
    return known;
}
