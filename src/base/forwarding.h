/* The routines of liboriel_fortran and liboriel_legacy forward to entry points, whose return
 * address then lies in those libraries. This gives errors and tools the program's own instead. */
#ifndef ORIEL_BASE_FORWARDING_H
#define ORIEL_BASE_FORWARDING_H

#include "base/call.h"

extern _Thread_local struct oriel_forwarding shmemx_oriel_forwarding
    __attribute__((visibility("default"), tls_model("initial-exec")));

static inline void oriel_forward_begin(const void *program) {
    shmemx_oriel_forwarding = (struct oriel_forwarding){program, NULL};
}

/* Inlined, it would let the compiler keep a thread's address across a task's move. */
__attribute__((noinline, unused)) static void oriel_forward_end(void) {
    shmemx_oriel_forwarding.program = NULL;
}

/* The first caller to ask is the forwarding routine. Handlers and tasks that run inside its call
 * keep their own addresses. */
static inline const void *oriel_original_caller(const void *caller) {
    struct oriel_forwarding *call = &shmemx_oriel_forwarding;
    if (__builtin_expect(!call->program, 1) || !caller) return caller;
    if (!call->forwarder) call->forwarder = caller;
    return caller == call->forwarder ? call->program : caller;
}

#endif
