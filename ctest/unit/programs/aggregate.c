/* When buffered records leave, on a made-up clock where a send takes SEND_NS. */
#include "net/aggregate.h"
#include "expect.h"

enum { SEND_NS = 8000, LONG_NS = 10000000, PES = 64 };

static struct oriel_pace pace;
static struct oriel_aggregation states[PES], *state = states;
static uint64_t now = LONG_NS;
static long messages;

static void send(void) {
    oriel_aggregation_sent(&pace, state, now, now + SEND_NS);
    now += SEND_NS;
    messages++;
}

/* Returns whether it left at once. */
static bool issue(uint64_t after_ns, bool notifies) {
    now += after_ns;
    bool leaves = oriel_aggregation_add(&pace, state, now, notifies);
    if (leaves) send();
    return leaves;
}

static void wait_for(uint64_t duration_ns) {
    oriel_aggregation_wait(&pace, state, now);
    if (state->buffered_ns) send();
    now += duration_ns;
}

static void lone_operations_leave_at_once(void) {
    for (int i = 0; i < 20; i++) EXPECT(issue(LONG_NS, false));
}

static void a_stream_shares_messages(void) {
    messages = 0;
    for (int i = 0; i < 100000; i++) {
        issue(50, false);
        EXPECT(!state->buffered_ns || now - pace.sending_ns - state->buffered_ns <= 200000);
    }
    EXPECT(messages > 10 && messages < 50);
}

static void the_end_of_a_stream_becomes_overdue(void) {
    EXPECT(issue(LONG_NS, false));
    EXPECT(!issue(50, false));
    EXPECT(!oriel_aggregation_overdue(&pace, state, now + 50));
    EXPECT(oriel_aggregation_overdue(&pace, state, now + 50000));
    send();
    EXPECT(!oriel_aggregation_overdue(&pace, state, now + LONG_NS));
}

static void a_flag_follows_its_data_at_once(void) {
    for (int i = 0; i < 20; i++) {
        EXPECT(issue(LONG_NS, false));
        EXPECT(issue(50, true));
    }
}

static void a_tight_handoff_is_one_message(void) {
    for (int i = 0; i < 110; i++) {
        if (i == 10) messages = 0;
        issue(50, false);
        issue(50, true);
        wait_for(SEND_NS);
    }
    EXPECT_EQ(messages, 100);
    EXPECT(issue(LONG_NS, false));
}

/* Put, quiet, put a flag, and spin with no call: nothing would come to send that flag. */
static void a_flag_after_a_quiet_is_never_held(void) {
    for (int i = 0; i < 20; i++) {
        issue(50000, false);
        wait_for(SEND_NS);
        EXPECT(issue(50, false));
    }
}

/* The time that it takes to send to the other PEs is no pause of the caller's. */
static void a_stream_over_many_pes_shares_messages(void) {
    for (int pes = 2; pes <= PES; pes *= 2) {
        now += LONG_NS;
        messages = 0;
        for (int i = 0; i < 100000; i++) {
            state = &states[i % pes];
            issue(50, false);
        }
        EXPECT(messages < 50L * pes);
    }
    for (state = states; state < states + PES; state++) wait_for(0);
}

static void lone_operations_to_several_pes_leave_at_once(void) {
    for (int i = 0; i < 20; i++)
        for (state = states; state < states + 4; state++)
            EXPECT(issue(state == states ? 50000 : 50, false));
}

static int records_that_skip_the_clock(void) {
    int skipped = 0;
    while (oriel_pace_skips_clock(&pace)) skipped++;
    return skipped;
}

static void only_a_quick_burst_skips_the_clock(void) {
    state = states;
    for (int i = 0; i < 20; i++) {
        issue(i < 10 ? LONG_NS : 5000, false);
        EXPECT_EQ(records_that_skip_the_clock(), 0);
    }
    for (int i = 0; i < 10; i++) issue(50, false);
    EXPECT(records_that_skip_the_clock() >= 50);
    EXPECT(issue(LONG_NS, false));
    EXPECT_EQ(records_that_skip_the_clock(), 0);
}

/* Even where PEs outnumber cores, a lone record leaves at once, and a burst's end in the end. */
static void a_crowded_stream_outlasts_a_time_slice(void) {
    pace.scatters = pace.crowded = true;
    EXPECT(issue(LONG_NS, false));
    EXPECT(!issue(50, false));
    EXPECT(!oriel_aggregation_overdue(&pace, state, now + LONG_NS));
    EXPECT(oriel_aggregation_overdue(&pace, state, now + 20UL * LONG_NS));
    pace.crowded = false;
    EXPECT(oriel_aggregation_overdue(&pace, state, now + 300000));
}

int main(void) {
    lone_operations_leave_at_once();
    a_stream_shares_messages();
    the_end_of_a_stream_becomes_overdue();
    a_flag_follows_its_data_at_once();
    a_tight_handoff_is_one_message();
    a_flag_after_a_quiet_is_never_held();
    a_stream_over_many_pes_shares_messages();
    lone_operations_to_several_pes_leave_at_once();
    only_a_quick_burst_skips_the_clock();
    a_crowded_stream_outlasts_a_time_slice();
    return 0;
}
