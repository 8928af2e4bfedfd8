#include "contexts/pulse.h"

#include "base/job.h"
#include "base/wait.h"
#include "contexts/parcels.h"
#include "mpi-backend/workarounds.h"

/* The first parcel to a dead PE goes out well. The bound is for a PE that a debugger has stopped.
 */
enum { PERIOD_NS = 1000000000, MOST_UNANSWERED = 3 };

static _Atomic enum state { STOPPED, RESTING, SENDING } state;
static struct oriel_context context; /* no program's quiet waits for it */
static uint64_t due_ns;

static int next_pe(void) { return (oriel_job.pe + 1) % oriel_job.npes; }

static bool leave_rest(enum state to) {
    return atomic_compare_exchange_strong(&state, &(enum state){RESTING}, to);
}

void oriel_pulse_start(void) {
    if (!oriel_workaround_on(ORIEL_WORKAROUND_PULSE) || !oriel_job.served ||
        oriel_host_rank_of(next_pe()) >= 0)
        return;
    due_ns = oriel_now_ns() + PERIOD_NS;
    state = RESTING;
}

void oriel_pulse_if_due(void) {
    if (state != RESTING || oriel_now_ns() < due_ns || !leave_rest(SENDING)) return;
    due_ns = oriel_now_ns() + PERIOD_NS;
    if (oriel_parcels_in_flight(&context) < MOST_UNANSWERED)
        oriel_parcel_try_send(&context, next_pe(), "", 0);
    state = RESTING;
}

static bool stopped(void *unused) {
    (void)unused;
    return state == STOPPED || leave_rest(STOPPED);
}

void oriel_pulse_stop(const struct oriel_call *call) {
    oriel_wait_for(call, stopped, NULL);
    oriel_parcels_quiet(call, &context, next_pe());
}
