#include "tools/check/chaos/chaos.h"

#include "base/errors.h"
#include "base/hash.h"
#include "base/helper_thread.h"
#include "base/spin_lock.h"
#include "contexts/context.h"
#include "platform/inspect.h"
#include "tools/check/chaos/lock_order.h"
#include "tools/common/runtime.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_DELAYED = 64,
    MOST_DELAYED_BYTES = 32 << 20,
    READS_FOR_A_DELIVERY = 16,
    MICROSECOND = 1000,
    MILLISECOND = 1000 * MICROSECOND,
};

struct delayed {
    union {
        struct oriel_call call;
        struct oriel_transfer transfer;
        struct oriel_atomic atomic;
    };
    struct oriel_atomic signal;
    const struct oriel_context *context;
    int pe;
    bool obeys_fence;
    uint64_t number;
    uint64_t fenced_at; /* the first number after its context's next fence, or 0 */
    uint64_t priority;  /* of those that fences allow, the highest is delivered first */
    uint64_t since_ns;
    size_t copied_bytes;
    char copy[];
};

/* Which of the delayed operations to deliver. */
struct selection {
    const struct oriel_context *context; /* NULL for all */
    int pe;                              /* -1 for all */
    bool only_fenced;
};

static atomic_bool running, pointers_taken;
static pthread_t delivery_thread;

/* Not a mutex: the holder may be waiting for another PE, so those who wait for it must poll MPI. */
static struct oriel_spin_lock queue_lock;
static struct delayed *queue[MOST_DELAYED]; /* oldest first */
static atomic_size_t count;
static size_t delayed_bytes;
static uint64_t random_state, issued, reads, stalls, overdue, next_delivery_ns;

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

static bool fences_allow(size_t index) {
    const struct delayed *later = queue[index];
    for (size_t i = 0; later->obeys_fence && i < index; i++) {
        const struct delayed *earlier = queue[i];
        if (earlier->obeys_fence && earlier->context == later->context &&
            earlier->pe == later->pe && earlier->fenced_at && earlier->fenced_at <= later->number)
            return false;
    }
    return true;
}

static bool is_selected(const struct delayed *op, struct selection selection) {
    return (!selection.context || op->context == selection.context) &&
           (selection.pe < 0 || op->pe == selection.pe) &&
           (!selection.only_fenced || (op->obeys_fence && op->fenced_at));
}

static bool perform_and_quiet(void *delayed_call) {
    struct oriel_call *call = delayed_call;
    call->perform(call);
    oriel_tool_quiet(call, oriel_runtime.default_context);
    return true;
}

/* Delivers one operation. Returns whether it overtook another, or -1 if there was none. */
static int deliver_one(struct selection selection) {
    size_t first = SIZE_MAX, chosen = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (!is_selected(queue[i], selection)) continue;
        if (first == SIZE_MAX) first = chosen = i;
        if (queue[i]->priority > queue[chosen]->priority && fences_allow(i)) chosen = i;
    }
    if (chosen == SIZE_MAX) return -1;
    struct delayed *op = queue[chosen];
    /* Inside this wait no handler runs. One that did might need the queue, which is locked. */
    oriel_runtime.wait(&op->call, perform_and_quiet, &op->call);
    memmove(&queue[chosen], &queue[chosen + 1], (count - 1 - chosen) * sizeof(struct delayed *));
    count--;
    delayed_bytes -= op->copied_bytes;
    free(op);
    return chosen != first;
}

static void deliver_all(struct selection selection) {
    bool stalled = false;
    for (int overtook; (overtook = deliver_one(selection)) >= 0;) {
        if (!overtook || stalled) continue;
        uint64_t stall = next_stall_ns();
        if (stall) oriel_sleep_ns(stall);
        stalled = true;
    }
}

static void deliver_selected(const struct oriel_call *call, struct selection selection) {
    if (!count) return;
    lock_queue(call);
    deliver_all(selection);
    oriel_spin_unlock(&queue_lock);
}

void oriel_chaos_complete(const struct oriel_call *call, const struct oriel_context *context) {
    deliver_selected(call, (struct selection){context, -1, false});
}

static void deliver_one_if_due(void) {
    if (oriel_now_ns() < next_delivery_ns) return;
    if (deliver_one((struct selection){.pe = -1}) > 0)
        next_delivery_ns = oriel_now_ns() + next_stall_ns();
}

void oriel_chaos_idle(const struct oriel_call *call) {
    bool awaits_others = call->kind == ORIEL_CALL_CONDITION || call->kind == ORIEL_CALL_LOCK ||
                         call->kind == ORIEL_CALL_TASKS;
    if (!count || !awaits_others || !oriel_spin_try_lock(&queue_lock)) return;
    deliver_one_if_due();
    oriel_spin_unlock(&queue_lock);
}

/* Operations must arrive even if their PE makes no further call. The delay shrinks for a program
 * that keeps relying on this. */
static void *deliver_overdue(void *unused) {
    oriel_inspect_hide_thread(true);
    while (running) {
        oriel_sleep_ns(MILLISECOND / 2);
        if (!count || !oriel_spin_try_lock(&queue_lock)) continue;
        uint64_t longest_delay = overdue < 4    ? 250 * MILLISECOND
                                 : overdue < 32 ? 10 * MILLISECOND
                                                : 0;
        if (count && oriel_now_ns() - queue[0]->since_ns > longest_delay) {
            overdue++;
            deliver_all((struct selection){.pe = -1});
        }
        oriel_spin_unlock(&queue_lock);
    }
    return unused;
}

