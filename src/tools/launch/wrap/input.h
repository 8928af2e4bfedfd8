/* Standard input. The launchers pass it on as fast as they can read it. MPICH's and Intel MPI's end
 * the job if PE 0's pipe is full, or if PE 0 has ended. Open MPI's fail or lose input on the way to
 * another host. So oshrun gives the launcher one block at a time, and only when a receiver beside
 * PE 0 has asked for it. */
#ifndef ORIEL_TOOLS_LAUNCH_WRAP_INPUT_H
#define ORIEL_TOOLS_LAUNCH_WRAP_INPUT_H

#include <stdbool.h>

/* In PE 0: puts the receiver between the launcher and this process. */
void receive_input(void);

/* In other PEs: gives this process an empty input. Intel MPI sends input to every host, and fails
 * if one has finished. So there every PE gets a copy, which a process reads to its end. */
void ignore_input(bool gets_a_copy);

/* In oshrun: starts a process that copies standard input to a pipe as it is asked for. Returns the
 * end of that pipe that the launcher reads. */
int start_feeding_input(void);

/* In oshrun: gives that process an INPUT_MORE or INPUT_DONE. */
void take_input_request(char request);

#endif
