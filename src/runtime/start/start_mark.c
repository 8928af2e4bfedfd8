#include "runtime/start/start_mark.h"

#include "base/settings.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READER_MS = 10000 };

void oriel_mark_start(void) {
    if (!oriel_settings.start_mark.given) return;
    /* Opened for reading too, since a write with no reader left would raise SIGPIPE. */
    int mark = open(oriel_settings.start_mark.text, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (mark < 0) return;
    struct stat status;
    if (fstat(mark, &status) == 0 && S_ISFIFO(status.st_mode) && write(mark, "", 1) == 1) {
        /* The reader removes the pipe when the news is out, and an abort can no longer drop it. */
        for (int ms = 0; ms < READER_MS && access(oriel_settings.start_mark.text, F_OK) == 0; ms++)
            poll(NULL, 0, 1);
    }
    close(mark);
}
