#include "mpi-backend/messages.h"

#include "base/buffers.h"
#include "base/errors.h"
#include "mpi-backend/internal.h"
#include "mpi-backend/runtime.h"
#include "mpi-backend/workarounds/table.h"

#include <stdint.h>

static inline struct oriel_request start_send(const void *data, size_t bytes, int pe, int tag,
                                              bool synchronous) {
    const char *routine = synchronous ? "MPI_Issend" : "MPI_Isend";
    struct oriel_request request;
    oriel_mpi_enter();
    int code = (synchronous ? MPI_Issend : MPI_Isend)(data, (int)bytes, MPI_BYTE, pe, tag,
                                                      oriel_comm, oriel_mpi_request(&request));
    oriel_mpi_leave();
    if (code != MPI_SUCCESS && !oriel_mpi_expects_deaths())
        oriel_warn((struct oriel_site){.routine = routine},
                   "cannot reach PE %d, which may have died", pe);
    oriel_mpi_check(code, routine);
    return request;
}

struct oriel_request oriel_mpi_send(const void *data, size_t bytes, int pe, int tag) {
    return start_send(data, bytes, pe, tag, false);
}

struct oriel_request oriel_mpi_send_synchronous(const void *data, size_t bytes, int pe, int tag) {
    return start_send(data, bytes, pe, tag, true);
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

static bool probe(int tag, struct oriel_arrival *arrival) {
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

char *oriel_mpi_listen(struct oriel_mpi_listener *listener, int tag, size_t most_bytes,
                       struct oriel_arrival *arrival) {
    if (!listener->message) {
        struct oriel_arrival next = {MPI_ANY_SOURCE, most_bytes};
        bool probes = !most_bytes || oriel_workaround_on(ORIEL_WORKAROUND_PROBE_FIRST);
        if (probes && !probe(tag, &next)) return NULL;
        listener->message = oriel_buffer_take(next.bytes);
        listener->request = oriel_mpi_receive(listener->message, next.bytes, next.pe, tag);
    }
    if (!oriel_mpi_test(&listener->request, arrival)) return NULL;
    char *message = listener->message;
    listener->message = NULL;
    return message;
}

void oriel_mpi_stop_listening(struct oriel_mpi_listener *listener) {
    if (!listener->message) return;
    MPI_Cancel(oriel_mpi_request(&listener->request));
    MPI_Wait(oriel_mpi_request(&listener->request), MPI_STATUS_IGNORE);
    oriel_buffer_give(listener->message);
    listener->message = NULL;
}

void oriel_mpi_poll(void) { probe(ORIEL_TAG_UNUSED, &(struct oriel_arrival){0}); }

int oriel_mpi_max_tag(void) {
    int *bound, found;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&bound, &found);
    return found ? *bound : 32767;
}
