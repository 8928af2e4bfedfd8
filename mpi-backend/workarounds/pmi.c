#include "mpi-backend/workarounds/pmi.h"

#include "base/clock.h"
#include "base/helper_thread.h"

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LAUNCHER_SECONDS = 5 };

/* Returns the launcher's socket, or -1 if the command was not sent. */
static int send_command(const char *command) {
    const char *number = getenv("PMI_FD");
    if (!number) return -1;
    int launcher = (int)strtol(number, NULL, 10);
    return send(launcher, command, strlen(command), MSG_NOSIGNAL) > 0 ? launcher : -1;
}

void oriel_pmi_finalize(void) {
    struct pollfd answer = {.fd = send_command("cmd=finalize\n"), .events = POLLIN};
    if (answer.fd < 0) return;
    while (poll(&answer, 1, LAUNCHER_SECONDS * 1000) < 0 && errno == EINTR) continue;
    char unused[64];
    (void)recv(answer.fd, unused, sizeof unused, MSG_DONTWAIT);
}

void oriel_pmi_abort(int status) {
    char command[48];
    snprintf(command, sizeof command, "cmd=abort exitcode=%d\n", status);
    if (send_command(command) < 0) return;
    for (unsigned left = LAUNCHER_SECONDS; left > 0;) left = sleep(left);
}

/* NULL unless MPI has loaded PMIx. */
static void *pmix_function(const char *name) {
    void *library = dlopen("libpmix.so.2", RTLD_LAZY | RTLD_NOLOAD);
    return library ? dlsym(library, name) : NULL;
}

bool oriel_pmix_abort(int status) {
    int (*abort_job)(int status, const char *message, void *processes, size_t count);
    *(void **)&abort_job = pmix_function("PMIx_Abort");
    return abort_job && abort_job(status, "", NULL, 0) == 0;
}

static atomic_bool pmix_done;

static void *finalize_pmix(void *unused) {
    int (*initialized)(void), (*finalize)(const void *info, size_t count);
    *(void **)&initialized = pmix_function("PMIx_Initialized");
    *(void **)&finalize = pmix_function("PMIx_Finalize");
    /* Only the call that matches the first PMIx_Init tells the launcher. */
    while (initialized && finalize && initialized() && finalize(NULL, 0) == 0) continue;
    pmix_done = true;
    return unused;
}

/* On another thread: after telling the launcher, PMIx frees its memory, and may get stuck there. */
void oriel_pmix_finalize(void) {
    enum { LOOKS = 1000, LOOK_NS = 1000000 };
    pthread_t thread;
    if (!oriel_start_helper_thread(&thread, NULL, finalize_pmix)) return;
    pthread_detach(thread);
    for (int look = 0; look < LOOKS && !pmix_done; look++) oriel_sleep_ns(LOOK_NS);
}
