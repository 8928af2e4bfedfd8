#include "contexts/remote.h"

#include "base/hooks.h"
#include "base/job.h"
#include "base/progress.h"
#include "base/wait.h"
#include "contexts/batch.h"
#include "contexts/parcels.h"
#include "contexts/staging.h"
#include "mpi-backend/windows.h"
#include "mpi-backend/workarounds.h"

/* Above this size a block of a strided transfer is worth an MPI call of its own. */
enum { PARCEL_BLOCK_BYTES = 8192 };

/* Open MPI 5 aborts at 255 outstanding requests to one PE. */
enum { MAX_REQUESTS = 64 };

static int window_of(const struct oriel_context *context, enum oriel_lane lane) {
    if (lane == ORIEL_LANE_GLOBALS) return ORIEL_GLOBALS_WINDOW;
    return lane == ORIEL_LANE_OWN ? context->window : ORIEL_HEAP_WINDOW;
}

static enum oriel_lane lane_of(const struct oriel_target *target, bool atomic) {
    if (target->place.segment == ORIEL_GLOBALS) return ORIEL_LANE_GLOBALS;
    bool own = !atomic || target->context->window == ORIEL_HEAP_WINDOW;
    return own ? ORIEL_LANE_OWN : ORIEL_LANE_HEAP_ATOMICS;
}

static void mark_pending(const struct oriel_target *target, enum oriel_lane lane) {
    struct oriel_pending *pending = &target->context->lanes[lane];
    atomic_store_explicit(&pending->last_pe, target->pe, memory_order_relaxed);
    if (oriel_targets_tracked()) oriel_targets_add(&pending->targets, target->pe);
    atomic_fetch_add_explicit(&pending->issued, 1, memory_order_release);
}

static atomic_int requests;

static bool take_request(void *unused) {
    (void)unused;
    if (atomic_fetch_add(&requests, 1) < MAX_REQUESTS) return true;
    atomic_fetch_sub(&requests, 1);
    return false;
}

static bool request_done(void *request) { return oriel_mpi_test(request, NULL); }

/* A get that waits in the wait loop, where a task can be suspended. */
static void suspending_get(const struct oriel_call *call, int window, int pe, size_t offset,
                           void *dest, size_t bytes) {
    /* Only tasks come in such numbers, and a handler must not queue behind suspended ones. */
    bool counted = oriel_hooks_can_suspend();
    if (counted) oriel_wait_for(call, take_request, NULL);
    struct oriel_request request = oriel_mpi_request_get(window, pe, offset, dest, bytes);
    oriel_wait_for_mpi(call, request_done, &request);
    if (counted) atomic_fetch_sub(&requests, 1);
}

static bool flush_stalls_siblings(void) {
    return oriel_job.thread_level == SHMEM_THREAD_MULTIPLE &&
           oriel_workaround_on(ORIEL_WORKAROUND_LOCKED_FLUSH);
}

/* Whether a task or a thread does better to wait for a transfer in the wait loop than in MPI. */
static bool avoids_flush(void) { return oriel_hooks_can_suspend() || flush_stalls_siblings(); }

/* A flush blocks inside MPI. This waits for a tracer, a byte that follows the caller's operations
 * to the target and back, so that little is left for the flush. */
static void await_target(const struct oriel_call *call, struct oriel_context *context, int window,
                         int pe) {
    char byte;
    if (!oriel_workaround_on(ORIEL_WORKAROUND_TASK_PARCELS)) {
        suspending_get(call, window, pe, 0, &byte, sizeof byte);
    } else if (oriel_job.served) {
        oriel_parcel_transfer(&(struct oriel_transfer){
            .call = *call,
            .target = {.context = context, .pe = pe},
            .direction = ORIEL_GET,
            .local = &byte,
            .block_bytes = sizeof byte,
            .blocks = 1,
        });
    }
}

/* A tracer that left only at the quiet would cost a round trip, however old the transfer. So where
 * one thread owns the lane, its first transfer takes one along. */
static void trace_early(const struct oriel_target *target, enum oriel_lane lane) {
    struct oriel_pending *pending = &target->context->lanes[lane];
    if (!(target->context->options & (SHMEM_CTX_PRIVATE | SHMEM_CTX_SERIALIZED)) || pending->traced)
        return;
    pending->traced = pending->issued;
    pending->tracer = oriel_mpi_request_get(window_of(target->context, lane), target->pe, 0,
                                            &pending->traced_byte, 1);
}

static void await_early_tracer(const struct oriel_call *call, struct oriel_pending *pending) {
    if (!pending->traced) return;
    struct oriel_request tracer = pending->tracer;
    pending->traced = 0;
    oriel_wait_for_mpi(call, request_done, &tracer);
}

