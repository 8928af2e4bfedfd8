/* memcpy and memmove may store to a byte twice, and glibc's do for a single word. These take the
 * place of glibc's in the whole process, MPI included, and pause between the two stores of a marked
 * word, as a thread does that loses its core there. */
#include "double_store.h"

#include <stddef.h>
#include <time.h>

enum { PAUSE_NS = 2000000 };

_Thread_local bool single_stores;

typedef uint64_t __attribute__((may_alias, aligned(1))) any_64;
typedef uint32_t __attribute__((may_alias, aligned(1))) any_32;
typedef uint16_t __attribute__((may_alias, aligned(1))) any_16;

static void store(void *dest, uint64_t word, size_t bytes) {
    if (bytes == 8) *(volatile any_64 *)dest = word;
    if (bytes == 4) *(volatile any_32 *)dest = (uint32_t)word;
    if (bytes == 2) *(volatile any_16 *)dest = (uint16_t)word;
}

static void *copy(void *dest, const void *source, size_t bytes) {
    if (bytes == 8 || bytes == 4 || bytes == 2) {
        uint64_t word = bytes == 8   ? *(const any_64 *)source
                        : bytes == 4 ? *(const any_32 *)source
                                     : *(const any_16 *)source;
        store(dest, word, bytes);
        if (single_stores || word != marked_word(bytes)) return dest;
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
        store(dest, word, bytes);
        return dest;
    }
    volatile char *to = dest;
    const char *from = source;
    if ((uintptr_t)dest - (uintptr_t)source < bytes)
        while (bytes--) to[bytes] = from[bytes];
    else
        for (size_t i = 0; i < bytes; i++) to[i] = from[i];
    return dest;
}

void *memcpy(void *dest, const void *source, size_t bytes) { return copy(dest, source, bytes); }

void *memmove(void *dest, const void *source, size_t bytes) { return copy(dest, source, bytes); }
