/* Python raises KeyboardInterrupt only between its own instructions. So Ctrl-C would do nothing to
 * a job whose PEs all wait inside Oriel, which is when a user most wants it. */
#ifndef ORIEL_TOOLS_PYTHON_INTERRUPTS_H
#define ORIEL_TOOLS_PYTHON_INTERRUPTS_H

#include "base/wait.h"

/* For each round of the main thread's waits. True once a KeyboardInterrupt has been due for two
 * seconds, and then it has printed Python's stack. */
bool oriel_python_interrupt_is_stuck(const struct oriel_wait *wait);

#endif
