/* When and where handlers run. PE 0 sends to PE 1. */
#include "crew.h"

enum { MOST_IN_FLIGHT = 64, FLOOD = 300, TOGETHER = 3 };

static int count_id, meet_id, stall_id;
static atomic_long counted, met, sent;
static long looked;

static void count(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)pe;
    ++*(atomic_long *)state;
}

static void while_target_computes(void) {
    if (me == 0) shmemx_am_send(count_id, NULL, 0, 1);
    if (me == 1) sleep_until(&counted, 1);
}

/* Returns only when as many threads are in it. */
static void meet(const void *payload, size_t bytes, int pe, void *state) {
    count(payload, bytes, pe, state);
    sleep_until(state, TOGETHER);
}

static void poll_until_met(int unused) {
    (void)unused;
    while (met < TOGETHER) shmemx_am_poll();
}

static void several_at_once(void) {
    for (int i = 0; me == 0 && i < TOGETHER; i++) shmemx_am_send(meet_id, NULL, 0, 1);
    if (me == 1) run_crew(TOGETHER, poll_until_met);
}

static void stall(const void *payload, size_t bytes, int pe, void *state) {
    while (!shmem_long_atomic_fetch(&looked, 0)) usleep(1000);
    count(payload, bytes, pe, state);
}

/* The messages are too long to share an MPI message, so one limit holds on every path. */
static void flood(int target) {
    static const char payload[8192];
    for (; sent < FLOOD; sent++) shmemx_am_send(stall_id, payload, sizeof payload, target);
    shmemx_am_quiet();
}

/* PE 1's handlers stall until PE 0 has seen its sender stop, and has sent elsewhere. */
static void slow_receiver(void) {
    if (me == 0) {
        struct worker sender;
        start_worker(&sender, flood, 1);
        sleep_until(&sent, MOST_IN_FLIGHT);
        usleep(20000);
        EXPECT_EQ(sent, MOST_IN_FLIGHT);
        for (int i = 0; i < FLOOD; i++) shmemx_am_send(count_id, NULL, 0, 0);
        sleep_until(&counted, FLOOD);
        shmem_long_atomic_set(&looked, 1, 0);
        join_worker(&sender);
    }
}

int main(void) {
    static atomic_long stalled;
    start_pe(SHMEM_THREAD_MULTIPLE);
    count_id = shmemx_am_register(count, &counted);
    meet_id = shmemx_am_register(meet, &met);
    stall_id = shmemx_am_register(stall, &stalled);
    while_target_computes();
    shmem_barrier_all();
    several_at_once();
    shmemx_am_quiet();
    shmem_barrier_all();
    slow_receiver();
    shmem_barrier_all();
    EXPECT_EQ(stalled, me == 1 ? FLOOD : 0);
    shmem_finalize();
    return 0;
}
