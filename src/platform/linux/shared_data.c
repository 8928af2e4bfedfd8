/* Moves the executable's data and bss onto a memfd, and keeps a forked child off it.
 * Data is copied by raw system calls: sanitizers' wrappers would object to the red zones. */
#include "platform/memory_limits.h"
#include "platform/platform.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { READ_WRITE = PROT_READ | PROT_WRITE };

static struct oriel_range data;
static struct oriel_share shared_as;
static bool shared;
static struct sigaction users_handler;
static _Thread_local char *snapshot;

static bool copy_range(long system_call, int file, char *memory, size_t from, size_t to) {
    while (from < to) {
        long moved = syscall(system_call, file, memory + from, to - from, (off_t)from);
        if (moved <= 0) return false;
        from += (size_t)moved;
    }
    return true;
}

/* Copies those pages of a range that someone has touched. */
static bool copy_touched_pages(int file, size_t offset, size_t end, size_t page) {
    int map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (map < 0) return false;
    const uint64_t present_or_swapped = UINT64_C(3) << 62;
    bool copied = true;
    while (copied && offset < end) {
        uint64_t entries[512];
        off_t position = (off_t)((uintptr_t)(data.base + offset) / page * sizeof *entries);
        ssize_t count = pread(map, entries, sizeof entries, position) / (ssize_t)sizeof *entries;
        copied = count > 0;
        for (ssize_t i = 0; copied && i < count && offset < end; i++, offset += page)
            if (entries[i] & present_or_swapped)
                copied = copy_range(SYS_pwrite64, file, data.base, offset, offset + page);
    }
    close(map);
    return copied;
}

/* Skips the bss pages that nobody has touched, so a huge array stays free. */
static bool copy_data(int file, const struct oriel_image *image, size_t page) {
    size_t done = 0;
    /* The page map says nothing of pages that are on an earlier memfd. */
    for (int i = 0; !shared && i < ORIEL_MAX_BSS_RANGES && image->bss[i].size > 0; i++) {
        size_t offset = (size_t)(image->bss[i].base - data.base);
        size_t start = oriel_round_up(offset, page);
        size_t end = (offset + image->bss[i].size) / page * page;
        if (start >= end) continue;
        if (!copy_range(SYS_pwrite64, file, data.base, done, start) ||
            !copy_touched_pages(file, start, end, page))
            return false;
        done = end;
    }
    return copy_range(SYS_pwrite64, file, data.base, done, data.size);
}

/* A thread that stores during the move faults here, and tries again until the move is over. */
static void hold_store(int signal, siginfo_t *fault, void *context) {
    (void)context;
    if ((uintptr_t)fault->si_addr - (uintptr_t)data.base < data.size)
        syscall(SYS_sched_yield);
    else
        sigaction(signal, &users_handler, NULL);
}

static bool other_threads_run(void) {
    struct stat tasks;
    return stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink > 3;
}

static bool move(int file, const struct oriel_image *image, size_t page) {
    bool guarded = other_threads_run();
    if (guarded) {
        struct sigaction hold = {.sa_sigaction = hold_store, .sa_flags = SA_SIGINFO};
        sigaction(SIGSEGV, &hold, &users_handler);
        syscall(SYS_mprotect, data.base, data.size, PROT_READ);
    }
    bool moved = copy_data(file, image, page) && syscall(SYS_mmap, data.base, data.size, READ_WRITE,
                                                         MAP_SHARED | MAP_FIXED, file, 0L) != -1;
    if (guarded) {
        if (!moved) syscall(SYS_mprotect, data.base, data.size, READ_WRITE);
        usleep(20000); /* faults that are already on their way must still find the handler */
        sigaction(SIGSEGV, &users_handler, NULL);
    }
    return moved;
}

static bool still_open(void) {
    struct stat status;
    return fstat((int)shared_as.file, &status) == 0 && status.st_ino == shared_as.cookie;
}

/* Taken before the fork, since the parent goes on storing while the child starts. */
static void take_snapshot(void) {
    if (!shared) return;
    snapshot =
        mmap(NULL, data.size, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (snapshot == MAP_FAILED) return;
    if (!still_open()) {
        oriel_platform_copy_unchecked(snapshot, data.base, data.size);
        return;
    }
    int file = (int)shared_as.file;
    for (off_t from, to = 0; (from = lseek(file, to, SEEK_DATA)) >= 0;) {
        to = lseek(file, from, SEEK_HOLE);
        copy_range(SYS_pread64, file, snapshot, (size_t)from, (size_t)to);
    }
}

static void drop_snapshot(void) {
    if (shared && snapshot != MAP_FAILED) munmap(snapshot, data.size);
}

static void adopt_snapshot(void) {
    if (!shared) return;
    if (snapshot == MAP_FAILED || syscall(SYS_mremap, snapshot, data.size, data.size,
                                          MREMAP_MAYMOVE | MREMAP_FIXED, data.base) == -1) {
        static const char message[] =
            "oriel: fork: no memory for the child's copy of the globals\n";
        syscall(SYS_write, STDERR_FILENO, message, sizeof message - 1);
        _exit(EXIT_FAILURE);
    }
    if (still_open()) oriel_share_withdraw(&shared_as);
    shared = false;
}

static void watch_forks(void) { pthread_atfork(take_snapshot, drop_snapshot, adopt_snapshot); }

bool oriel_platform_share_data(struct oriel_share *share) {
    if (!shared || !still_open()) {
        struct oriel_image image = oriel_platform_image();
        size_t page = (size_t)sysconf(_SC_PAGESIZE);
        data = (struct oriel_range){image.data.base, oriel_round_up(image.data.size, page)};
        /* A static C library writes its own data in a child before any handler can run. */
        if (!image.dynamic) return false;
        /* An RDMA adapter that has pinned some of the data would go on using the old pages. Linux
         * does not tell which pages are pinned, and MPI keeps them so long after a transfer. */
        if (oriel_platform_memory_use().pinned > 0) return false;
        if (!oriel_share_create(data.size, share)) return false;
        if (!move((int)share->file, &image, page)) {
            oriel_share_withdraw(share);
            return false;
        }
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, watch_forks);
        shared_as = *share;
        shared = true;
    }
    *share = shared_as;
    return true;
}
