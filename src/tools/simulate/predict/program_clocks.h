/* Makes the program's clocks, sleeps and time-outs follow the simulated clock. The runtimes of C++,
 * Fortran, OpenMP and Python all end in the same few functions of the C library. */
#ifndef ORIEL_TOOLS_SIMULATE_PREDICT_PROGRAM_CLOCKS_H
#define ORIEL_TOOLS_SIMULATE_PREDICT_PROGRAM_CLOCKS_H

#include <stdint.h>

/* For the code that is loaded now, and for good. `pass_time` stands in for a sleep. */
void oriel_redirect_program_clocks(void (*pass_time)(uint64_t duration_ns));

#endif
