/* Reads the state of this process's threads from /proc. */
#include "platform/inspect.h"

#include <dirent.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

long oriel_inspect_thread_id(void) { return syscall(SYS_gettid); }

static FILE *open_file(long thread, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%ld/%s", thread, name);
    return fopen(path, "re");
}

static bool polls(long call) {
#ifdef SYS_poll
    if (call == SYS_poll || call == SYS_epoll_wait) return true;
#endif
    return call == SYS_ppoll || call == SYS_epoll_pwait;
}

/* The file holds "running", or the number of a system call and its arguments. */
static void read_system_call(struct oriel_thread *thread) {
    FILE *file = open_file(thread->id, "syscall");
    if (!file) return;
    char line[256], *rest = line;
    long call = fgets(line, sizeof line, file) ? strtol(line, &rest, 10) : -1;
    fclose(file);
    if (rest == line) return;
    if (polls(call)) thread->state = ORIEL_THREAD_POLLING;
    if (call != SYS_futex) return;
    unsigned long arguments[4];
    for (int i = 0; i < 4; i++) arguments[i] = strtoul(rest, &rest, 16);
    int operation = (int)arguments[1] & FUTEX_CMD_MASK;
    bool has_time_limit = arguments[3] != 0;
    if ((operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET) && !has_time_limit)
        thread->state = ORIEL_THREAD_PARKED;
}

/* Returns whether the thread lives. The first thread stays listed after it has ended. */
static bool read_status(struct oriel_thread *thread) {
    static const char switches[] = "voluntary_ctxt_switches:", blocked[] = "SigBlk:";
    static const char zombie[] = "State:\tZ", sleeping[] = "State:\tS";
    FILE *file = open_file(thread->id, "status");
    bool lives = true;
    if (!file) return lives; /* for all that is known */
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (!strncmp(line, switches, strlen(switches)))
            thread->wakings = strtoull(line + strlen(switches), NULL, 10);
        if (!strncmp(line, blocked, strlen(blocked)))
            thread->blocked_signals = strtoull(line + strlen(blocked), NULL, 16);
        if (!strncmp(line, zombie, strlen(zombie))) lives = false;
        if (!strncmp(line, sleeping, strlen(sleeping))) thread->sleeps = true;
    }
    fclose(file);
    return lives;
}

bool oriel_inspect_is_debugged(long thread) {
    static const char tracer[] = "TracerPid:";
    FILE *file = open_file(thread, "status");
    bool debugged = false;
    if (!file) return debugged;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (!strncmp(line, tracer, strlen(tracer)))
            debugged = strtol(line + strlen(tracer), NULL, 10);
    fclose(file);
    return debugged;
}

/* The runtime and each tool have a copy of this file, so the mark is kept in the thread's name. */
static const char hidden_name[] = "oriel-watcher";

void oriel_inspect_hide_thread(bool hidden) { prctl(PR_SET_NAME, hidden ? hidden_name : "oriel"); }

static int names_thread(const struct dirent *entry) {
    long id = strtol(entry->d_name, NULL, 10);
    FILE *file = id > 0 ? open_file(id, "comm") : NULL;
    if (!file) return false;
    char name[sizeof hidden_name];
    bool hidden = fgets(name, sizeof name, file) && !strcmp(name, hidden_name);
    fclose(file);
    return !hidden;
}

static struct oriel_thread *list_threads(size_t *count) {
    struct dirent **entries;
    int found = scandir("/proc/self/task", &entries, names_thread, NULL);
    *count = 0;
    if (found < 0) return NULL;
    struct oriel_thread *threads = calloc((size_t)found + 1, sizeof *threads);
    for (int i = 0; i < found; i++) {
        if (threads) {
            struct oriel_thread *thread = &threads[*count];
            *thread = (struct oriel_thread){.id = strtol(entries[i]->d_name, NULL, 10)};
            read_system_call(thread);
            *count += read_status(thread);
        }
        free(entries[i]);
    }
    free(entries);
    return threads;
}

static void freeze(int signal) {
    (void)signal;
    for (;;) pause();
}

void oriel_platform_freeze_other_threads(void) {
    static struct oriel_thread *threads; /* never freed: a frozen thread may hold malloc's lock */
    size_t count;
    threads = oriel_inspect_threads(&count);
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, SIGURG);
    pthread_sigmask(SIG_BLOCK, &own, NULL);
    sigaction(SIGURG, &(struct sigaction){.sa_handler = freeze}, NULL);
    for (size_t i = 0; i < count; i++) syscall(SYS_tgkill, getpid(), threads[i].id, SIGURG);
}

static bool same_ids(const struct oriel_thread *a, const struct oriel_thread *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i].id != b[i].id) return false;
    return true;
}

/* If a thread leaves while the folder is read, Linux skips the next one. So two lists must agree.
 */
struct oriel_thread *oriel_inspect_threads(size_t *count) {
    enum { MOST_REPEATS = 4 };
    struct oriel_thread *threads = list_threads(count);
    for (int repeat = 0; threads && repeat < MOST_REPEATS; repeat++) {
        struct oriel_thread *earlier = threads;
        size_t earlier_count = *count;
        threads = list_threads(count);
        bool agree = threads && *count == earlier_count && same_ids(threads, earlier, *count);
        free(earlier);
        if (agree) break;
    }
    return threads;
}
