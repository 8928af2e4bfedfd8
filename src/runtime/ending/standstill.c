#include "runtime/ending/standstill.h"

#include "base/clock.h"
#include "base/hooks.h"
#include "base/job.h"
#include "base/progress.h"
#include "runtime/ending/pe_status.h"

enum { POLL_NS = 1000000 };

static void on_call(struct oriel_call *call) {
    /* A shmem_global_exit of this PE's own may yet need the thread, for a handler that joins it. */
    for (; !oriel_own_status->in_exit_handlers; oriel_sleep_ns(POLL_NS)) oriel_progress();
    oriel_call_continue(call);
}

void oriel_standstill_begin(void) {
    static const struct oriel_hook hook = {.call = on_call};
    if (oriel_job.polls_mpi) oriel_hook_attach(ORIEL_HOOK_STANDSTILL, &hook);
}
