#include "platform/stack_guard.h"

#include <sys/mman.h>

struct oriel_range oriel_map_guarded_stack(size_t guard_bytes, size_t stack_bytes, size_t others) {
    (void)others;
    size_t size = guard_bytes + stack_bytes;
    char *guard = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (guard == MAP_FAILED) return (struct oriel_range){0};
    if (mprotect(guard + guard_bytes, stack_bytes, PROT_READ | PROT_WRITE) == 0)
        return (struct oriel_range){guard, size};
    munmap(guard, size);
    return (struct oriel_range){0};
}
