#include "net/aggregate.h"

enum {
    MAX_AGE_NS = 200000,
    MIN_GAP_NS = 1000,
    MAX_GAP_NS = 40000,
    PROMPT_NS = 4000,
    PROMPT_WAITS_TO_TRUST = 4,
};

/* Records that come closer together than this are one burst. */
static uint64_t gap_ns(const struct oriel_aggregation *a) {
    uint64_t gap = 2 * (uint64_t)a->send_cost_ns;
    return gap < MIN_GAP_NS ? MIN_GAP_NS : gap < MAX_GAP_NS ? gap : MAX_GAP_NS;
}

/* In a tight loop of put and quiet, or of put, fence, flag and wait, the wait sends the whole burst
 * in one message. Sending its first record ahead would only cost a second one. */
static bool wait_will_follow(const struct oriel_aggregation *a, uint64_t now_ns) {
    return a->prompt_waits >= PROMPT_WAITS_TO_TRUST && now_ns - a->sent_ns < 4 * gap_ns(a);
}

bool oriel_aggregation_add(struct oriel_aggregation *a, uint64_t now_ns, bool notifies) {
    bool paused = now_ns - a->appended_ns > gap_ns(a), first = paused || !a->in_burst;
    if (paused && a->in_burst) a->prompt_waits = 0;
    a->in_burst = true;
    a->appended_ns = now_ns;
    a->notifying |= notifies;
    if (!a->buffered_ns) a->buffered_ns = now_ns;
    if (now_ns - a->buffered_ns > MAX_AGE_NS) return true;
    if (wait_will_follow(a, now_ns)) return false;
    return first || (notifies && now_ns - a->notified_ns > gap_ns(a));
}

void oriel_aggregation_wait(struct oriel_aggregation *a, uint64_t now_ns) {
    if (!a->in_burst) return;
    a->in_burst = false;
    if (now_ns - a->appended_ns > PROMPT_NS)
        a->prompt_waits = 0;
    else if (a->prompt_waits < PROMPT_WAITS_TO_TRUST)
        a->prompt_waits++;
}

bool oriel_aggregation_overdue(const struct oriel_aggregation *a, uint64_t now_ns) {
    return a->buffered_ns &&
           (now_ns - a->appended_ns > gap_ns(a) || now_ns - a->buffered_ns > MAX_AGE_NS);
}

void oriel_aggregation_sent(struct oriel_aggregation *a, uint64_t start_ns, uint64_t end_ns) {
    uint64_t cost = end_ns - start_ns < MAX_GAP_NS ? end_ns - start_ns : MAX_GAP_NS;
    a->send_cost_ns = (uint32_t)((3 * (uint64_t)a->send_cost_ns + cost) / 4);
    /* The time in MPI is no pause of the caller's. */
    a->appended_ns += end_ns - start_ns;
    a->sent_ns = end_ns;
    if (a->notifying) a->notified_ns = end_ns;
    a->notifying = false;
    a->buffered_ns = 0;
}
