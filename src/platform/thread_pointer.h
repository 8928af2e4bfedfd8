/* With glibc, a thread-local variable of the initial-exec model lies at one offset from the thread
 * pointer in every thread, even in a library that dlopen has loaded. musl and macOS allocate those
 * for each thread separately. */
#ifndef ORIEL_PLATFORM_THREAD_POINTER_H
#define ORIEL_PLATFORM_THREAD_POINTER_H

#include <stdint.h> /* for __GLIBC__ */

#ifdef __GLIBC__
#define ORIEL_HAVE_THREAD_POINTER

static inline __attribute__((always_inline)) char *oriel_thread_pointer(void) {
#if defined(__x86_64__) && __GNUC__ < 11 /* as Clang says too */
    char *pointer;
    __asm__("movq %%fs:0, %0" : "=r"(pointer));
    return pointer;
#else
    return __builtin_thread_pointer();
#endif
}
#endif

#endif
