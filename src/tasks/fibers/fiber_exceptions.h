/* C++ keeps the caught and uncaught exceptions by thread, so each fiber saves its own. */
#ifndef ORIEL_TASKS_FIBERS_FIBER_EXCEPTIONS_H
#define ORIEL_TASKS_FIBERS_FIBER_EXCEPTIONS_H

/* __cxa_eh_globals of the Itanium C++ ABI. */
struct oriel_exceptions {
    void *caught;
    unsigned uncaught;
};

/* NULL in a program with no C++. */
extern struct oriel_exceptions *__cxa_get_globals(void)
    __attribute__((weak, visibility("default")));

/* Gives the calling thread `next`, and returns what it had. */
static inline struct oriel_exceptions oriel_exceptions_swap(struct oriel_exceptions next) {
    if (!__cxa_get_globals) return next;
    struct oriel_exceptions *current = __cxa_get_globals(), before = *current;
    *current = next;
    return before;
}

#endif
