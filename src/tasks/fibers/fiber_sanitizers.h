/* Tells AddressSanitizer and ThreadSanitizer of the switches between stacks. */
#ifndef ORIEL_TASKS_FIBERS_FIBER_SANITIZERS_H
#define ORIEL_TASKS_FIBERS_FIBER_SANITIZERS_H

#include "tasks/fibers/fiber.h"

#ifdef __has_feature
#define ORIEL_HAS_FEATURE(feature) __has_feature(feature)
#else
#define ORIEL_HAS_FEATURE(feature) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || ORIEL_HAS_FEATURE(address_sanitizer)
#include <sanitizer/asan_interface.h>

static inline void oriel_sanitizer_adopt(struct oriel_fiber *fiber) { (void)fiber; }
static inline void oriel_sanitizer_create(struct oriel_fiber *fiber) { (void)fiber; }

static inline void oriel_sanitizer_destroy(struct oriel_fiber *fiber) {
    enum { PARKED_FRAMES_BYTES = 8192 }; /* the only frames that never returned */
    char *top = fiber->stack.bottom + fiber->stack.size;
    __asan_unpoison_memory_region(top - PARKED_FRAMES_BYTES, PARKED_FRAMES_BYTES);
}

static inline void oriel_sanitizer_start_switch(struct oriel_fiber *from, struct oriel_fiber *to) {
    __sanitizer_start_switch_fiber(&from->sanitizer_state, to->stack.bottom, to->stack.size);
}

/* This is also how we learn where a thread's own stack lies. */
static inline void oriel_sanitizer_finish_switch(struct oriel_fiber *from, struct oriel_fiber *to) {
    const void *bottom;
    __sanitizer_finish_switch_fiber(to->sanitizer_state, &bottom, &from->stack.size);
    from->stack.bottom = (char *)bottom;
}

#elif defined(__SANITIZE_THREAD__) || ORIEL_HAS_FEATURE(thread_sanitizer)
#include <sanitizer/tsan_interface.h>

static inline void oriel_sanitizer_adopt(struct oriel_fiber *fiber) {
    fiber->sanitizer_state = __tsan_get_current_fiber();
}

static inline void oriel_sanitizer_create(struct oriel_fiber *fiber) {
    fiber->sanitizer_state = __tsan_create_fiber(0);
}

static inline void oriel_sanitizer_destroy(struct oriel_fiber *fiber) {
    __tsan_destroy_fiber(fiber->sanitizer_state);
}

/* Always inlined. ThreadSanitizer would otherwise see this function begin on one fiber and end on
 * another. */
static inline __attribute__((always_inline)) void
oriel_sanitizer_start_switch(struct oriel_fiber *from, struct oriel_fiber *to) {
    (void)from;
    __tsan_switch_to_fiber(to->sanitizer_state, 0);
}

static inline void oriel_sanitizer_finish_switch(struct oriel_fiber *from, struct oriel_fiber *to) {
    (void)from, (void)to;
}

#else
#define oriel_sanitizer_adopt(fiber) ((void)0)
#define oriel_sanitizer_create(fiber) ((void)0)
#define oriel_sanitizer_destroy(fiber) ((void)0)
#define oriel_sanitizer_start_switch(from, to) ((void)0)
#define oriel_sanitizer_finish_switch(from, to) ((void)0)
#endif

#endif
