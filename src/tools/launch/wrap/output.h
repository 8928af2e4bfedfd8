/* The PE's side of oshrun --tag-output. The launchers' own tags differ, fall in the middle of
 * lines, and make Open MPI 4 drop output. So each PE sends its output in frames, and oshrun makes
 * lines of them. */
#ifndef ORIEL_TOOLS_LAUNCH_WRAP_OUTPUT_H
#define ORIEL_TOOLS_LAUNCH_WRAP_OUTPUT_H

/* Puts this process's standard output and error into frames from now on. */
void send_output(int pe);

#endif
