/* Tells oshrun that Oriel runs. Otherwise it fails a checked, reordered or profiled job, as one
 * that ran on another library. */
#ifndef ORIEL_RUNTIME_START_START_MARK_H
#define ORIEL_RUNTIME_START_START_MARK_H

void oriel_mark_start(void);

#endif
