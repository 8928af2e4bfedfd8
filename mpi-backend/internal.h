/* Shared by the backend's files, and by nothing else. */
#ifndef ORIEL_MPI_BACKEND_INTERNAL_H
#define ORIEL_MPI_BACKEND_INTERNAL_H

#include "mpi-backend/callers.h"
#include "mpi-backend/messages.h"

#include <mpi.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

_Static_assert(sizeof(MPI_Request) <= sizeof(struct oriel_request), "a request must fit");

extern MPI_Comm oriel_comm;

extern struct oriel_window {
    MPI_Win handle;
    bool made, open;
    atomic_bool used_on_host;  /* some operation has gone through it to a host-mate */
    atomic_bool carries_large; /* for wide-flush: a large transfer has begun since the last flush */
} oriel_windows[];

/* By PE: where the heap starts in its windows. */
extern const uint32_t *oriel_heap_pads;

_Noreturn void oriel_mpi_fail(int code, const char *routine);

static inline void oriel_mpi_check(int code, const char *routine) {
    if (code != MPI_SUCCESS) oriel_mpi_fail(code, routine);
}

static inline MPI_Request *oriel_mpi_request(struct oriel_request *request) {
    return (MPI_Request *)(void *)request;
}

#endif
