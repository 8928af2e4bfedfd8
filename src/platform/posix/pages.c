/* POSIX tells nothing of a process's pages, and cannot take them out of a shared file. */
#include "platform/memory_limits.h"

struct oriel_memory_use oriel_platform_memory_use(void) {
    return (struct oriel_memory_use){0};
}

bool oriel_platform_is_resident(char *start, size_t bytes) {
    (void)start;
    return bytes == 0;
}

void oriel_platform_release_pages(char *start, size_t bytes) {
    (void)start;
    (void)bytes;
}
