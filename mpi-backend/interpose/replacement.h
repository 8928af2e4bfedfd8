#ifndef ORIEL_MPI_BACKEND_INTERPOSE_REPLACEMENT_H
#define ORIEL_MPI_BACKEND_INTERPOSE_REPLACEMENT_H

/* A replacement of an MPI routine is weak, so that a program's own one wins in a static link.
 * But Apple's linker would pass over a weak one, and take MPI's from the later library. */
#ifdef __APPLE__
#define ORIEL_REPLACEMENT __attribute__((visibility("default")))
#else
#define ORIEL_REPLACEMENT __attribute__((weak, visibility("default")))
#endif

#endif
