#include "mpi-backend/callers.h"

#include "mpi-backend/messages.h"
#include "mpi-backend/workarounds/table.h"
#include "platform/platform.h"

#include <sched.h>
#include <stdint.h>

enum { COUNTERS = 64, SPIN_ROUNDS = 64 };

/* The low half counts calls under way, and the high half how often that count has fallen to 0.
 * Each thread has its own counter, until there are more threads than counters. */
static struct counter { _Alignas(64) _Atomic uint64_t value; } counters[COUNTERS];

static _Atomic uint64_t threads_seen;
static _Thread_local struct counter *own __attribute__((tls_model("initial-exec")));

atomic_int oriel_mpi_blocked;

static uint32_t calls(uint64_t value) { return (uint32_t)value; }

static struct counter *end_of_counters(void) {
    uint64_t threads = threads_seen;
    return counters + (threads < COUNTERS ? threads : COUNTERS);
}

void oriel_mpi_enter(void) {
    if (!own) own = &counters[threads_seen++ % COUNTERS];
    own->value++;
    atomic_thread_fence(memory_order_release); /* whoever sees MPI's stores also sees the count */
}

void oriel_mpi_leave(void) {
    uint64_t value = atomic_load_explicit(&own->value, memory_order_relaxed), next;
    do next = value - 1 + (calls(value) == 1 ? UINT64_C(1) << 32 : 0);
    while (!atomic_compare_exchange_weak(&own->value, &value, next));
}

bool oriel_mpi_in_use(void) {
    for (struct counter *counter = counters, *end = end_of_counters(); counter < end; counter++)
        if (calls(counter->value) > 0) return true;
    return oriel_mpi_blocked > 0;
}

/* This spins by itself: it takes about a microsecond, and the wait loop would poll MPI and run
 * handlers. */
void oriel_mpi_await_local_calls(void) {
    for (struct counter *counter = counters, *end = end_of_counters(); counter < end; counter++) {
        uint64_t seen = counter->value;
        for (unsigned round = 0; calls(seen) > 0 && counter->value >> 32 == seen >> 32; round++) {
            if (round < SPIN_ROUNDS)
                oriel_cpu_relax();
            else
                sched_yield();
        }
    }
}

void oriel_mpi_enter_blocking(void) {
    oriel_mpi_blocked++;
    if (oriel_workaround_on(ORIEL_WORKAROUND_FORCED_YIELD)) oriel_platform_force_yields(true);
}

void oriel_mpi_leave_blocking(void) {
    if (oriel_workaround_on(ORIEL_WORKAROUND_FORCED_YIELD)) oriel_platform_force_yields(false);
    oriel_mpi_blocked--;
}
