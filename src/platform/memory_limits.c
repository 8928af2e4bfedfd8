#include "platform/memory_limits.h"

#include <stdint.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <unistd.h>

size_t oriel_platform_shared_space(void) {
    struct statvfs space;
    if (statvfs("/dev/shm", &space) != 0 || space.f_blocks == 0) return SIZE_MAX;
    return space.f_bavail * space.f_frsize;
}

static size_t limit_on(int resource) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return SIZE_MAX;
    return (size_t)limit.rlim_cur;
}

static size_t left_of(size_t limit, size_t used) { return limit > used ? limit - used : 0; }

size_t oriel_platform_largest_file(void) { return limit_on(RLIMIT_FSIZE); }

size_t oriel_platform_address_space(void) {
    size_t limit = limit_on(RLIMIT_AS);
    return limit == SIZE_MAX ? limit : left_of(limit, oriel_platform_memory_use().address_space);
}

size_t oriel_platform_private_space(void) {
    size_t limit = limit_on(RLIMIT_DATA);
    return limit == SIZE_MAX ? limit : left_of(limit, oriel_platform_memory_use().private_space);
}

size_t oriel_platform_pinnable_space(void) {
    size_t limit = limit_on(RLIMIT_MEMLOCK);
    if (limit == SIZE_MAX || oriel_platform_may_exceed_pin_limit()) return SIZE_MAX;
    return left_of(limit, oriel_platform_memory_use().pinned);
}

/* The kernel reads a byte of each page into a pipe: its own fault is an error, and no signal. */
bool oriel_platform_allocate_pages(char *start, size_t bytes) {
    enum { PAGES_A_CALL = 256 };
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    int ends[2];
    if (pipe(ends) != 0) return true; /* which says nothing against the memory */
    bool allocated = true;
    for (char *at = start; allocated && at < start + bytes;) {
        struct iovec samples[PAGES_A_CALL];
        char sink[PAGES_A_CALL];
        int count = 0;
        for (; count < PAGES_A_CALL && at < start + bytes; at += page - (uintptr_t)at % page)
            samples[count++] = (struct iovec){at, 1};
        allocated =
            writev(ends[1], samples, count) == count && read(ends[0], sink, sizeof sink) == count;
    }
    close(ends[0]);
    close(ends[1]);
    return allocated;
}
