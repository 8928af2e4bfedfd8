#include "runtime/start/limit_signals.h"

#include "base/segments.h"
#include "mpi-backend/runtime.h"
#include "platform/memory_limits.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NEARLY_NOTHING = 1 << 20 };

static struct sigaction previous_for_sigbus;
static char prefix[32];

static _Noreturn void fail(const char *text) {
    char line[512];
    size_t length = (size_t)(stpcpy(stpcpy(line, prefix), text) - line);
    bool written = write(STDERR_FILENO, line, length) > 0;
    /* A launcher that hears of a lost PE drops what it has not yet passed on. */
    if (written) poll(NULL, 0, 100);
    _exit(EXIT_FAILURE);
}

static bool is_in_a_heap(const void *address) {
    size_t size = oriel_segments[ORIEL_HEAP].size;
    if ((uintptr_t)address - (uintptr_t)oriel_segments[ORIEL_HEAP].base < size) return true;
    for (int pe = 0; oriel_job.phase == ORIEL_RUNNING && pe < oriel_job.npes; pe++) {
        const char *base = oriel_mapped((struct oriel_place){ORIEL_HEAP, 0}, pe);
        if (base && (uintptr_t)address - (uintptr_t)base < size) return true;
    }
    return false;
}

static void on_sigbus(int signal, siginfo_t *fault, void *context) {
    (void)context;
    bool has_no_page = fault->si_code == BUS_ADRERR;
    if ((has_no_page && is_in_a_heap(fault->si_addr)) ||
        oriel_platform_shared_space() < NEARLY_NOTHING)
        fail("SIGBUS: /dev/shm, which holds the heaps and MPI's buffers, has filled up; end the "
             "jobs or remove the files that fill it, or enlarge it (docker run --shm-size)\n");
    /* Only once: that handler may pass the signal back to this one. */
    sigaction(signal, &previous_for_sigbus, NULL);
    previous_for_sigbus = (struct sigaction){.sa_handler = SIG_DFL};
    if (!has_no_page) raise(signal); /* a fault comes again by itself */
}

static void on_sigxfsz(int signal) {
    (void)signal;
    fail("shmem_init: ulimit -f is too low for MPI's shared memory, which it limits too; raise "
         "ulimit -f\n");
}

static struct sigaction action_for(int signal) {
    struct sigaction action;
    sigaction(signal, NULL, &action);
    return action;
}

void oriel_limit_signals_catch(void) {
    snprintf(prefix, sizeof prefix,
             "oriel: PE %d: ", oriel_job.npes > 0 ? oriel_job.pe : oriel_mpi_launch().pe);
    struct sigaction ours = {.sa_sigaction = on_sigbus, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (action_for(SIGBUS).sa_sigaction != on_sigbus)
        sigaction(SIGBUS, &ours, &previous_for_sigbus);
    if (action_for(SIGXFSZ).sa_handler == SIG_DFL) signal(SIGXFSZ, on_sigxfsz);
}

void oriel_limit_signals_started(void) {
    if (action_for(SIGXFSZ).sa_handler == on_sigxfsz) signal(SIGXFSZ, SIG_DFL);
}

void oriel_limit_signals_stop(void) {
    if (action_for(SIGBUS).sa_sigaction == on_sigbus) sigaction(SIGBUS, &previous_for_sigbus, NULL);
}
