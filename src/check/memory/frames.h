/* The calling thread's stack frames, as the owners of local variables. */
#ifndef ORIEL_CHECK_MEMORY_FRAMES_H
#define ORIEL_CHECK_MEMORY_FRAMES_H

#include <stdbool.h>
#include <stdint.h>

struct oriel_stack_frame {
    uintptr_t start, end; /* no variable reaches beyond these */
    const void *instruction, *return_address;
    uintptr_t outermost; /* tells one stack from another */
};

/* Takes microseconds if the address is near the stack. */
bool oriel_frame_around(const void *address, struct oriel_stack_frame *frame);

/* False if the frame is on another stack, or that cannot be told. */
bool oriel_frame_has_returned(const struct oriel_stack_frame *frame);

#endif
