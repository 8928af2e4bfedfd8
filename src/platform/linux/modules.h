#ifndef ORIEL_PLATFORM_LINUX_MODULES_H
#define ORIEL_PLATFORM_LINUX_MODULES_H

#include <stdbool.h>

/* Takes the loader's name of an object. Oriel and MPI are not the program. */
bool oriel_is_programs_module(const char *path);

#endif
