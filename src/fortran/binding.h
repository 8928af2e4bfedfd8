/* A Fortran routine is a C function whose name ends in an underscore. */
#ifndef ORIEL_FORTRAN_BINDING_H
#define ORIEL_FORTRAN_BINDING_H

#include "base/forwarding.h"

#include <shmemx.h>

/* Weak, so that a program's own routine of the same name wins in a static link too. */
#define ORIEL_FORTRAN __attribute__((weak, visibility("default")))

#endif
