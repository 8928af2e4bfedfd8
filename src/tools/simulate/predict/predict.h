/* Predicted time (oshrun --predict): a schedule whose policy is a model of a cluster.
 * docs/prediction.md says what the model covers. */
#ifndef ORIEL_TOOLS_SIMULATE_PREDICT_PREDICT_H
#define ORIEL_TOOLS_SIMULATE_PREDICT_PREDICT_H

#include "base/events.h"

/* These stand in for the scheduler's functions of the same names. */
void oriel_predict_start(const struct oriel_call *call);
void oriel_predict_take_call(struct oriel_call *call);

/* Returns false if the scheduler is to handle the event as it would without a prediction. */
bool oriel_predict_take_event(struct oriel_event *event);

#endif
