/* Reports a fatal signal with the program's own line, and then lets it end the process. */
#ifndef ORIEL_TOOLS_CHECK_REPORT_CRASH_H
#define ORIEL_TOOLS_CHECK_REPORT_CRASH_H

/* Replaces MPI's handlers, which print raw addresses, but not the program's or a sanitizer's. */
void oriel_crashes_catch(void);

#endif
