#include "mpi-backend/completion.h"

#include "base/limits.h"
#include "base/progress.h"
#include "base/wait.h"
#include "mpi-backend/pings.h"
#include "mpi-backend/rma.h"
#include "mpi-backend/staging.h"
#include "mpi-backend/workarounds/table.h"

#include <shmem.h>

/* Indices of oriel_completion's `pending`. */
enum use { OWN_WINDOW, HEAP_ATOMICS, GLOBALS, USES };

/* What an operation adds to `issued`. An atomic always changes the high bits, so one counter also
 * shows whether any of the unfinished operations may be an atomic. */
enum { TRANSFER_STEP = 1, ATOMIC_STEP = 1 << 16 };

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

static void mark_pending(struct oriel_pending *pending, int pe, uint64_t step) {
    atomic_store_explicit(&pending->last_pe, pe, memory_order_relaxed);
    oriel_targets_add(&pending->targets, pe);
    pending->issued += step;
}

static bool request_done(void *request) { return oriel_mpi_test(request, NULL); }

static bool flush_stalls_siblings(void) {
    return oriel_job.thread_level == SHMEM_THREAD_MULTIPLE &&
           oriel_workaround_on(ORIEL_WORKAROUND_LOCKED_FLUSH);
}

static bool task_can_wait(void) {
    return oriel_hooks_can_suspend() && !oriel_workaround_on(ORIEL_WORKAROUND_BLOCKING_RGET);
}

/* A ping that is sent at the quiet costs a round trip even if the transfer finished long ago. So on
 * a context that one thread uses at a time, the ping is sent right after the first transfer. */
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

/* Messages to a PE, such as the notice of a global exit, queue up behind the data that MPI holds
 * for it. So a blocking transfer gives MPI only this many pieces at a time. The number follows the
 * network's speed, since each pause costs a round trip. */
enum { FEWEST_PIECES = 4, MOST_PIECES = 64, QUICK_NS = 100000000, SLOW_NS = 4 * QUICK_NS };
static atomic_size_t pieces_at_a_time = FEWEST_PIECES;

static void adapt_pieces(size_t pieces, uint64_t took_ns) {
    if (took_ns < QUICK_NS && pieces < oriel_limit(MOST_PIECES, FEWEST_PIECES))
        pieces_at_a_time = 2 * pieces;
    if (took_ns > SLOW_NS) pieces_at_a_time = FEWEST_PIECES;
}

static size_t most_under_way(void) { return pieces_at_a_time * oriel_bulk_bytes(); }

/* MPI may copy or send all of the data before its call returns. So a large block goes in pieces,
 * and other PEs are served between them. */
static void start_in_pieces(const struct oriel_transfer *t, int window, size_t offset, char *local,
                            size_t bytes) {
    size_t most = oriel_bulk_bytes();
    for (size_t done = 0; done < bytes; done += most) {
        if (done > 0) oriel_progress_catch_up();
        size_t piece = bytes - done < most ? bytes - done : most;
        oriel_stage(&t->call, window, 0);
        oriel_mpi_transfer(t->direction, window, t->target.pe, offset + done, local + done, piece);
        oriel_pings_count(window, t->target.pe, piece);
    }
}

static void start_large_block(const struct oriel_transfer *t, int window, size_t offset,
                              char *local) {
    size_t done = 0;
    while (t->mode == ORIEL_BLOCKING) {
        size_t pieces = pieces_at_a_time, bytes = pieces * oriel_bulk_bytes();
        if (t->block_bytes - done <= bytes) break;
        uint64_t start = oriel_now_ns();
        start_in_pieces(t, window, offset + done, local + done, bytes);
        oriel_ping(&t->call, window, t->target.pe);
        adapt_pieces(pieces, oriel_now_ns() - start);
        done += bytes;
    }
    start_in_pieces(t, window, offset + done, local + done, t->block_bytes - done);
}

static void start_block(const struct oriel_transfer *t, int window, size_t block, bool staged) {
    enum { TOO_SMALL_TO_COUNT = 256 }; /* staging flushes before these add up to a bulk transfer */
    char *local = (char *)t->local + block * t->local_stride;
    size_t offset = t->target.place.offset + block * t->remote_stride, bytes = t->block_bytes;
    if (!staged && bytes > TOO_SMALL_TO_COUNT) {
        start_large_block(t, window, offset, local);
        return;
    }
    void *copy = oriel_stage(&t->call, window, staged ? bytes : 0);
    if (staged) local = memcpy(copy, local, bytes);
    oriel_mpi_transfer(t->direction, window, t->target.pe, offset, local, bytes);
}

