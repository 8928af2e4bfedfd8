#include "check/deadlock/polling.h"

#include "base/hooks.h"
#include "base/job.h"
#include "platform/spin_trace.h"

atomic_bool oriel_pe_active;

/* Of the thread that is being traced. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct oriel_poll last_poll;

static bool changes_nothing(const struct oriel_atomic *atomic) {
    if (!atomic->fetch || atomic->mode != ORIEL_BLOCKING) return false;
    if (atomic->op == ORIEL_AMO_FETCH) return true;
    bool narrow = oriel_type_size(atomic->type) == sizeof(uint32_t);
    uint64_t mask = narrow ? UINT32_MAX : UINT64_MAX;
    uint64_t old = narrow ? *(const uint32_t *)atomic->fetch : *(const uint64_t *)atomic->fetch;
    uint64_t operand = atomic->operand & mask;
    switch (atomic->op) {
    case ORIEL_AMO_SWAP: return operand == old;
    case ORIEL_AMO_COMPARE_SWAP: return (atomic->compare & mask) != old || operand == old;
    case ORIEL_AMO_AND: return (old & operand) == old;
    case ORIEL_AMO_OR: return (old | operand) == old;
    default: return !operand;
    }
}

/* For a call that is over. Says whether it only looked, and where. */
static bool is_poll(const struct oriel_call *call, struct oriel_poll *poll) {
    const struct oriel_atomic *atomic = (const void *)call;
    const struct oriel_transfer *transfer = (const void *)call;
    const struct oriel_condition *condition = (const void *)call;
    const struct oriel_lock_call *lock = (const void *)call;
    switch (call->kind) {
    case ORIEL_CALL_ATOMIC:
        *poll = (struct oriel_poll){call->site, atomic->target.place, atomic->target.pe, 0};
        return changes_nothing(atomic);
    case ORIEL_CALL_TRANSFER:
        *poll = (struct oriel_poll){call->site, transfer->target.place, transfer->target.pe, 0};
        return transfer->direction == ORIEL_GET && transfer->mode == ORIEL_BLOCKING;
    case ORIEL_CALL_CONDITION:
        *poll = (struct oriel_poll){call->site, condition->place, oriel_job.pe, 0};
        return condition->mode == ORIEL_NONBLOCKING;
    case ORIEL_CALL_LOCK:
        *poll = (struct oriel_poll){call->site, lock->place, oriel_job.pe, 0};
        return lock->op == ORIEL_LOCK_TEST && !lock->acquired;
    default: return call->kind == ORIEL_CALL_ORDER;
    }
}

static _Thread_local bool traced;

void oriel_polling_enter(void) { traced = oriel_spin_trace_suspend(); }

void oriel_polling_leave(const struct oriel_call *call) {
    struct oriel_poll poll = {0};
    if (!is_poll(call, &poll)) {
        if (!oriel_pe_active) oriel_pe_active = true;
    } else if (traced && poll.site.routine) {
        poll.stack = oriel_stack_capture(oriel_program_site(call->site).caller);
        pthread_mutex_lock(&mutex);
        last_poll = poll;
        pthread_mutex_unlock(&mutex);
    }
    oriel_spin_trace_resume();
}

static struct oriel_poll take_last_poll(void) {
    pthread_mutex_lock(&mutex);
    struct oriel_poll poll = last_poll;
    last_poll = (struct oriel_poll){0};
    pthread_mutex_unlock(&mutex);
    return poll;
}

bool oriel_polls_in_vain(long thread, struct oriel_poller_thread *poller) {
    struct oriel_spin spin;
    take_last_poll();
    if (!oriel_thread_spins(thread, &oriel_pe_active, &spin)) return false;
    *poller = (struct oriel_poller_thread){thread, spin.fingerprint, take_last_poll()};
    if (poller->poll.site.routine) return true;
    const void *as_return_address = (const char *)spin.instruction + 1;
    poller->poll.stack = oriel_stack_of(&as_return_address, 1);
    return spin.in_executable; /* MPI may be waiting for a device */
}
