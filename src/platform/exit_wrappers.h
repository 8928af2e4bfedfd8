/* Versions of _exit, quick_exit and the exec functions that call Oriel first. They reach a program
 * in one of two ways. liboriel_exit defines them under the C library's names, and oshcc links it to
 * a program that calls one. Other programs, such as Python, have their calls redirected. */
#ifndef ORIEL_PLATFORM_EXIT_WRAPPERS_H
#define ORIEL_PLATFORM_EXIT_WRAPPERS_H

#include "platform/redirect.h"

/* liboriel_exit exports its own copy of this function as shmemx_oriel_watch_exits. */
typedef void oriel_watch_exits_fn(void (*before_exit)(int status), void (*before_exec)(void));
oriel_watch_exits_fn oriel_watch_exits;

/* Finds the functions that the wrappers go on to. Returns false if one is missing. */
bool oriel_find_wrapped_exits(void *(*find)(const char *name));

const struct oriel_redirection *oriel_exit_wrappers(void);

#endif
