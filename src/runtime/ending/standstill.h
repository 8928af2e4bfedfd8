/* Once a PE has flushed for the end of the job, nothing that it does counts any more. Its traffic
 * would only hold up the notice on its way to the other PEs. */
#ifndef ORIEL_RUNTIME_ENDING_STANDSTILL_H
#define ORIEL_RUNTIME_ENDING_STANDSTILL_H

/* From now on, a thread that makes a call stays in it, and only serves other PEs. */
void oriel_standstill_begin(void);

#endif
