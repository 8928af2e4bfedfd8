/* The local side of a transfer, where that is not symmetric: it must fit its block from malloc or
 * its local variable, and for a non-blocking call that must live until the quiet. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_PRIVATE_BUFFERS_H
#define ORIEL_TOOLS_CHECK_MEMORY_PRIVATE_BUFFERS_H

#include "base/call.h"

void oriel_private_buffers_start(void);
void oriel_private_buffers_stop(void);

/* Before every call. */
void oriel_private_buffers_check(const struct oriel_call *call);

#endif
