/* The calling thread's stack frames, and the local variables in them. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_FRAMES_H
#define ORIEL_TOOLS_CHECK_MEMORY_FRAMES_H

#include "tools/common/symbols/typed_variables.h"

struct oriel_stack_frame {
    uintptr_t start, end; /* no variable reaches beyond these */
    const void *return_address;
    uintptr_t outermost;                  /* tells one stack from another */
    struct oriel_local_variable variable; /* around the address; of no bytes if unknown */
};

bool oriel_may_be_on_stack(const void *address);

/* Takes microseconds, and more to look up the variable unless that is `known`. */
bool oriel_frame_around(const void *address, const struct oriel_local_variable *known,
                        struct oriel_stack_frame *frame);

/* Whether the function has returned, or left the variable's scope. False if the frame is on another
 * stack, or that cannot be told. */
bool oriel_frame_has_ended(const struct oriel_stack_frame *frame);

/* `is_readable` says whether all of the variable's value lies in the stack or in its `words`. */
typedef void oriel_local_visitor(const struct oriel_typed_variable *variable, bool is_readable,
                                 void *state);

/* Visits the variables that are in scope in the program's frames, from the outermost inwards. */
void oriel_visit_locals(oriel_local_visitor *visit_local, void *state);

#endif
