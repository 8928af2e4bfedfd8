#include "platform/platform.h"

/* Volatile, or the compiler would turn the loop into the memcpy that sanitizers watch. */
__attribute__((no_sanitize("address", "thread"))) void
oriel_platform_copy_unchecked(char *to, const char *from, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) to[i] = ((const volatile char *)from)[i];
}
