/* Warns of a count that is not in the units of a routine that takes any data, such as shmem_putmem
 * or shmem_broadcast32. */
#ifndef ORIEL_TOOLS_CHECK_SUSPICIOUS_WRONG_COUNTS_H
#define ORIEL_TOOLS_CHECK_SUSPICIOUS_WRONG_COUNTS_H

#include "tools/check/suspicious/typed_call.h"

/* Returns whether it has warned. */
bool oriel_wrong_counts_check(const struct oriel_typed_call *typed);

#endif
