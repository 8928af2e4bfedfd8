/* What a signal handler has interrupted, and so must not use. Only glibc lets one find out.
 * Elsewhere no caller counts as a signal handler. */
#ifndef ORIEL_PLATFORM_INTERRUPTION_H
#define ORIEL_PLATFORM_INTERRUPTION_H

#include <stdbool.h>
#include <stdint.h>

bool oriel_platform_sees_handlers(void);

enum { ORIEL_MOST_INTERRUPTED_FRAMES = 128 };

struct oriel_interrupted_frames {
    int count;
    uintptr_t instructions[ORIEL_MOST_INTERRUPTED_FRAMES];
};

/* Whether the caller is a signal handler. If so, `frames` gets the calls that it has interrupted.
 * This allocates nothing, so a handler may call it. */
bool oriel_platform_in_signal_handler(struct oriel_interrupted_frames *frames);

/* Whether one of those calls is in the library that holds `address`. */
bool oriel_platform_frames_include(const struct oriel_interrupted_frames *frames,
                                   uintptr_t address);

/* The C library's locks that some thread has held on to for a fifth of a second. */
struct oriel_held_locks {
    bool malloc, stdio, loader;
};

/* For another thread than the interrupted one. Each lock that is held costs a thread for good. */
struct oriel_held_locks oriel_platform_held_locks(void);

#endif
