#include "tools/launch/wrap/launcher.h"

#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static pid_t launcher;

void signal_launcher(int signal) {
    int error = errno;
    kill(launcher, signal);
    errno = error;
}

/* A terminal's signal reaches the launcher by itself. */
static void pass_on(int signal, siginfo_t *info, void *context) {
    (void)context;
    if (info->si_pid) signal_launcher(signal);
}

static void handle_signals(void (*on_end)(int signal)) {
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
    action = (struct sigaction){.sa_handler = on_end, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
    sigaction(SIGCHLD, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
}

bool fork_launcher(void (*on_end)(int signal)) {
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    launcher = fork();
    if (launcher < 0) err(EXIT_FAILURE, "cannot start the launcher");
    if (launcher > 0) handle_signals(on_end);
#ifdef __linux__
    if (launcher == 0) prctl(PR_SET_PDEATHSIG, SIGTERM); /* SIGKILL cannot be passed on */
#endif
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return launcher == 0;
}

int await_launchers_end(void) {
    int status = 0;
    waitpid(launcher, &status, 0);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
