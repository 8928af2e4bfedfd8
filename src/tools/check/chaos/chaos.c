#include "tools/check/chaos/chaos.h"

#include "base/errors.h"
#include "base/hash.h"
#include "base/helper_thread.h"
#include "base/spin_lock.h"
#include "platform/inspect.h"
#include "tools/check/chaos/lock_order.h"
#include "tools/common/delayed.h"
#include "tools/common/runtime.h"

#include <inttypes.h>
#include <shmem.h>

enum {
    MOST_DELAYED = 64,
    READS_FOR_A_DELIVERY = 16,
    MICROSECOND = 1000,
    MILLISECOND = 1000 * MICROSECOND,
};

static atomic_bool running, pointers_taken;
static pthread_t delivery_thread;

/* Not a mutex: the holder may be waiting for another PE, so those who wait for it must poll MPI. */
static struct oriel_spin_lock queue_lock;
static struct oriel_delay_queue queue;
static uint64_t random_state, reads, stalls, overdue, next_delivery_ns;

static bool try_lock_queue(void *unused) {
    (void)unused;
    return oriel_spin_try_lock(&queue_lock);
}

/* This wait suspends no task. A suspended task could be given the lock while a handler on its
 * worker waits for the same lock, and neither would go on. */
static void lock_queue(const struct oriel_call *call) {
    oriel_runtime.wait(call, try_lock_queue, NULL);
}

/* How long to pause after a delivery that overtook another, so that other PEs can act on it. The
 * pauses get shorter as the run goes on. */
static uint64_t next_stall_ns(void) {
    stalls++;
    if (stalls <= 16) return 20 * MILLISECOND;
    return stalls <= 256 || stalls % 251 == 0 ? 500 * MICROSECOND : 0;
}

/* Delivers one operation. Returns whether it overtook another, or -1 if there was none. */
static int deliver_one(struct oriel_selection selection) {
    struct oriel_delayed *next = oriel_delayed_next(&queue, selection);
    if (!next) return -1;
    bool overtakes = next != oriel_delayed_oldest(&queue, selection);
    oriel_delayed_deliver(&queue, next);
    return overtakes;
}

static void deliver_all(struct oriel_selection selection) {
    bool stalled = false;
    for (int overtook; (overtook = deliver_one(selection)) >= 0;) {
        if (!overtook || stalled) continue;
        uint64_t stall = next_stall_ns();
        if (stall) oriel_sleep_ns(stall);
        stalled = true;
    }
}

static void deliver_selected(const struct oriel_call *call, struct oriel_selection selection) {
    if (!queue.count) return;
    lock_queue(call);
    deliver_all(selection);
    oriel_spin_unlock(&queue_lock);
}

void oriel_chaos_complete(const struct oriel_call *call, const struct oriel_context *context) {
    deliver_selected(call, (struct oriel_selection){context, -1, false});
}

static void deliver_one_if_due(void) {
    if (oriel_now_ns() < next_delivery_ns) return;
    if (deliver_one(ORIEL_ALL_DELAYED) > 0) next_delivery_ns = oriel_now_ns() + next_stall_ns();
}

void oriel_chaos_idle(const struct oriel_call *call) {
    bool awaits_others = call->kind == ORIEL_CALL_CONDITION || call->kind == ORIEL_CALL_LOCK ||
                         call->kind == ORIEL_CALL_TASKS;
    if (!queue.count || !awaits_others || !oriel_spin_try_lock(&queue_lock)) return;
    deliver_one_if_due();
    oriel_spin_unlock(&queue_lock);
}

/* Operations must arrive even if their PE makes no further call. The delay shrinks for a program
 * that keeps relying on this. */
static void *deliver_overdue(void *unused) {
    oriel_inspect_hide_thread(true);
    while (running) {
        oriel_sleep_ns(MILLISECOND / 2);
        if (!queue.count || !oriel_spin_try_lock(&queue_lock)) continue;
        uint64_t longest_delay = overdue < 4    ? 250 * MILLISECOND
                                 : overdue < 32 ? 10 * MILLISECOND
                                                : 0;
        if (queue.count && oriel_now_ns() - queue.operations[0]->since_ns > longest_delay) {
            overdue++;
            deliver_all(ORIEL_ALL_DELAYED);
        }
        oriel_spin_unlock(&queue_lock);
    }
    return unused;
}

static void delay(const struct oriel_call *call) {
    lock_queue(call);
    while (oriel_delayed_full(&queue, MOST_DELAYED)) deliver_one(ORIEL_ALL_DELAYED);
    struct oriel_delayed *op = oriel_delayed_add(&queue, call);
    op->due = ~((op->number << 16) + oriel_random(&random_state) % (3 << 16)); /* newest first */
    op->since_ns = oriel_now_ns();
    oriel_spin_unlock(&queue_lock);
}

/* A PE that reads again and again may be polling for an answer to what it has sent. */
static void count_read(const struct oriel_call *call) {
    if (!queue.count) return;
    lock_queue(call);
    if (++reads % READS_FOR_A_DELIVERY == 0) deliver_one_if_due();
    oriel_spin_unlock(&queue_lock);
}

static void fence(const struct oriel_call *call) {
    lock_queue(call);
    oriel_delayed_fence(&queue, call);
    oriel_spin_unlock(&queue_lock);
}

bool oriel_chaos_delay(const struct oriel_call *call) {
    if (!running) return false;
    if (oriel_can_delay(call)) {
        delay(call);
        return true;
    }
    oriel_lock_order_delay(call);
    oriel_deliver_before(call, pointers_taken, deliver_selected);
    if (oriel_is_fence(call)) fence(call);
    if (call->kind == ORIEL_CALL_TRANSFER || call->kind == ORIEL_CALL_ATOMIC) count_read(call);
    return false;
}

void oriel_chaos_pointer_taken(void) {
    if (!running || atomic_exchange(&pointers_taken, true)) return;
    struct oriel_call call = {.kind = ORIEL_CALL_ORDER, .site = {"shmem_ptr", NULL}};
    deliver_selected(&call, (struct oriel_selection){NULL, -1, true});
}

void oriel_chaos_start(const struct oriel_call *call) {
    if (!oriel_runtime.settings->chaos.given) return;
    struct oriel_site site = {call->site.routine, NULL};
    uint64_t seed = oriel_tool_seed(call, &oriel_runtime.settings->chaos);
    if (oriel_runtime.job->polls_mpi &&
        oriel_runtime.job->mpi_thread_level < SHMEM_THREAD_MULTIPLE) {
        if (oriel_runtime.job->pe == 0)
            oriel_warn(site, "chaos is off: it needs MPI_THREAD_MULTIPLE, which MPI did not give");
        return;
    }
    if (oriel_runtime.job->pe == 0)
        oriel_note(site, "chaos seed %" PRIu64 " (repeat it with oshrun --chaos=%" PRIu64 ")", seed,
                   seed);
    oriel_lock_order_start(seed);
    random_state = seed;
    random_state = oriel_random(&random_state) + (uint64_t)oriel_runtime.job->pe;
    reads = stalls = overdue = 0;
    running = true;
    if (!oriel_start_helper_thread(&delivery_thread, NULL, deliver_overdue))
        oriel_fail(site, "cannot start a thread; raise the limit on processes (ulimit -u)");
}

void oriel_chaos_stop(void) {
    if (atomic_exchange(&running, false)) pthread_join(delivery_thread, NULL);
    oriel_delayed_clear(&queue); /* left by a program that exits without finalizing */
    pointers_taken = false;
}
