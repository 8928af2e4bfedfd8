#include "mpi-backend/completion.h"

#include "base/limits.h"
#include "base/progress.h"
#include "base/wait.h"
#include "mpi-backend/rma.h"
#include "mpi-backend/staging.h"
#include "mpi-backend/workarounds/table.h"

#include <shmem.h>

/* Indices of oriel_completion's `pending`. */
enum use { OWN_WINDOW, HEAP_ATOMICS, GLOBALS, USES };

/* Open MPI 5 aborts at 255 outstanding requests to one PE. */
enum { MAX_REQUESTS = 64 };

static atomic_int requests;

static int window_of(const struct oriel_completion *completion, enum use use) {
    if (use == GLOBALS) return ORIEL_GLOBALS_WINDOW;
    return use == OWN_WINDOW ? completion->window : ORIEL_HEAP_WINDOW;
}

/* All atomics on the heap use its first window: through two, MPICH 5 loses updates. */
static enum use use_of(const struct oriel_completion *completion, struct oriel_place place,
                       bool atomic) {
    if (place.segment == ORIEL_GLOBALS) return GLOBALS;
    return atomic && completion->window != ORIEL_HEAP_WINDOW ? HEAP_ATOMICS : OWN_WINDOW;
}

static void mark_pending(struct oriel_pending *pending, int pe) {
    atomic_store_explicit(&pending->last_pe, pe, memory_order_relaxed);
    oriel_targets_add(&pending->targets, pe);
    pending->issued++;
}

static bool take_request(void *unused) {
    (void)unused;
    if (atomic_fetch_add(&requests, 1) < (int)oriel_limit(MAX_REQUESTS, 2)) return true;
    atomic_fetch_sub(&requests, 1);
    return false;
}

static bool request_done(void *request) { return oriel_mpi_test(request, NULL); }