void oriel_remote_transfer(const struct oriel_transfer *t) {
    if (t->blocks > 1 && t->block_bytes <= PARCEL_BLOCK_BYTES && oriel_job.served) {
        oriel_parcel_transfer(t);
        return;
    }
    if (oriel_batch_put(t)) return;
    oriel_progress_now_and_then();

    enum oriel_lane lane = lane_of(&t->target, false);
    int window = window_of(t->target.context, lane), pe = t->target.pe;
    bool put = t->direction == ORIEL_PUT, waits = t->mode == ORIEL_BLOCKING || t->signal;
    char *local = t->local;
    if (waits && put && !t->signal && t->blocks == 1 && t->block_bytes <= ORIEL_MAX_STAGED) {
        local = memcpy(oriel_stage(window, t->block_bytes), local, t->block_bytes);
        waits = false;
    }
    if (waits && !put && t->blocks == 1 && t->block_bytes <= ORIEL_MAX_MESSAGE && avoids_flush() &&
        !oriel_workaround_on(ORIEL_WORKAROUND_TASK_PARCELS)) {
        suspending_get(&t->call, window, pe, t->target.place.offset, local, t->block_bytes);
        return;
    }
    for (size_t i = 0; i < t->blocks; i++)
        oriel_mpi_transfer(t->direction, window, pe, t->target.place.offset + i * t->remote_stride,
                           local + i * t->local_stride, t->block_bytes);
    if (waits && (t->signal ? avoids_flush() : oriel_hooks_can_suspend()))
        await_target(&t->call, t->target.context, window, pe);
    if (t->signal) {
        oriel_mpi_flush(window, pe);
        return;
    }
    if (waits) oriel_mpi_flush_local(window, pe);
    if (!put && waits) return;
    mark_pending(&t->target, lane);
    if (flush_stalls_siblings()) trace_early(&t->target, lane);
}

/* Where MPI's atomic would wait for its target, a task sends it as a parcel and suspends. */
static bool suspending_atomic(const struct oriel_atomic *a) {
    bool mpi_waits = oriel_workaround_on(ORIEL_WORKAROUND_FETCH_PARCELS) ||
                     oriel_workaround_on(ORIEL_WORKAROUND_TASK_PARCELS);
    if (!mpi_waits || !oriel_job.served || !oriel_hooks_can_suspend()) return false;
    uint64_t unused;
    struct oriel_atomic fetching = *a;
    if (!a->fetch) fetching.fetch = &unused;
    oriel_parcel_fetch(&fetching);
    oriel_parcels_quiet(&a->call, a->target.context, a->target.pe);
    return true;
}

void oriel_remote_atomic(const struct oriel_atomic *a) {
    if (oriel_batch_atomic(a)) return;
    oriel_progress_now_and_then();
    if (a->fetch && a->mode == ORIEL_NONBLOCKING && oriel_job.served &&
        oriel_workaround_on(ORIEL_WORKAROUND_FETCH_PARCELS)) {
        oriel_parcel_fetch(a);
        return;
    }
    if (suspending_atomic(a)) return;
    enum oriel_lane lane = lane_of(&a->target, true);
    int window = window_of(a->target.context, lane), pe = a->target.pe;
    size_t size = oriel_type_size(a->type);
    struct words {
        uint64_t operand, compare, old;
    } on_stack, *words = a->mode == ORIEL_BLOCKING ? &on_stack : oriel_stage(window, sizeof *words);
    oriel_store_bits(&words->operand, a->operand, size);
    oriel_store_bits(&words->compare, a->compare, size);
    oriel_mpi_atomic(window, pe, a->target.place.offset, a->op, size, &words->operand,
                     &words->compare, a->fetch ? a->fetch : &words->old);
    if (a->mode == ORIEL_BLOCKING) {
        if (oriel_hooks_can_suspend()) await_target(&a->call, a->target.context, window, pe);
        oriel_mpi_flush(window, pe); /* a local flush would not promise that the target has it */
    } else {
        mark_pending(&a->target, lane);
    }
}

static void flush_lane(const struct oriel_call *call, struct oriel_context *context,
                       enum oriel_lane lane, int pe) {
    struct oriel_pending *pending = &context->lanes[lane];
    uint64_t issued = atomic_load_explicit(&pending->issued, memory_order_acquire);
    if (atomic_load_explicit(&pending->completed, memory_order_acquire) >= issued) return;
    int window = window_of(context, lane);
    /* MPI lets go of its lock while it waits for atomics. */
    bool traces = lane == ORIEL_LANE_HEAP_ATOMICS ? oriel_hooks_can_suspend() : avoids_flush();
    if (traces && (pe != ORIEL_ANY_PE || pending->traced != issued))
        await_target(call, context, window, pe == ORIEL_ANY_PE ? pending->last_pe : pe);
    if (pe == ORIEL_ANY_PE) await_early_tracer(call, pending);
    if (pe == ORIEL_ANY_PE && oriel_targets_tracked())
        oriel_targets_flush(&pending->targets, window);
    else
        oriel_mpi_flush(window, pe);
    /* Two threads may store out of order, which only costs a spare flush. */
    if (pe == ORIEL_ANY_PE)
        atomic_store_explicit(&pending->completed, issued, memory_order_release);
}

void oriel_remote_quiet(const struct oriel_call *call, struct oriel_context *context, int pe) {
    oriel_batch_send(call, context);
    for (enum oriel_lane lane = 0; lane < ORIEL_LANES; lane++) flush_lane(call, context, lane, pe);
    oriel_parcels_quiet(call, context, pe);
}
