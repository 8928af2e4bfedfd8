/* Keeps a PE from running far ahead of another in broadcasts and scans. Their senders need nothing
 * from their receivers, so MPI would pile up unreceived messages without bound, and each of the
 * receiver's other messages would be matched against that pile. Any thread may call. */
#ifndef ORIEL_COLLECTIVES_PACING_H
#define ORIEL_COLLECTIVES_PACING_H

#include <stdbool.h>
#include <stddef.h>

/* Counts a message to the PE, and says whether its sender must wait until the PE receives it. That
 * is so once in 256 messages or 2 MiB, whichever teams they belong to. */
bool oriel_pacing_must_wait(int pe, size_t bytes);

#endif
