#include "tools/launch/wrap/input.h"

#include "tools/launch/wrap/frames.h"
#include "tools/launch/wrap/processes.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum { LAUNCHER_SECONDS = 10 };

/* Waits until `file` is ready. Returns false if the program can take no more input. The pipe alone
 * does not tell, since a child that outlives the program may keep it open. */
static bool await_file(int file, short event, int to_program, int program) {
    struct pollfd files[] = {{.fd = file, .events = event},
                             {.fd = to_program, .events = POLLHUP},
                             {.fd = program, .events = POLLIN}};
    return poll(files, 3, -1) > 0 && !files[1].revents && !files[2].revents;
}

/* Returns true at the end of the input, and false if the program takes no more. */
static bool pass_input(int to_program, int program) {
    char data[PIPE_BUF]; /* so that a write to a pipe that is ready does not block */
    for (ssize_t expected = 0, bytes;; expected -= bytes) {
        if (expected <= 0) {
            send_notice(INPUT_MORE);
            expected += INPUT_BLOCK_BYTES;
        }
        if (!await_file(STDIN_FILENO, POLLIN, to_program, program)) return false;
        bytes = read(STDIN_FILENO, data, sizeof data);
        if (bytes <= 0) return true;
        if (!await_file(to_program, POLLOUT, to_program, program)) return false;
        if (write(to_program, data, (size_t)bytes) < 0) return false;
    }
}

/* Input that is on its way must still find a reader. The launcher stays on this host as long as
 * the reader keeps its standard error open. */
static _Noreturn void discard_rest(void) {
    char data[PIPE_BUF];
    while (read(STDIN_FILENO, data, sizeof data) > 0) continue;
    _exit(EXIT_SUCCESS);
}

void receive_input(void) {
    int ends[2], program;
    open_pipe(ends);
    if (start_watcher(&program)) {
        close(ends[0]);
        bool ended = pass_input(ends[1], program);
        close(ends[1]);
        alarm(LAUNCHER_SECONDS);
        if (!ended) send_notice(INPUT_DONE);
        discard_rest();
    }
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    close(ends[1]);
}

void ignore_input(bool gets_a_copy) {
    if (gets_a_copy && start_detached()) discard_rest();
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
}
