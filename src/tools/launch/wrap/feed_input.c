#include "tools/launch/wrap/input.h"

#include "tools/launch/wrap/frames.h"
#include "tools/launch/wrap/processes.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

static int requests[2] = {-1, -1}, launcher_input;

/* Copies up to `most` bytes. Returns their number, or -1 at the end of the input. */
static ssize_t copy_some(size_t most) {
    char data[INPUT_BLOCK_BYTES];
    ssize_t bytes = read(STDIN_FILENO, data, most < sizeof data ? most : sizeof data);
    if (bytes < 0 && errno == EAGAIN) return 0;
    if (bytes < 0 && errno != EBADF) warn("cannot read standard input"); /* nohup gives EBADF */
    return bytes > 0 && write(launcher_input, data, (size_t)bytes) == bytes ? bytes : -1;
}

static _Noreturn void feed(void) {
    for (ssize_t wanted = 0;;) {
        struct pollfd files[] = {{.fd = requests[0], .events = POLLIN},
                                 {.fd = wanted ? STDIN_FILENO : -1, .events = POLLIN}};
        if (poll(files, 2, -1) < 0) continue;
        if (files[0].revents) {
            char request;
            if (read(requests[0], &request, 1) != 1 || request != INPUT_MORE) break;
            wanted += INPUT_BLOCK_BYTES;
        } else {
            ssize_t bytes = copy_some((size_t)wanted);
            if (bytes < 0) break;
            wanted -= bytes;
        }
    }
    _exit(EXIT_SUCCESS);
}

/* A process and no thread: Linux sends a parent-death signal for each of the parent's threads, and
 * at the second one Open MPI 5's launcher exits and leaves its PEs running. */
int start_feeding_input(void) {
    int input[2];
    open_pipe(input);
    open_pipe(requests);
    launcher_input = input[1];
    if (start_detached()) {
        close(input[0]);
        close(requests[1]);
        feed();
    }
    close(input[1]);
    close(requests[0]);
    fcntl(requests[1], F_SETFD, FD_CLOEXEC);
    return input[0];
}

void take_input_request(char request) {
    /* EPIPE means that the input has ended. */
    if (requests[1] >= 0 && write(requests[1], &request, 1) < 0 && errno != EPIPE)
        warn("cannot pass on input");
}
