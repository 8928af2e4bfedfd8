#include "profile/run.h"

void run_add(struct run *run, const struct pe_profile_head *head) {
    uint64_t waiting = total_waiting(&head->waiting);
    struct pe_share share = {head->pe,
                             head->profiled ? (double)waiting / (double)head->profiled : 0};
    bool first = !run->gathered_pes++;
    if (first || share.waiting < run->least_waiting.waiting) run->least_waiting = share;
    if (first || share.waiting > run->most_waiting.waiting) run->most_waiting = share;
    if (head->elapsed > run->elapsed) run->elapsed = head->elapsed;
    run->profiled += head->profiled;
    run->waiting += waiting;
    run->events += head->events;
    run->dropped_events += head->dropped_events;
    add_counts(&run->counts, &head->counts);
}
