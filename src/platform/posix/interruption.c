#include "platform/interruption.h"

bool oriel_platform_sees_handlers(void) { return false; }

bool oriel_platform_in_signal_handler(struct oriel_interrupted_frames *frames) {
    frames->count = 0;
    return false;
}

bool oriel_platform_frames_include(const struct oriel_interrupted_frames *frames,
                                   uintptr_t address) {
    (void)frames, (void)address;
    return false;
}

struct oriel_held_locks oriel_platform_held_locks(void) {
    return (struct oriel_held_locks){0};
}
