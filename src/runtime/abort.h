/* Ends the whole job at once, after an error or a global exit. */
#ifndef ORIEL_RUNTIME_ABORT_H
#define ORIEL_RUNTIME_ABORT_H

/* Ends every PE, once what this one has printed is out. */
_Noreturn void oriel_runtime_abort(int status);

#endif
