#ifndef ORIEL_PLATFORM_PIPES_H
#define ORIEL_PLATFORM_PIPES_H

#include <stdbool.h>

/* If `file` is a pipe, waits until its reader has taken all that is in it. Returns false if the
 * reader has not done so after about two seconds. */
bool oriel_await_pipe_reader(int file);

#endif
