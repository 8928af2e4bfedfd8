/* Linux has three kinds of guard, and each uses up something different:
 *   inaccessible pages   two mappings a stack, of the 65,530 that vm.max_map_count allows
 *   guard markers        2 KiB of page tables for each MiB; Linux 6.13 and later
 *   an unmapped hole     one mapping, and nothing of `ulimit -v`, which counts the other two */
#include "platform/stack_guard.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102
#endif

enum {
    STACKS_WITHOUT_MARKERS = 16384,
    MARKED_AT_TOP = 8 << 20,
    MARKED_AT_BOTTOM = 1 << 20,
    FLAGS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK,
    READ_WRITE = PROT_READ | PROT_WRITE,
};

/* Nothing reserves a hole. But the kernel puts new mappings near the present ones, such as errno's,
 * and a process with a limit cannot fill the terabytes between them and these addresses. */
static char *map_above_hole(size_t guard_bytes, size_t stack_bytes) {
    static atomic_size_t next_place;
    uintptr_t lowest = oriel_round_up((uintptr_t)&errno / 8, 1 << 30);
    size_t stride = guard_bytes + stack_bytes, places = 3 * lowest / stride;
    for (size_t tried = 0; tried < places; tried++) {
        char *wanted = (char *)(lowest + next_place++ % places * stride + guard_bytes);
        char *stack = mmap(wanted, stack_bytes, READ_WRITE, FLAGS, -1, 0);
        if (stack == wanted) return stack;
        if (stack == MAP_FAILED) return NULL;
        munmap(stack, stack_bytes);
    }
    errno = ENOMEM;
    return NULL;
}

/* A very wide guard is marked only at its ends, to bound the page tables. A frame that lands
 * between them finds memory that nothing else uses. */
static bool install_markers(char *guard, size_t bytes) {
    size_t top = bytes < MARKED_AT_TOP ? bytes : MARKED_AT_TOP;
    return mprotect(guard, bytes, READ_WRITE) == 0 &&
           madvise(guard + bytes - top, top, MADV_GUARD_INSTALL) == 0 &&
           (top == bytes || madvise(guard, MARKED_AT_BOTTOM, MADV_GUARD_INSTALL) == 0);
}

struct oriel_range oriel_map_guarded_stack(size_t guard_bytes, size_t stack_bytes, size_t others) {
    struct rlimit address_space;
    getrlimit(RLIMIT_AS, &address_space);
    if (address_space.rlim_cur != RLIM_INFINITY)
        return (struct oriel_range){map_above_hole(guard_bytes, stack_bytes), stack_bytes};

    size_t size = guard_bytes + stack_bytes;
    char *guard = mmap(NULL, size, PROT_NONE, FLAGS, -1, 0);
    if (guard == MAP_FAILED) return (struct oriel_range){0};
    if (mprotect(guard + guard_bytes, stack_bytes, READ_WRITE) == 0 &&
        (others < STACKS_WITHOUT_MARKERS || install_markers(guard, guard_bytes) ||
         mprotect(guard, guard_bytes, PROT_NONE) == 0))
        return (struct oriel_range){guard, size};
    munmap(guard, size);
    return (struct oriel_range){0};
}
