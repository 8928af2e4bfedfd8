#include "check/chaos.h"

#include "base/errors.h"
#include "base/job.h"
#include "base/progress.h"
#include "base/settings.h"
#include "check/meetings.h"
#include "collectives/select.h"
#include "contexts/route.h"
#include "core/team.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_HELD = 64,
    MOST_HELD_BYTES = 32 << 20,
    READS_FOR_A_DELIVERY = 16,
    MICROSECOND = 1000,
    MILLISECOND = 1000 * MICROSECOND,
};

struct held {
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
    uint64_t urge;      /* of those that may go, the highest does */
    uint64_t since_ns;
    size_t copied_bytes;
    char copy[];
};

/* Which of the held operations must go. */
struct demand {
    const struct oriel_context *context; /* NULL for all */
    int pe;                              /* -1 for all */
    bool only_fenced;
};

static atomic_bool running, pointers_taken;
static pthread_t courier;

/* No mutex: the holder may be waiting for another PE, so those who wait for it must serve MPI. */
static atomic_bool busy;
static struct held *queue[MOST_HELD]; /* oldest first */
static atomic_size_t count;
static size_t held_bytes;
static uint64_t random_state, issued, reads, stalls, overdue, next_delivery_ns;

static bool try_enter(void *unused) {
    (void)unused;
    return !atomic_exchange_explicit(&busy, true, memory_order_acquire);
}

static void await_entry(void *call) { oriel_wait_for(call, try_enter, NULL); }

/* A task must not enter while it is suspended: a handler on its worker may need the queue. */
static void enter(const struct oriel_call *call) {
    oriel_progress_undisturbed(await_entry, (void *)call);
}

static void leave(void) { atomic_store_explicit(&busy, false, memory_order_release); }

/* SplitMix64. */
static uint64_t draw(void) {
    uint64_t bits = random_state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* Time for other PEs to act on a delivery that overtook another. It shrinks as the run goes on. */
static uint64_t next_stall_ns(void) {
    stalls++;
    if (stalls <= 16) return 20 * MILLISECOND;
    return stalls <= 256 || stalls % 251 == 0 ? 500 * MICROSECOND : 0;
}

static bool may_go(size_t index) {
    const struct held *later = queue[index];
    for (size_t i = 0; later->obeys_fence && i < index; i++) {
        const struct held *earlier = queue[i];
        if (earlier->obeys_fence && earlier->context == later->context &&
            earlier->pe == later->pe && earlier->fenced_at && earlier->fenced_at <= later->number)
            return false;
    }
    return true;
}

static bool demanded(const struct held *held, struct demand demand) {
    return (!demand.context || held->context == demand.context) &&
           (demand.pe < 0 || held->pe == demand.pe) &&
           (!demand.only_fenced || (held->obeys_fence && held->fenced_at));
}

static void carry_out(void *held_call) {
    struct oriel_call *call = held_call;
    call->perform(call);
    oriel_route_quiet(call, &oriel_default_context);
}

/* Delivers one operation. Returns whether it overtook another, or -1 if there was none. */
static int deliver_one(struct demand demand) {
    size_t first = SIZE_MAX, chosen = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (!demanded(queue[i], demand)) continue;
        if (first == SIZE_MAX) first = chosen = i;
        if (queue[i]->urge > queue[chosen]->urge && may_go(i)) chosen = i;
    }
    if (chosen == SIZE_MAX) return -1;
    struct held *held = queue[chosen];
    oriel_progress_undisturbed(carry_out, &held->call); /* a handler would need the queue */
    memmove(&queue[chosen], &queue[chosen + 1], (count - 1 - chosen) * sizeof(struct held *));
    count--;
    held_bytes -= held->copied_bytes;
    free(held);
    return chosen != first;
}

static void deliver_all(struct demand demand) {
    bool stalled = false;
    for (int overtook; (overtook = deliver_one(demand)) >= 0;) {
        if (!overtook || stalled) continue;
        uint64_t stall = next_stall_ns();
        if (stall) oriel_sleep_ns(stall);
        stalled = true;
    }
}

static void meet_demand(const struct oriel_call *call, struct demand demand) {
    if (!count) return;
    enter(call);
    deliver_all(demand);
    leave();
}