void oriel_completion_transfer(struct oriel_completion *completion, const struct oriel_transfer *t,
                               enum oriel_mode mode) {
    oriel_progress_now_and_then();
    enum use use = use_of(completion, t->target.place, false);
    int window = window_of(completion, use), pe = t->target.pe;
    bool get = t->direction == ORIEL_GET, waits = mode == ORIEL_BLOCKING && !is_staged(t);
    if (waits && get && t->blocks == 1 && t->block_bytes <= most_under_way() &&
        (task_can_wait() || oriel_workaround_on(ORIEL_WORKAROUND_LOCKED_FLUSH))) {
        oriel_get_by_request(&t->call, window, pe, t->target.place.offset, t->local,
                             t->block_bytes);
        return;
    }
    for (size_t i = 0; i < t->blocks; i++)
        start_block(t, window, i, mode == ORIEL_BLOCKING && !waits);
    if (waits) {
        (task_can_wait() ? oriel_ping : oriel_ping_if_marked)(&t->call, window, pe);
        oriel_mpi_flush_local(window, pe);
    }
    if (waits && get) return;
    mark_pending(&completion->pending[use], pe, TRANSFER_STEP);
    if (completion->serialized && flush_stalls_siblings())
        ping_early(&completion->pending[use], window, pe);
}

void oriel_completion_atomic(struct oriel_completion *completion, const struct oriel_atomic *a) {
    oriel_progress_now_and_then();
    enum use use = use_of(completion, a->target.place, true);
    int window = window_of(completion, use), pe = a->target.pe;
    size_t size = oriel_type_size(a->type);
    /* The atomic would wait behind bulk transfers, and on Open MPI inside its own call. */
    if (a->mode == ORIEL_BLOCKING) oriel_ping_if_marked(&a->call, window, pe);
    struct words {
        uint64_t operand, compare, old;
    } on_stack, *words = a->mode == ORIEL_BLOCKING ? &on_stack
                                                   : oriel_stage(&a->call, window, sizeof *words);
    oriel_store_bits(&words->operand, a->operand, size);
    oriel_store_bits(&words->compare, a->compare, size);
    oriel_mpi_atomic(window, pe, a->target.place.offset, a->op, size, &words->operand,
                     &words->compare, a->fetch ? a->fetch : &words->old);
    if (a->mode == ORIEL_BLOCKING) {
        if (task_can_wait()) oriel_ping(&a->call, window, pe);
        oriel_mpi_flush(window, pe); /* a local flush would not promise that the target has it */
    } else {
        mark_pending(&completion->pending[use], pe, ATOMIC_STEP);
    }
}

static void flush_window(const struct oriel_call *call, struct oriel_completion *completion,
                         enum use use, int pe) {
    struct oriel_pending *pending = &completion->pending[use];
    uint64_t issued = pending->issued;
    if (pending->completed >= issued) return;
    int window = window_of(completion, use);
    /* A flush of atomics needs no ping: MPICH releases its lock while it waits for them. */
    bool pings = task_can_wait() || (use != HEAP_ATOMICS && flush_stalls_siblings());
    if (pings && (pe != ORIEL_ANY_PE || pending->pinged != issued))
        oriel_ping(call, window, pe == ORIEL_ANY_PE ? pending->last_pe : pe);
    if (pe != ORIEL_ANY_PE) {
        oriel_ping_if_marked(call, window, pe);
        oriel_mpi_flush(window, pe);
        return;
    }
    await_early_ping(call, pending);
    oriel_ping_all_marked(call, window, &pending->targets);
    oriel_targets_flush(&pending->targets, window);
    /* Two threads may store out of order, which only costs a spare flush. */
    atomic_store_explicit(&pending->completed, issued, memory_order_release);
}

void oriel_completion_flush(const struct oriel_call *call, struct oriel_completion *completion,
                            int pe) {
    for (enum use use = 0; use < USES; use++) flush_window(call, completion, use, pe);
}

void oriel_completion_release(struct oriel_completion *completion) {
    for (enum use use = 0; use < USES; use++)
        oriel_targets_release(&completion->pending[use].targets);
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

bool oriel_completion_has_atomics_for(const struct oriel_completion *completion, int pe) {
    for (const struct oriel_pending *p = completion->pending; p < completion->pending + USES; p++)
        if (p->issued / ATOMIC_STEP > p->completed / ATOMIC_STEP &&
            oriel_targets_may_hold(&p->targets, pe))
            return true;
    return false;
}

int oriel_completion_last_target(const struct oriel_completion *completion) {
    for (const struct oriel_pending *p = completion->pending; p < completion->pending + USES; p++)
        if (p->issued > p->completed) return p->last_pe;
    return ORIEL_ANY_PE;
}
