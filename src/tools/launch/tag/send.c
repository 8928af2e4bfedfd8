#include "tools/launch/tag/tag.h"

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

/* A launcher that finds a backlog takes a part of it, and may put another PE's after that. */
static void await_launcher(void) {
    struct pollfd gone = {.fd = STDERR_FILENO};
    int unread = 0;
    while (!ioctl(STDERR_FILENO, FIONREAD, &unread) && unread > 0 && !poll(&gone, 1, 0))
        usleep(100);
}

static _Noreturn void send_frames(int input, int pe, int stream) {
    char text[FRAME_TEXT_BYTES], frame[FRAME_TEXT_BYTES + 48];
    for (ssize_t bytes; (bytes = read(input, text, sizeof text)) > 0;) {
        int head = snprintf(frame, sizeof frame, "%c%d %d %zd:", FRAME_MARK, pe, stream, bytes);
        memcpy(frame + head, text, (size_t)bytes);
        frame[head + bytes] = '\n';
        await_launcher();
        if (write(STDERR_FILENO, frame, (size_t)(head + bytes + 1)) < 0) break;
    }
    _exit(EXIT_SUCCESS);
}

/* Where the launcher gives a terminal, the program keeps one, so that stdio flushes each line. */
static void open_channel(int stream, int ends[2]) {
    struct termios modes;
    if (!tcgetattr(stream, &modes)) {
        modes.c_oflag &= ~(tcflag_t)OPOST;
        if ((ends[0] = posix_openpt(O_RDWR | O_NOCTTY)) < 0 || grantpt(ends[0]) ||
            unlockpt(ends[0]) || (ends[1] = open(ptsname(ends[0]), O_WRONLY | O_NOCTTY)) < 0 ||
            tcsetattr(ends[1], TCSANOW, &modes))
            err(EXIT_FAILURE, "cannot open a terminal");
    } else if (pipe(ends)) {
        err(EXIT_FAILURE, "cannot open a pipe");
    }
}

/* The sender is no child of the program, which may wait for all its children. In a session of its
 * own it outlives the launcher's signals, and ends when it has passed on the last output. */
static void redirect(int pe, int stream) {
    int ends[2], status = 1;
    open_channel(stream, ends);
    pid_t child = fork();
    if (child == 0) {
        setsid();
        pid_t sender = fork();
        if (sender) _exit(sender < 0);
        close(ends[1]);
        close(STDIN_FILENO);
        close(STDOUT_FILENO);
        send_frames(ends[0], pe, stream);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0 || status || dup2(ends[1], stream) < 0)
        errx(EXIT_FAILURE, "cannot start a process");
    close(ends[0]);
    close(ends[1]);
}

void send_output(int pe) {
    redirect(pe, STDOUT_FILENO);
    redirect(pe, STDERR_FILENO);
}
