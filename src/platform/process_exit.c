/* The part of process_exit.h that is the same on every system. */
#include "platform/process_exit.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

enum { PROBE_SECONDS = 5, MOST_FILES = 1 << 16 };

/* Only a parent is told a status. So a child finishes the exit, with no file to write twice to. */
int oriel_platform_probe_exit_status(bool *is_child) {
    struct sigaction standard = {.sa_handler = SIG_DFL}, users;
    sigaction(SIGCHLD, &standard, &users);
    long files = sysconf(_SC_OPEN_MAX);
    pid_t child = fork();
    *is_child = child == 0;
    if (*is_child) {
        for (int file = 0; file < files && file < MOST_FILES; file++) close(file);
        sigaction(SIGALRM, &standard, NULL);
        alarm(PROBE_SECONDS);
        return 0;
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    sigaction(SIGCHLD, &users, NULL);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 0;
}

static Dl_info library_of(uintptr_t address) {
    Dl_info library;
    return dladdr((void *)address, &library) ? library : (Dl_info){0};
}

void oriel_platform_stay_loaded(void) {
    const char *path = library_of((uintptr_t)library_of).dli_fname;
    if (path) dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

struct search {
    const void *library;
    bool found;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *state) {
    struct search *search = state;
    search->found = library_of(_Unwind_GetIP(frame)).dli_fbase == search->library;
    return search->found ? _URC_END_OF_STACK : _URC_NO_REASON;
}

bool oriel_platform_called_from(uintptr_t address) {
    struct search search = {library_of(address).dli_fbase, false};
    bool is_separate =
        search.library && search.library != library_of((uintptr_t)library_of).dli_fbase;
    if (is_separate) _Unwind_Backtrace(visit_frame, &search);
    return search.found;
}

uint64_t oriel_platform_namespace(const char *kind) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/ns/%s", kind);
    struct stat name_space;
    return stat(path, &name_space) == 0 ? name_space.st_ino : 0;
}

struct oriel_process_id oriel_platform_process_id(void) {
    return (struct oriel_process_id){(uint64_t)getpid(), oriel_platform_namespace("pid")};
}

bool oriel_platform_has_ended(struct oriel_process_id process) {
    return process.name_space == oriel_platform_process_id().name_space &&
           kill((pid_t)process.number, 0) != 0 && errno == ESRCH;
}
