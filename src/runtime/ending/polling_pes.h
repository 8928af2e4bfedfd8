/* Once a PE has exited, notices whether this one only polls. Its loop may have a limit of its own,
 * which only the checker can rule out, so this leads to a warning and never ends the job. */
#ifndef ORIEL_RUNTIME_ENDING_POLLING_PES_H
#define ORIEL_RUNTIME_ENDING_POLLING_PES_H

enum { ORIEL_POLL_SAMPLE_NS = 250000000 };

/* For any thread to call at least that often. Each time, a few of the PE's calls are looked at. */
void oriel_sample_polls(void);

/* For when this PE has exited too. */
void oriel_stop_sampling_polls(void);

#endif
