#include "mpi-backend/messages.h"

#include "base/errors.h"
#include "mpi-backend/internal.h"

#include <stdint.h>

struct oriel_request oriel_mpi_send(const void *data, size_t bytes, int pe, int tag) {
    struct oriel_request request;
    oriel_mpi_enter();
    int code =
        MPI_Isend(data, (int)bytes, MPI_BYTE, pe, tag, oriel_comm, oriel_mpi_request(&request));
    oriel_mpi_leave();
    if (code != MPI_SUCCESS)
        oriel_warn((struct oriel_site){.routine = "MPI_Isend"},
                   "cannot reach PE %d, which may have died", pe);
    oriel_mpi_check(code, "MPI_Isend");
    return request;
}

struct oriel_request oriel_mpi_receive(void *data, size_t bytes, int pe, int tag) {
    struct oriel_request request;
    oriel_mpi_enter();
    oriel_mpi_check(
        MPI_Irecv(data, (int)bytes, MPI_BYTE, pe, tag, oriel_comm, oriel_mpi_request(&request)),
        "MPI_Irecv");
    oriel_mpi_leave();
    return request;
}

bool oriel_mpi_test(struct oriel_request *request, struct oriel_arrival *arrival) {
    if (*oriel_mpi_request(request) == MPI_REQUEST_NULL) return true;
    int done;
    MPI_Status status;
    oriel_mpi_enter();
    int code = MPI_Test(oriel_mpi_request(request), &done, &status), class = MPI_SUCCESS;
    oriel_mpi_leave();
    if (code != MPI_SUCCESS) MPI_Error_class(code, &class);
    if (class == MPI_ERR_TRUNCATE && arrival) {
        *arrival = (struct oriel_arrival){status.MPI_SOURCE, SIZE_MAX};
        return true;
    }
    oriel_mpi_check(code, "MPI_Test");
    if (done && arrival) {
        int bytes;
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        *arrival = (struct oriel_arrival){status.MPI_SOURCE, (size_t)bytes};
    }
    return done;
}

/* The sender of a waiting message, or ORIEL_ANY_PE if there is none. */
static int probe(int tag) {
    int found;
    MPI_Status status;
    oriel_mpi_enter();
    oriel_mpi_check(MPI_Iprobe(MPI_ANY_SOURCE, tag, oriel_comm, &found, &status), "MPI_Iprobe");
    oriel_mpi_leave();
    return found ? status.MPI_SOURCE : ORIEL_ANY_PE;
}

/* Workaround probe-first: no receive from MPI_ANY_SOURCE is ever posted. */
bool oriel_mpi_listen(struct oriel_mpi_listener *listener, void *data, size_t bytes, int tag,
                      struct oriel_arrival *arrival) {
    if (!listener->receiving) {
        int pe = probe(tag);
        if (pe == ORIEL_ANY_PE) return false;
        listener->request = oriel_mpi_receive(data, bytes, pe, tag);
    }
    listener->receiving = !oriel_mpi_test(&listener->request, arrival);
    return !listener->receiving;
}

void oriel_mpi_poll(void) { probe(ORIEL_TAG_UNUSED); }

int oriel_mpi_max_tag(void) {
    int *bound, found;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&bound, &found);
    return found ? *bound : 32767;
}
