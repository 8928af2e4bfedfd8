/* The one place that chooses an operation's route: loads and stores, a window, or the channel.
 * Calls come here after the argument checks and the hooks. */
#ifndef ORIEL_CONTEXTS_ROUTE_H
#define ORIEL_CONTEXTS_ROUTE_H

#include "contexts/context.h"

/* The route that an oriel_transfer's data or an oriel_atomic would take now. */
enum oriel_route oriel_route_of(const struct oriel_call *call);

/* They perform an oriel_transfer, an oriel_atomic and an oriel_order. */
void oriel_route_transfer(struct oriel_call *call);
void oriel_route_atomic(struct oriel_call *call);
void oriel_route_order(struct oriel_call *call);

/* Completes all that was issued on the context. */
void oriel_route_quiet(const struct oriel_call *call, struct oriel_context *context);

void oriel_route_complete_unfinished(const struct oriel_call *call, struct oriel_context *context);

/* A quiet without the memory fence, for a caller that is about to make one. */
static inline void oriel_route_complete(const struct oriel_call *call,
                                        struct oriel_context *context) {
    if (context->unfinished) oriel_route_complete_unfinished(call, context);
}

#endif
