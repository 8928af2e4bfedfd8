#include "tools/launch/wrap/input.h"

#include "tools/launch/wrap/frames.h"
#include "tools/launch/wrap/processes.h"

#include <err.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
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

static void *feed(void *unused) {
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
    close(launcher_input);
    return unused;
}

void start_feeding_input(int to_launcher) {
    pthread_t thread;
    launcher_input = to_launcher;
    open_pipe(requests);
    if (pthread_create(&thread, NULL, feed, NULL)) errx(EXIT_FAILURE, "cannot start a thread");
    pthread_detach(thread);
}

void take_input_request(char request) {
    if (requests[1] >= 0 && write(requests[1], &request, 1) < 0) warn("cannot pass on input");
}
