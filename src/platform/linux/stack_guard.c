#include "platform/stack_guard.h"

#include <sys/mman.h>

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102
#endif

/* A guard from mprotect splits the mapping, and vm.max_map_count then allows about 32,000 stacks.
 * Linux 6.13 has guards that do not. */
char *oriel_map_guarded_stack(size_t guard_bytes, size_t stack_bytes) {
    char *guard = mmap(NULL, guard_bytes + stack_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED) return NULL;
    if (madvise(guard, guard_bytes, MADV_GUARD_INSTALL) == 0 ||
        mprotect(guard, guard_bytes, PROT_NONE) == 0)
        return guard;
    munmap(guard, guard_bytes + stack_bytes);
    return NULL;
}
