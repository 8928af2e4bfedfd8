#include "tools/launch/wrap/deadline.h"

#include "tools/launch/wrap/launcher.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { SECONDS_TO_END = 10, TIMED_OUT = 124 };

static volatile sig_atomic_t is_late;

static void on_alarm(int signal) {
    (void)signal;
    signal_launcher(is_late ? SIGKILL : SIGTERM);
    is_late = true;
    alarm(SECONDS_TO_END);
}

void enforce_deadline(unsigned seconds) {
    if (fork_launcher(SIG_DFL)) return;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    sigset_t alarms;
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    sigprocmask(SIG_UNBLOCK, &alarms, NULL);
    alarm(seconds);
    int status = await_launchers_end();
    exit(is_late ? TIMED_OUT : status);
}
