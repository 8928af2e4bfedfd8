#include "base/blocking.h"

enum oriel_awaited oriel_awaited_by(const struct oriel_call *call) {
    const struct oriel_lock_call *lock = (const void *)call;
    switch (call->kind) {
    case ORIEL_CALL_CONDITION:
    case ORIEL_CALL_TASKS: return ORIEL_AWAITS_PROGRAM;
    case ORIEL_CALL_LOCK:
        return lock->op == ORIEL_LOCK_SET ? ORIEL_AWAITS_PROGRAM : ORIEL_AWAITS_NETWORK;
    case ORIEL_CALL_FINALIZE:
    case ORIEL_CALL_COLLECTIVE:
    case ORIEL_CALL_HEAP:
    case ORIEL_CALL_TEAM: return ORIEL_AWAITS_MEMBERS;
    case ORIEL_CALL_MESSAGE:
        return ((const struct oriel_message_call *)call)->op == ORIEL_MESSAGE_DRAIN
                   ? ORIEL_AWAITS_MEMBERS
                   : ORIEL_AWAITS_NETWORK;
    default: return ORIEL_AWAITS_NETWORK;
    }
}

/* Serving other PEs changes nothing, unless a message's handler may run. */
uint64_t oriel_stalled_since(const struct oriel_job *job, const struct oriel_wait *wait) {
    return wait->began_ns && !job->has_handlers ? wait->began_ns : wait->idle_since_ns;
}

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

bool oriel_is_poll(const struct oriel_job *job, const struct oriel_call *call,
                   struct oriel_polled_word *word) {
    const struct oriel_atomic *atomic = (const void *)call;
    const struct oriel_transfer *transfer = (const void *)call;
    const struct oriel_condition *condition = (const void *)call;
    const struct oriel_lock_call *lock = (const void *)call;
    const struct oriel_message_call *message = (const void *)call;
    *word = (struct oriel_polled_word){0};
    switch (call->kind) {
    case ORIEL_CALL_ATOMIC:
        *word = (struct oriel_polled_word){true, atomic->target.place, atomic->target.pe};
        return changes_nothing(atomic);
    case ORIEL_CALL_TRANSFER:
        *word = (struct oriel_polled_word){true, transfer->target.place, transfer->target.pe};
        return transfer->direction == ORIEL_GET && transfer->mode == ORIEL_BLOCKING;
    case ORIEL_CALL_CONDITION:
        *word = (struct oriel_polled_word){true, condition->place, job->pe};
        return condition->mode == ORIEL_NONBLOCKING;
    case ORIEL_CALL_LOCK:
        *word = (struct oriel_polled_word){true, lock->place, job->pe};
        return lock->op == ORIEL_LOCK_TEST && !lock->acquired;
    case ORIEL_CALL_MESSAGE:
        return message->op == ORIEL_MESSAGE_POLL || message->op == ORIEL_MESSAGE_QUIET;
    default: return call->kind == ORIEL_CALL_ORDER;
    }
}
