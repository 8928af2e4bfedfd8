#include "platform/pipes.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>

enum { PAUSE_NS = 200000, MOST_PAUSES = 10000 };

static bool has_unread_bytes(int file) {
    struct stat status;
    int unread = 0;
    return fstat(file, &status) == 0 && S_ISFIFO(status.st_mode) &&
           ioctl(file, FIONREAD, &unread) == 0 && unread > 0;
}

bool oriel_await_pipe_reader(int file) {
    for (int pauses = 0; has_unread_bytes(file); pauses++) {
        if (pauses == MOST_PAUSES) return false;
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    }
    return true;
}
