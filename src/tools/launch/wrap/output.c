#include "tools/launch/wrap/output.h"

#include "tools/launch/wrap/frames.h"
#include "tools/launch/wrap/processes.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

static _Noreturn void send_frames(int input, int pe, int stream) {
    char text[FRAME_TEXT_BYTES];
    for (ssize_t bytes; (bytes = read(input, text, sizeof text)) > 0;)
        if (!send_frame(pe, stream, text, (size_t)bytes)) break;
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
    } else {
        open_pipe(ends);
    }
}

/* The sender ends when it has passed on the last output. */
static void redirect(int pe, int stream) {
    int ends[2];
    open_channel(stream, ends);
    if (start_detached()) {
        close(ends[1]);
        close(STDIN_FILENO);
        send_frames(ends[0], pe, stream);
    }
    dup2(ends[1], stream);
    close(ends[0]);
    close(ends[1]);
}

void send_output(int pe) {
    redirect(pe, STDOUT_FILENO);
    redirect(pe, STDERR_FILENO);
}
