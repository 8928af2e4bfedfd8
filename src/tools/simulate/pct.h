/* The policy of --schedule: probabilistic concurrency testing (Burckhardt et al., ASPLOS 2010). */
#ifndef ORIEL_TOOLS_SIMULATE_PCT_H
#define ORIEL_TOOLS_SIMULATE_PCT_H

#include "tools/simulate/policy.h"

const struct oriel_policy *oriel_pct_policy(uint64_t seed);

#endif
