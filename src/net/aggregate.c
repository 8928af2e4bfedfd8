#include "net/aggregate.h"

enum {
    MAX_AGE_NS = 200000,
    SENDS_AN_AGE = 24,
    MIN_GAP_NS = 1000,
    MAX_GAP_NS = 40000,
    PROMPT_NS = 4000,
    PROMPT_WAITS_TO_TRUST = 4,
    WIDEST_FAN_OUT = 16,
    CROWDED_AGE_NS = 100000000,
    QUICK_RECORD_NS = 500,
    LONGEST_SKIP = 60, /* with the record that reads the clock, a prime: all bins get their turn */
};

static uint64_t stream_time(const struct oriel_pace *pace, uint64_t now_ns) {
    return now_ns - pace->sending_ns;
}

/* The result is signed, because the stream's clock can go back when several threads send at
 * once. */
static int64_t elapsed(uint64_t from_ns, uint64_t to_ns) { return (int64_t)(to_ns - from_ns); }

/* Records that come closer together than this are one burst. */
static int64_t gap_ns(const struct oriel_pace *pace) {
    int64_t gap = 2 * (int64_t)pace->send_cost_ns;
    return gap < MIN_GAP_NS ? MIN_GAP_NS : gap < MAX_GAP_NS ? gap : MAX_GAP_NS;
}

/* To send what a scattering stream has buffered costs a message to every host, so only a long
 * pause is worth that. */
static bool has_paused(const struct oriel_pace *pace, uint64_t now) {
    int64_t skipped_ns = (int64_t)pace->skip_length * QUICK_RECORD_NS;
    return elapsed(pace->appended_ns, now) >
           (pace->scatters ? MAX_AGE_NS : gap_ns(pace) + skipped_ns);
}

/* Where a send is slow, records may wait longer, so that sending stays a small part of the time. */
static int64_t age_limit_ns(const struct oriel_pace *pace) {
    int64_t sends_ns = SENDS_AN_AGE * (int64_t)pace->send_cost_ns;
    return sends_ns > MAX_AGE_NS ? sends_ns : MAX_AGE_NS;
}

/* A stream over more bins takes longer to fill each, so their records may wait longer. A crowded
 * stream stands still while other PEs run, so its records wait for about one round of time slices.
 */
static bool is_old(const struct oriel_pace *pace, const struct oriel_aggregation *a, uint64_t now) {
    if (pace->crowded) return elapsed(a->buffered_ns, now) > CROWDED_AGE_NS;
    int64_t bins = pace->fan_out < WIDEST_FAN_OUT ? pace->fan_out : WIDEST_FAN_OUT;
    return elapsed(a->buffered_ns, now) > age_limit_ns(pace) * (bins > 1 ? bins : 1);
}

bool oriel_pace_in_burst(const struct oriel_pace *pace, uint64_t now_ns) {
    return pace->in_burst && !has_paused(pace, stream_time(pace, now_ns));
}

void oriel_pace_resume(struct oriel_pace *pace, uint64_t now_ns) {
    atomic_store_explicit(&pace->appended_ns, stream_time(pace, now_ns), memory_order_relaxed);
}

/* The longer a quick burst has lasted, the more of its records skip the clock. */
static void note_record(struct oriel_pace *pace, uint64_t now, bool resumes) {
    int length = pace->skip_length;
    bool quick = elapsed(pace->appended_ns, now) <= (int64_t)(length + 1) * QUICK_RECORD_NS;
    length = resumes || !pace->in_burst ? 0 : quick ? 4 * length + 3 : length / 2;
    if (length > LONGEST_SKIP) length = LONGEST_SKIP;
    atomic_store_explicit(&pace->skip_length, (uint16_t)length, memory_order_relaxed);
    atomic_store_explicit(&pace->records_to_skip, (uint16_t)length, memory_order_relaxed);
    if (resumes) atomic_store_explicit(&pace->resumed_ns, now, memory_order_relaxed);
    atomic_store_explicit(&pace->appended_ns, now, memory_order_relaxed);
    atomic_store_explicit(&pace->in_burst, true, memory_order_relaxed);
}

/* Whether the caller is in a tight loop that ends each burst with a wait, such as put and quiet.
 * The wait then sends the whole burst in one message, and sending the first record early would only
 * add a second message. */
static bool wait_will_follow(const struct oriel_pace *pace, const struct oriel_aggregation *a,
                             uint64_t now) {
    return a->prompt_waits >= PROMPT_WAITS_TO_TRUST && elapsed(a->sent_ns, now) < 4 * gap_ns(pace);
}

bool oriel_aggregation_add(struct oriel_pace *pace, struct oriel_aggregation *a, uint64_t now_ns,
                           bool notifies) {
    uint64_t now = stream_time(pace, now_ns);
    bool resumes = has_paused(pace, now), follows_wait = !pace->in_burst;
    note_record(pace, now, resumes);
    /* After a pause, the first record leaves at once, and so does the first for each PE that has
     * nothing buffered. Other PEs' records keep gathering, or one short delay in a stream over many
     * PEs would cost a message to each. A stream that scatters sends only the very first. */
    bool paused = resumes || (!a->buffered_ns && (a->appended_ns < pace->resumed_ns ||
                                                  elapsed(a->appended_ns, now) > MAX_AGE_NS));
    bool first = pace->scatters ? resumes || follows_wait : paused || !a->in_burst;
    if (paused && a->in_burst) a->prompt_waits = 0;
    a->in_burst = true;
    a->appended_ns = now;
    a->notifying |= notifies;
    if (!a->buffered_ns) a->buffered_ns = now;
    if (is_old(pace, a, now)) return true;
    if (wait_will_follow(pace, a, now)) return false;
    return first || (notifies && elapsed(a->notified_ns, now) > gap_ns(pace));
}

void oriel_aggregation_wait(struct oriel_pace *pace, struct oriel_aggregation *a, uint64_t now_ns) {
    atomic_store_explicit(&pace->in_burst, false, memory_order_relaxed);
    if (!a->in_burst) return;
    a->in_burst = false;
    if (elapsed(a->appended_ns, stream_time(pace, now_ns)) > PROMPT_NS)
        a->prompt_waits = 0;
    else if (a->prompt_waits < PROMPT_WAITS_TO_TRUST)
        a->prompt_waits++;
}

bool oriel_aggregation_overdue(const struct oriel_pace *pace, const struct oriel_aggregation *a,
                               uint64_t now_ns) {
    uint64_t now = stream_time(pace, now_ns);
    return a->buffered_ns && ((has_paused(pace, now) && !pace->crowded) || is_old(pace, a, now));
}

void oriel_aggregation_sent(struct oriel_pace *pace, struct oriel_aggregation *a, uint64_t start_ns,
                            uint64_t end_ns) {
    uint64_t cost = end_ns - start_ns < MAX_GAP_NS ? end_ns - start_ns : MAX_GAP_NS;
    pace->send_cost_ns = (uint32_t)((3 * (uint64_t)pace->send_cost_ns + cost) / 4);
    pace->sending_ns += end_ns - start_ns;
    a->sent_ns = stream_time(pace, end_ns);
    if (a->notifying) a->notified_ns = a->sent_ns;
    a->notifying = false;
    a->buffered_ns = 0;
}
