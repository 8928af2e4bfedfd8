#include "platform/stack_guard.h"

#include <sys/mman.h>

char *oriel_map_guarded_stack(size_t guard_bytes, size_t stack_bytes) {
    char *guard = mmap(NULL, guard_bytes + stack_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (guard == MAP_FAILED) return NULL;
    if (mprotect(guard + guard_bytes, stack_bytes, PROT_READ | PROT_WRITE) == 0) return guard;
    munmap(guard, guard_bytes + stack_bytes);
    return NULL;
}
