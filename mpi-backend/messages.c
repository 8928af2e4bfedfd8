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

bool oriel_mpi_probe(int tag, struct oriel_arrival *arrival) {
    int found, bytes;
    MPI_Status status;
    oriel_mpi_enter();
    oriel_mpi_check(MPI_Iprobe(MPI_ANY_SOURCE, tag, oriel_comm, &found, &status), "MPI_Iprobe");
    oriel_mpi_leave();
    if (!found) return false;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    *arrival = (struct oriel_arrival){status.MPI_SOURCE, (size_t)bytes};
    return true;
}

void oriel_mpi_poll(void) { oriel_mpi_probe(ORIEL_TAG_UNUSED, &(struct oriel_arrival){0}); }

int oriel_mpi_max_tag(void) {
    int *bound, found;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&bound, &found);
    return found ? *bound : 32767;
}
