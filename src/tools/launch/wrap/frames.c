#include "tools/launch/wrap/frames.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

void await_launcher(void) {
    struct pollfd gone = {.fd = STDERR_FILENO, .events = POLLHUP}; /* macOS must be asked */
    int unread = 0;
    while (!ioctl(STDERR_FILENO, FIONREAD, &unread) && unread > 0 && !poll(&gone, 1, 0))
        usleep(100);
}

bool send_frame(int pe, int stream, const char *text, size_t bytes) {
    char frame[FRAME_TEXT_BYTES + 48];
    size_t head = (size_t)snprintf(frame, sizeof frame, FRAME_MARK "%d %d %zu:", pe, stream, bytes);
    memcpy(frame + head, text, bytes);
    frame[head + bytes] = '\n';
    /* A launcher that finds a backlog takes a part of it, and may put another PE's after that. */
    await_launcher();
    return write(STDERR_FILENO, frame, head + bytes + 1) > 0;
}

bool send_notice(enum notice notice) {
    return send_frame(0, STDIN_FILENO, &(char){(char)notice}, 1);
}
