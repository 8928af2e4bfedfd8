/* src/api holds the entry points. Those in generated/ come from scripts/apigen, and each is one
 * call to an untyped function here; this header is all that they need.
 *
 * - A call takes the inline fast path, or has its arguments checked and is submitted. Lower layers
 *   trust what they are given.
 * - Nothing here keeps state, so the program's thread level alone says which threads may call. */
#ifndef ORIEL_API_ENTRY_H
#define ORIEL_API_ENTRY_H

#include "api/atomics.h"
#include "api/collectives.h"
#include "api/management.h"
#include "api/rma.h"
#include "api/synchronization.h"
#include "runtime/ending/global_exit.h"
#include "runtime/lifecycle.h"

#include <pshmem.h>

/* Each entry point is defined under its pshmem name. Dropping the "p" gives the name that the user
 * called. */
#define ORIEL_ROUTINE (&__func__[1])
#define ORIEL_SITE oriel_site_of(ORIEL_ROUTINE)

/* The standard's name is a weak alias, so that a definition of the user's wins. */
#ifdef __APPLE__
#define ORIEL_WEAK_TWIN(name)                                                                      \
    __asm__(".globl _" #name "\n.weak_definition _" #name "\n.set _" #name ", _p" #name)
#else
#define ORIEL_WEAK_TWIN(name)                                                                      \
    extern __typeof__(p##name)(name) __attribute__((weak, alias("p" #name)))
#endif

#endif
