/* The policy that predicts time: a PE is due at its simulated clock, and an operation when it would
 * arrive. */
#ifndef ORIEL_TOOLS_SIMULATE_PREDICT_POLICY_H
#define ORIEL_TOOLS_SIMULATE_PREDICT_POLICY_H

#include "tools/simulate/policy.h"

/* The PE's clock starts at `start_ns`. */
const struct oriel_policy *oriel_time_policy(uint64_t start_ns);

/* The PE has computed or slept until then, and is about to enter the scheduler. */
void oriel_time_policy_advance(uint64_t called_ns);

/* The PE's clock as it left its last call. */
uint64_t oriel_time_policy_now(void);

#endif
