/* Stands in for the wrappers where the linker has no --wrap, as on macOS. Clang 15 and later call
 * these three themselves, so copies are still checked. */
#include "tools/check/instrument/accesses.h"

#include <string.h>

void *__tsan_memcpy(void *to, const void *from, size_t bytes) {
    oriel_check_copy(ORIEL_CALLER, "memcpy", to, from, bytes);
    return memcpy(to, from, bytes);
}

void *__tsan_memmove(void *to, const void *from, size_t bytes) {
    oriel_check_copy(ORIEL_CALLER, "memmove", to, from, bytes);
    return memmove(to, from, bytes);
}

void *__tsan_memset(void *to, int value, size_t bytes) {
    oriel_check_range(ORIEL_CALLER, "memset", to, bytes, true);
    return memset(to, value, bytes);
}