void oriel_chaos_complete(const struct oriel_call *call, const struct oriel_context *context) {
    meet_demand(call, (struct demand){context, -1, false});
}

static void deliver_at_leisure(void) {
    if (oriel_now_ns() < next_delivery_ns) return;
    if (deliver_one((struct demand){.pe = -1}) > 0)
        next_delivery_ns = oriel_now_ns() + next_stall_ns();
}

void oriel_chaos_idle(const struct oriel_call *call) {
    bool awaits_others = call->kind == ORIEL_CALL_CONDITION || call->kind == ORIEL_CALL_LOCK ||
                         call->kind == ORIEL_CALL_TASKS;
    if (!count || !awaits_others || !try_enter(NULL)) return;
    deliver_at_leisure();
    leave();
}

/* Operations must arrive even if their PE makes no further call. A program that relies on that
 * again and again gets them sooner. */
static void *carry_overdue(void *unused) {
    while (running && oriel_job.phase != ORIEL_EXITING) {
        oriel_sleep_ns(MILLISECOND / 2);
        if (!count || !try_enter(NULL)) continue;
        uint64_t patience = overdue < 4 ? 250 * MILLISECOND : overdue < 32 ? 10 * MILLISECOND : 0;
        if (count && oriel_now_ns() - queue[0]->since_ns > patience) {
            overdue++;
            deliver_all((struct demand){.pe = -1});
        }
        leave();
    }
    return unused;
}

/* The courier may not use a private context, so all deliveries go by the default one. */
static void enqueue(const struct oriel_call *call, struct held *held, struct oriel_target *target) {
    held->context = target->context;
    held->pe = target->pe;
    target->context = held->signal.target.context = &oriel_default_context;
    enter(call);
    while (count == MOST_HELD || held_bytes > MOST_HELD_BYTES)
        deliver_one((struct demand){.pe = -1});
    held->number = ++issued;
    held->urge = (held->number << 16) + draw() % (3 << 16);
    held->since_ns = oriel_now_ns();
    held_bytes += held->copied_bytes;
    queue[count] = held;
    count++;
    leave();
}

static void hold_transfer(const struct oriel_transfer *transfer) {
    size_t bytes = transfer->mode == ORIEL_BLOCKING ? transfer->blocks * transfer->block_bytes : 0;
    struct held *held = oriel_allocate(1, sizeof *held + bytes);
    held->transfer = *transfer;
    held->obeys_fence = transfer->direction == ORIEL_PUT;
    held->copied_bytes = bytes;
    if (bytes) {
        for (size_t i = 0; i < transfer->blocks; i++)
            memcpy(held->copy + i * transfer->block_bytes,
                   (const char *)transfer->local + i * transfer->local_stride,
                   transfer->block_bytes);
        held->transfer.local = held->copy;
        held->transfer.local_stride = transfer->block_bytes;
    }
    if (transfer->signal) {
        held->signal = *transfer->signal;
        held->transfer.signal = &held->signal;
    }
    enqueue(&transfer->call, held, &held->transfer.target);
}

static void hold_atomic(const struct oriel_atomic *atomic) {
    struct held *held = oriel_allocate(1, sizeof *held);
    held->atomic = *atomic;
    held->obeys_fence = true;
    enqueue(&atomic->call, held, &held->atomic.target);
}

/* A PE that reads again and again may be polling for an answer to what it has sent. */
static void note_read(const struct oriel_call *call) {
    if (!count) return;
    enter(call);
    if (++reads % READS_FOR_A_DELIVERY == 0) deliver_at_leisure();
    leave();
}

static void obey_order(const struct oriel_order *order) {
    if (order->op == ORIEL_PE_QUIET) {
        for (size_t i = 0; i < order->pe_count; i++) {
            int pe = oriel_pe_set_member(&order->context->members, order->pes[i]);
            meet_demand(&order->call, (struct demand){order->context, pe, false});
        }
    } else if (order->op == ORIEL_QUIET || pointers_taken) {
        oriel_chaos_complete(&order->call, order->context);
    } else {
        enter(&order->call);
        for (size_t i = 0; i < count; i++)
            if (queue[i]->context == order->context && !queue[i]->fenced_at)
                queue[i]->fenced_at = issued + 1;
        leave();
    }
}

