/* Python keeps its own buffers of output, which the runtime does not flush when it ends a job. */
#ifndef ORIEL_TOOLS_PYTHON_OUTPUT_H
#define ORIEL_TOOLS_PYTHON_OUTPUT_H

/* Makes Python write each line of its standard output at once, as it does to a terminal. */
void oriel_python_output_start(void);

/* For a job that is failing. In a notebook, Python's threads carry this process's standard error
 * to the cell, and this lets them finish. */
void oriel_python_output_deliver(void);

#endif
