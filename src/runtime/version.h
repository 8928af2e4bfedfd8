#ifndef ORIEL_RUNTIME_VERSION_H
#define ORIEL_RUNTIME_VERSION_H

/* The tables that liboriel shares with its tools and companions are private, and both sides must be
 * built from the same layout. Raise the last number when one changes within a release. */
#define ORIEL_INTERFACE_VERSION ORIEL_VERSION "-2"

#endif
