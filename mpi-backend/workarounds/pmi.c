#include "mpi-backend/workarounds/pmi.h"

#include <errno.h>
#include <poll.h>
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