static bool take_transfer(const struct oriel_transfer *transfer) {
    if (transfer->direction == ORIEL_GET && transfer->mode == ORIEL_BLOCKING) {
        note_read(&transfer->call);
        return false;
    }
    hold_transfer(transfer);
    return true;
}

static bool take_atomic(const struct oriel_atomic *atomic) {
    if (!atomic->fetch || atomic->mode == ORIEL_NONBLOCKING) {
        hold_atomic(atomic);
        return true;
    }
    meet_demand(&atomic->call, (struct demand){atomic->target.context, atomic->target.pe, true});
    note_read(&atomic->call);
    return false;
}

/* Whether the call completes operations, and on which context: NULL for all. */
static bool completes(const struct oriel_call *call, const struct oriel_context **context) {
    const struct oriel_context_call *on_context = (const void *)call;
    *context = &oriel_default_context;
    switch (call->kind) {
    case ORIEL_CALL_LOCK: return ((const struct oriel_lock_call *)call)->op == ORIEL_LOCK_CLEAR;
    case ORIEL_CALL_COLLECTIVE: return ((const struct oriel_collective *)call)->op == ORIEL_BARRIER;
    case ORIEL_CALL_HEAP: return oriel_meeting_team(call);
    case ORIEL_CALL_CONTEXT:
        *context = on_context->context;
        return on_context->op == ORIEL_CONTEXT_DESTROY;
    case ORIEL_CALL_TEAM:
        *context = NULL;
        return ((const struct oriel_team_call *)call)->op == ORIEL_TEAM_DESTROY;
    case ORIEL_CALL_FINALIZE: *context = NULL; return true;
    default: return false;
    }
}

bool oriel_chaos_take(const struct oriel_call *call) {
    if (!running) return false;
    if (call->kind == ORIEL_CALL_TRANSFER) return take_transfer((const void *)call);
    if (call->kind == ORIEL_CALL_ATOMIC) return take_atomic((const void *)call);
    const struct oriel_context *context;
    if (call->kind == ORIEL_CALL_ORDER)
        obey_order((const void *)call);
    else if (completes(call, &context))
        oriel_chaos_complete(call, context);
    return false;
}

void oriel_chaos_pointer_taken(void) {
    if (!running || atomic_exchange(&pointers_taken, true)) return;
    struct oriel_call call = {.kind = ORIEL_CALL_ORDER, .site = {"shmem_ptr", NULL}};
    meet_demand(&call, (struct demand){NULL, -1, true});
}

void oriel_chaos_start(const struct oriel_call *call) {
    if (!oriel_settings.chaos.given) return;
    struct oriel_site site = {call->site.routine, NULL};
    uint64_t seed = oriel_settings.chaos.value;
    if (seed == ORIEL_RANDOM_SEED) {
        random_state = oriel_now_ns() + (uint64_t)getpid();
        seed = oriel_job.pe == 0 ? draw() % 1000000 : 0;
        oriel_group_agree(call, oriel_world_group(), ORIEL_OP_SUM, &seed, 1);
    }
    if (oriel_job.polls_mpi && oriel_job.mpi_thread_level < SHMEM_THREAD_MULTIPLE) {
        if (oriel_job.pe == 0)
            oriel_warn(site, "chaos is off: it needs MPI_THREAD_MULTIPLE, which MPI did not give");
        return;
    }
    if (oriel_job.pe == 0)
        oriel_note(site, "chaos seed %" PRIu64 " (repeat it with oshrun --chaos=%" PRIu64 ")", seed,
                   seed);
    random_state = seed;
    random_state = draw() + (uint64_t)oriel_job.pe;
    issued = reads = stalls = overdue = 0;
    running = true;
    int error = pthread_create(&courier, NULL, carry_overdue, NULL);
    if (error) oriel_fail(site, "cannot start the thread that chaos needs: %s", strerror(error));
}

void oriel_chaos_stop(void) {
    if (atomic_exchange(&running, false)) pthread_join(courier, NULL);
    while (count) free(queue[--count]); /* left by a program that exits without finalizing */
    held_bytes = 0;
    pointers_taken = false;
}
