/* The checks of a call's buffers that are too slow to be always on. */
#ifndef ORIEL_TOOLS_CHECK_MISUSE_ARGUMENTS_H
#define ORIEL_TOOLS_CHECK_MISUSE_ARGUMENTS_H

#include "base/call.h"

/* What a collective touches on this PE, in elements. */
struct oriel_buffer_shapes {
    size_t source_elements, source_stride;
    size_t dest_elements, dest_stride;
};

/* `collected` counts the elements that all members contribute. */
struct oriel_buffer_shapes oriel_buffer_shapes(const struct oriel_collective *collective,
                                               size_t collected);

void oriel_arguments_check_collective(const struct oriel_collective *collective, size_t collected);

void oriel_arguments_check_split(const struct oriel_team_call *split);

/* For any other call. */
void oriel_arguments_check(const struct oriel_call *call);

#endif
