#include "tools/launch/wrap/processes.h"

#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

void open_pipe(int ends[2]) {
    if (pipe(ends)) err(EXIT_FAILURE, "cannot open a pipe");
}

static void leave_program(void) {
    /* The launcher takes this socket's closing as the news that the PE has died. */
    const char *pmi_socket = getenv("PMI_FD");
    int file = pmi_socket ? (int)strtol(pmi_socket, NULL, 10) : -1;
    struct stat status;
    if (file >= 0 && fstat(file, &status) == 0 && S_ISSOCK(status.st_mode)) close(file);
    close(STDOUT_FILENO);
    signal(SIGPIPE, SIG_IGN);
}

bool start_detached(void) {
    int status = 1;
    pid_t child = fork();
    if (child == 0) {
        setsid();
        pid_t grandchild = fork();
        if (grandchild != 0) _exit(grandchild < 0);
        leave_program();
        return true;
    }
    if (child < 0 || waitpid(child, &status, 0) < 0 || status)
        errx(EXIT_FAILURE, "cannot start a process");
    return false;
}

bool start_watcher(int *caller) {
    int ends[2] = {-1, -1};
#ifdef SYS_pidfd_open
    ends[0] = (int)syscall(SYS_pidfd_open, getpid(), 0);
#endif
    /* Where the system has no such descriptor, a pipe ends when the caller and its children do. */
    if (ends[0] < 0) open_pipe(ends);
    bool is_watcher = start_detached();
    int unused = is_watcher ? ends[1] : ends[0];
    if (unused >= 0) close(unused);
    *caller = ends[0];
    return is_watcher;
}
