#include "tools/launch/wrap/start_mark.h"

#include "tools/launch/wrap/frames.h"
#include "tools/launch/wrap/processes.h"

#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[PATH_MAX], mark[PATH_MAX + sizeof "/mark"];

static bool make_mark_in(const char *parent) {
    if (!parent || parent[0] != '/') return false;
    snprintf(folder, sizeof folder, "%s/oriel-start-XXXXXX", parent);
    if (!mkdtemp(folder)) return false;
    snprintf(mark, sizeof mark, "%s/mark", folder);
    if (mkfifo(mark, 0600) == 0) return true;
    rmdir(folder);
    return false;
}

static _Noreturn void watch(int reader, int program) {
    struct pollfd files[] = {{.fd = reader, .events = POLLIN}, {.fd = program, .events = POLLIN}};
    close(STDIN_FILENO);
    poll(files, 2, -1);
    if (files[0].revents && send_notice(ORIEL_STARTED)) await_launcher();
    unlink(mark);
    rmdir(folder);
    _exit(EXIT_SUCCESS);
}

void watch_for_start(void) {
    /* The launcher may have brought TMPDIR from a host that has other folders. */
    if (!make_mark_in(getenv("TMPDIR")) && !make_mark_in("/tmp"))
        err(EXIT_FAILURE, "cannot make a named pipe in /tmp; set TMPDIR");
    int reader = open(mark, O_RDWR), program;
    if (reader < 0) err(EXIT_FAILURE, "cannot open %s", mark);
    if (start_watcher(&program)) watch(reader, program);
    close(reader);
    setenv("ORIEL_START_MARK", mark, 1);
}
