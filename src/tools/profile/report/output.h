/* The profile's folder and its three files. */
#ifndef ORIEL_TOOLS_PROFILE_REPORT_OUTPUT_H
#define ORIEL_TOOLS_PROFILE_REPORT_OUTPUT_H

#include "tools/profile/report/run.h"

/* Fixes the folder's place, which the program's later chdir does not change. */
void output_locate(const char *given);

/* Makes the folder, and ends the job unless the files can be written there. */
void output_check(void);

/* A failure between these is reported by output_end, and does not end the job. */
void output_begin(struct run *run);
void output_add(struct run *run, const struct pe_profile *profile);
void output_end(struct run *run);

#endif