/* The delivery thread may not use a private context, so all deliveries go by the default one. */
static void enqueue(const struct oriel_call *call, struct delayed *op,
                    struct oriel_target *target) {
    op->context = target->context;
    op->pe = target->pe;
    target->context = op->signal.target.context = oriel_runtime.default_context;
    lock_queue(call);
    while (count == MOST_DELAYED || delayed_bytes > MOST_DELAYED_BYTES)
        deliver_one((struct selection){.pe = -1});
    op->number = ++issued;
    op->priority = (op->number << 16) + oriel_random(&random_state) % (3 << 16);
    op->since_ns = oriel_now_ns();
    delayed_bytes += op->copied_bytes;
    queue[count] = op;
    count++;
    oriel_spin_unlock(&queue_lock);
}

static void delay_transfer(const struct oriel_transfer *transfer) {
    size_t bytes = transfer->mode == ORIEL_BLOCKING ? transfer->blocks * transfer->block_bytes : 0;
    struct delayed *op = oriel_allocate(1, sizeof *op + bytes);
    op->transfer = *transfer;
    op->obeys_fence = transfer->direction == ORIEL_PUT;
    op->copied_bytes = bytes;
    if (bytes) {
        for (size_t i = 0; i < transfer->blocks; i++)
            memcpy(op->copy + i * transfer->block_bytes,
                   (const char *)transfer->local + i * transfer->local_stride,
                   transfer->block_bytes);
        op->transfer.local = op->copy;
        op->transfer.local_stride = transfer->block_bytes;
    }
    if (transfer->signal) {
        op->signal = *transfer->signal;
        op->transfer.signal = &op->signal;
    }
    enqueue(&transfer->call, op, &op->transfer.target);
}

static void delay_atomic(const struct oriel_atomic *atomic) {
    struct delayed *op = oriel_allocate(1, sizeof *op);
    op->atomic = *atomic;
    op->obeys_fence = true;
    enqueue(&atomic->call, op, &op->atomic.target);
}

/* A PE that reads again and again may be polling for an answer to what it has sent. */
static void count_read(const struct oriel_call *call) {
    if (!count) return;
    lock_queue(call);
    if (++reads % READS_FOR_A_DELIVERY == 0) deliver_one_if_due();
    oriel_spin_unlock(&queue_lock);
}

static void fence(const struct oriel_order *order) {
    if (pointers_taken) {
        oriel_chaos_complete(&order->call, order->context);
        return;
    }
    lock_queue(&order->call);
    for (size_t i = 0; i < count; i++)
        if (queue[i]->context == order->context && !queue[i]->fenced_at)
            queue[i]->fenced_at = issued + 1;
    oriel_spin_unlock(&queue_lock);
}

static void quiet(const struct oriel_call *call, struct oriel_quiet_set set) {
    if (set.team || set.all_contexts)
        oriel_chaos_complete(call, NULL);
    else if (set.context && !set.pes)
        oriel_chaos_complete(call, set.context);
    for (size_t i = 0; set.context && i < set.pe_count; i++) {
        int pe = oriel_pe_set_member(&set.context->members, set.pes[i]);
        deliver_selected(call, (struct selection){set.context, pe, false});
    }
}

static bool on_transfer(const struct oriel_transfer *transfer) {
    if (transfer->direction == ORIEL_GET && transfer->mode == ORIEL_BLOCKING) {
        count_read(&transfer->call);
        return false;
    }
    delay_transfer(transfer);
    return true;
}

static bool on_atomic(const struct oriel_atomic *atomic) {
    if (!atomic->fetch || atomic->mode == ORIEL_NONBLOCKING) {
        delay_atomic(atomic);
        return true;
    }
    deliver_selected(&atomic->call,
                     (struct selection){atomic->target.context, atomic->target.pe, true});
    count_read(&atomic->call);
    return false;
}

bool oriel_chaos_delay(const struct oriel_call *call) {
    if (!running) return false;
    if (call->kind == ORIEL_CALL_TRANSFER) return on_transfer((const void *)call);
    if (call->kind == ORIEL_CALL_ATOMIC) return on_atomic((const void *)call);
    oriel_lock_order_delay(call);
    const struct oriel_order *order = (const void *)call;
    if (call->kind == ORIEL_CALL_ORDER && order->op == ORIEL_FENCE) fence(order);
    quiet(call, oriel_call_quiets(call, oriel_runtime.default_context));
    return false;
}

void oriel_chaos_pointer_taken(void) {
    if (!running || atomic_exchange(&pointers_taken, true)) return;
    struct oriel_call call = {.kind = ORIEL_CALL_ORDER, .site = {"shmem_ptr", NULL}};
    deliver_selected(&call, (struct selection){NULL, -1, true});
}

void oriel_chaos_start(const struct oriel_call *call) {
    if (!oriel_runtime.settings->chaos.given) return;
    struct oriel_site site = {call->site.routine, NULL};
    uint64_t seed = oriel_runtime.settings->chaos.value;
    if (seed == ORIEL_RANDOM_SEED) {
        random_state = oriel_now_ns() + (uint64_t)getpid();
        seed = oriel_runtime.job->pe == 0 ? oriel_random(&random_state) % 1000000 : 0;
        oriel_runtime.agree(call, oriel_runtime.world, ORIEL_OP_SUM, &seed, 1);
    }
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
    issued = reads = stalls = overdue = 0;
    running = true;
    if (!oriel_start_helper_thread(&delivery_thread, NULL, deliver_overdue))
        oriel_fail(site, "cannot start a thread; raise the limit on processes (ulimit -u)");
}

void oriel_chaos_stop(void) {
    if (atomic_exchange(&running, false)) pthread_join(delivery_thread, NULL);
    while (count) free(queue[--count]); /* left by a program that exits without finalizing */
    delayed_bytes = 0;
    pointers_taken = false;
}
