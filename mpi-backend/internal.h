/* Shared by the backend's files, and by nothing else. */
#ifndef ORIEL_MPI_BACKEND_INTERNAL_H
#define ORIEL_MPI_BACKEND_INTERNAL_H

#include "mpi-backend/messages.h"

#include <mpi.h>
#include <stdatomic.h>
#include <string.h>

_Static_assert(sizeof(MPI_Request) <= sizeof(struct oriel_request), "a request must fit");

extern MPI_Comm oriel_comm;

/* Counts the threads inside MPI's communication calls, for oriel_mpi_in_use. */
extern atomic_int oriel_mpi_users;

static inline void oriel_mpi_enter(void) {
    atomic_fetch_add_explicit(&oriel_mpi_users, 1, memory_order_relaxed);
}

static inline void oriel_mpi_leave(void) {
    atomic_fetch_sub_explicit(&oriel_mpi_users, 1, memory_order_relaxed);
}

_Noreturn void oriel_mpi_fail(int code, const char *routine);

static inline void oriel_mpi_check(int code, const char *routine) {
    if (code != MPI_SUCCESS) oriel_mpi_fail(code, routine);
}

static inline MPI_Request *oriel_mpi_request(struct oriel_request *request) {
    return (MPI_Request *)(void *)request;
}

#endif
