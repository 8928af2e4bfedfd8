#include "base/progress.h"

#include <stdatomic.h>

enum { MAX_POLLERS = 8, OPERATIONS_A_POLL = 8, ATTENTIVE_POLLS = 8 };

static const struct oriel_network_poller *_Atomic network;
static oriel_poller *_Atomic pollers[MAX_POLLERS];
static atomic_int poller_count;
static bool (*_Atomic runner)(oriel_poller *poller);
static _Thread_local unsigned running_pollers __attribute__((tls_model("initial-exec")));
static atomic_uint callers_polls; /* since the thread's last tick, up to ATTENTIVE_POLLS */
static atomic_bool poll_requested;

void oriel_progress_set_network(const struct oriel_network_poller *poller) { network = poller; }

void oriel_progress_add(oriel_poller *poller) { pollers[poller_count++] = poller; }

void oriel_progress_run_through(bool (*run)(oriel_poller *poller)) { runner = run; }

bool oriel_in_poller(void) { return running_pollers; }

void oriel_progress_undisturbed(void (*work)(void *), void *state) {
    unsigned before = running_pollers;
    running_pollers = ~0U;
    work(state);
    running_pollers = before;
}

enum oriel_work oriel_progress_poll(bool waiting) {
    const struct oriel_network_poller *net = network;
    enum oriel_work work = net ? net->poll(waiting) : ORIEL_IDLE;
    bool worked = false;
    for (int i = 0; i < poller_count; i++) {
        oriel_poller *poller = pollers[i];
        if (!poller || running_pollers & 1U << i) continue;
        running_pollers |= 1U << i;
        worked |= runner ? runner(poller) : poller();
        running_pollers &= ~(1U << i);
    }
    return worked ? ORIEL_ANSWERED : work;
}

bool oriel_progress(void) { return oriel_progress_poll(true) != ORIEL_IDLE; }

void oriel_progress_request_poll(void) { poll_requested = true; }

bool oriel_progress_poll_requested(void) {
    return atomic_load_explicit(&poll_requested, memory_order_relaxed);
}

static void count_polls(unsigned count) {
    unsigned polls = atomic_load_explicit(&callers_polls, memory_order_relaxed);
    if (polls < ATTENTIVE_POLLS)
        atomic_store_explicit(&callers_polls, polls + count, memory_order_relaxed);
    if (oriel_progress_poll_requested()) poll_requested = false;
}

void oriel_progress_note_waiter(void) { count_polls(ATTENTIVE_POLLS); }

/* One poll may take a message in from the network, and only the next one report it. */
void oriel_progress_catch_up(void) {
    enum { MOST_POLLS = 16 };
    count_polls(1);
    for (int polls = 0, idle = 0; idle < 2 && polls < MOST_POLLS; polls++)
        idle = oriel_progress_poll(false) == ORIEL_IDLE ? idle + 1 : 0;
}

void oriel_progress_now_and_then(void) {
    static _Thread_local unsigned operations __attribute__((tls_model("initial-exec")));
    if (oriel_progress_poll_requested()) {
        oriel_progress_catch_up();
    } else if (++operations % OPERATIONS_A_POLL == 0) {
        count_polls(1);
        oriel_progress_poll(false);
    }
}

bool oriel_progress_tick(void) {
    const struct oriel_network_poller *net = network;
    return net && net->tick();
}

bool oriel_progress_attended(bool reset) {
    unsigned polls = reset ? atomic_exchange(&callers_polls, 0) : callers_polls;
    return polls >= ATTENTIVE_POLLS;
}

bool oriel_progress_network_in_use(void) {
    const struct oriel_network_poller *net = network;
    return net && net->in_use();
}

void oriel_progress_stop(void) {
    network = NULL;
    poller_count = 0;
    for (int i = 0; i < MAX_POLLERS; i++) pollers[i] = NULL;
}
