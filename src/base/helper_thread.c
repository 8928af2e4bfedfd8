#include "base/helper_thread.h"

/* These come from what a thread itself does, or are Oriel's way to reach one thread. */
static bool is_own_signal(int signal) {
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL ||
           signal == SIGABRT || signal == SIGXFSZ || signal == SIGURG;
}

enum { CLASSIC_SIGNALS = 32 };

void oriel_block_outside_signals(sigset_t *before) {
    sigset_t outside;
    sigfillset(&outside);
    for (int signal = 1; signal < CLASSIC_SIGNALS; signal++)
        if (is_own_signal(signal)) sigdelset(&outside, signal);
    pthread_sigmask(SIG_SETMASK, &outside, before);
}

bool oriel_start_helper_thread(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*run)(void *unused)) {
    sigset_t before;
    oriel_block_outside_signals(&before);
    bool started = pthread_create(thread, attributes, run, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}
