/* What Linux tells of a process's pages. */
#include "platform/memory_limits.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct oriel_memory_use oriel_platform_memory_use(void) {
    enum { TOTAL, DATA = 5, FIELDS };
    size_t pages[FIELDS] = {0}, page = (size_t)sysconf(_SC_PAGESIZE);
    char line[256], *at = line;
    FILE *file = fopen("/proc/self/statm", "re");
    if (file && fgets(line, sizeof line, file))
        for (int field = 0; field < FIELDS; field++) pages[field] = strtoul(at, &at, 10);
    if (file) fclose(file);
    return (struct oriel_memory_use){pages[TOTAL] * page, pages[DATA] * page};
}

bool oriel_platform_is_resident(char *start, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (char *at = start - (uintptr_t)start % page; at < start + bytes; at += page) {
        unsigned char state;
        if (mincore(at, page, &state) != 0 || !(state & 1)) return false;
    }
    return true;
}

void oriel_platform_release_pages(char *start, size_t bytes) {
    madvise(start, bytes - bytes % (size_t)sysconf(_SC_PAGESIZE), MADV_REMOVE);
}