/* A get that waits in the wait loop, where a task can be suspended. */
static void get_by_request(const struct oriel_call *call, int window, int pe, size_t offset,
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

static bool task_can_wait(void) {
    return oriel_hooks_can_suspend() && !oriel_workaround_on(ORIEL_WORKAROUND_BLOCKING_RGET);
}

/* A flush blocks inside MPI. A ping, a get of one byte, follows the caller's operations to the
 * target and back, and can be waited for outside MPI. Little is then left for the flush. */
static void ping(const struct oriel_call *call, int window, int pe) {
    char byte;
    get_by_request(call, window, pe, 0, &byte, sizeof byte);
}

/* A ping that left only at the quiet would cost a round trip, however old the transfer. So where
 * one thread owns the record, its first transfer takes one along. */
static void ping_early(struct oriel_pending *pending, int window, int pe) {
    if (pending->pinged) return;
    pending->pinged = pending->issued;
    pending->ping = oriel_mpi_request_get(window, pe, 0, &pending->ping_byte, 1);
}

static void await_early_ping(const struct oriel_call *call, struct oriel_pending *pending) {
    if (!pending->pinged) return;
    struct oriel_request request = pending->ping;
    pending->pinged = 0;
    oriel_wait_for_mpi(call, request_done, &request);
}

static bool is_staged(const struct oriel_transfer *t) {
    return t->direction == ORIEL_PUT && t->blocks == 1 && t->block_bytes <= ORIEL_MAX_STAGED;
}

bool oriel_transfer_waits(const struct oriel_transfer *t) {
    return t->mode == ORIEL_BLOCKING && !is_staged(t);
}

void oriel_completion_transfer(struct oriel_completion *completion, const struct oriel_transfer *t,
                               enum oriel_mode mode) {
    oriel_progress_now_and_then();
    enum use use = use_of(completion, t->target.place, false);
    int window = window_of(completion, use), pe = t->target.pe;
    bool get = t->direction == ORIEL_GET, waits = mode == ORIEL_BLOCKING && !is_staged(t);
    if (waits && get && t->blocks == 1 && t->block_bytes <= ORIEL_MAX_MESSAGE &&
        (task_can_wait() || oriel_workaround_on(ORIEL_WORKAROUND_LOCKED_FLUSH))) {
        get_by_request(&t->call, window, pe, t->target.place.offset, t->local, t->block_bytes);
        return;
    }
    for (size_t i = 0; i < t->blocks; i++) {
        char *local = (char *)t->local + i * t->local_stride;
        if (mode == ORIEL_BLOCKING && !waits)
            local = memcpy(oriel_stage(window, t->block_bytes), local, t->block_bytes);
        else
            oriel_stage(window, 0);
        oriel_mpi_transfer(t->direction, window, pe, t->target.place.offset + i * t->remote_stride,
                           local, t->block_bytes);
    }
    if (waits && task_can_wait()) ping(&t->call, window, pe);
    if (waits) oriel_mpi_flush_local(window, pe);
    if (waits && get) return;
    mark_pending(&completion->pending[use], pe);
    if (completion->serialized && flush_stalls_siblings())
        ping_early(&completion->pending[use], window, pe);
}

void oriel_completion_atomic(struct oriel_completion *completion, const struct oriel_atomic *a) {
    oriel_progress_now_and_then();
    enum use use = use_of(completion, a->target.place, true);
    int window = window_of(completion, use), pe = a->target.pe;
    size_t size = oriel_type_size(a->type);
    struct words {
        uint64_t operand, compare, old;
    } on_stack, *words = a->mode == ORIEL_BLOCKING ? &on_stack : oriel_stage(window, sizeof *words);
    oriel_store_bits(&words->operand, a->operand, size);
    oriel_store_bits(&words->compare, a->compare, size);
    oriel_mpi_atomic(window, pe, a->target.place.offset, a->op, size, &words->operand,
                     &words->compare, a->fetch ? a->fetch : &words->old);
    if (a->mode == ORIEL_BLOCKING) {
        if (task_can_wait()) ping(&a->call, window, pe);
        oriel_mpi_flush(window, pe); /* a local flush would not promise that the target has it */
    } else {
        mark_pending(&completion->pending[use], pe);
    }
}

static void flush_window(const struct oriel_call *call, struct oriel_completion *completion,
                         enum use use, int pe) {
    struct oriel_pending *pending = &completion->pending[use];
    uint64_t issued = pending->issued;
    if (pending->completed >= issued) return;
    int window = window_of(completion, use);
    /* MPI lets go of its lock while it waits for atomics. */
    bool pings = task_can_wait() || (use != HEAP_ATOMICS && flush_stalls_siblings());
    if (pings && (pe != ORIEL_ANY_PE || pending->pinged != issued))
        ping(call, window, pe == ORIEL_ANY_PE ? pending->last_pe : pe);
    if (pe != ORIEL_ANY_PE) {
        oriel_mpi_flush(window, pe);
        return;
    }
    await_early_ping(call, pending);
    oriel_targets_flush(&pending->targets, window);
    /* Two threads may store out of order, which only costs a spare flush. */
    atomic_store_explicit(&pending->completed, issued, memory_order_release);
}

void oriel_completion_flush(const struct oriel_call *call, struct oriel_completion *completion,
                            int pe) {
    for (enum use use = 0; use < USES; use++) flush_window(call, completion, use, pe);
}

void oriel_completion_fence(struct oriel_completion *completion) {
    for (struct oriel_pending *p = completion->pending; p < completion->pending + USES; p++) {
        uint64_t issued = p->issued, fenced = p->fenced;
        while (fenced < issued && !atomic_compare_exchange_weak(&p->fenced, &fenced, issued))
            continue;
    }
}

bool oriel_completion_fenced_for(const struct oriel_completion *completion, int pe) {
    for (const struct oriel_pending *p = completion->pending; p < completion->pending + USES; p++)
        if (p->fenced > p->completed && oriel_targets_may_hold(&p->targets, pe)) return true;
    return false;
}

int oriel_completion_last_target(const struct oriel_completion *completion) {
    for (const struct oriel_pending *p = completion->pending; p < completion->pending + USES; p++)
        if (p->issued > p->completed) return p->last_pe;
    return ORIEL_ANY_PE;
}
