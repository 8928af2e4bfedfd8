/* In MPI_Finalize a process asks for an answer from each peer that it has sent to, and stops
 * answering once it has them. So nobody is left waiting if everyone asks everyone, and nobody
 * answers, from inside an earlier MPI call, before it has asked. */
#include "mpi-backend/workarounds/finalize_barrier.h"

#include "base/clock.h"
#include "base/errors.h"
#include "mpi-backend/internal.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FAN_IN = 8,
    FIRST_PAUSE_NS = 500000,
    LONGEST_PAUSE_NS = 50000000,
    BLIND_PAUSE_NS = 500000000
};

static const char port[MPI_MAX_PORT_NAME] = "busy";

struct name {
    char text[40];
};

static struct name name_of(int rank) {
    struct name name;
    snprintf(name.text, sizeof name.text, "oriel-finalize-barrier-%d", rank);
    return name;
}

/* Signals, such as those of forced-yield, cut a sleep short. */
static void pause_for(uint64_t ns) {
    for (uint64_t now = oriel_now_ns(), end = now + ns; now < end; now = oriel_now_ns())
        oriel_sleep_ns(end - now);
}

/* MPI_Finalize would wait for buffered sends after the barrier. With no buffer this is an error. */
static void complete_buffered_sends(void) {
    void *buffer;
    int size;
    MPI_Buffer_detach((void *)&buffer, &size);
}

static void exchange_with_all(int size) {
    MPI_Request *requests = oriel_allocate(2 * (size_t)size, sizeof(MPI_Request));
    MPI_Comm comm; /* the program may have left receives behind */
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    for (int rank = 0; rank < size; rank++) {
        MPI_Irecv(NULL, 0, MPI_BYTE, rank, 0, comm, &requests[rank]);
        MPI_Isend(NULL, 0, MPI_BYTE, rank, 0, comm, &requests[size + rank]);
    }
    MPI_Status *statuses = oriel_allocate(2 * (size_t)size, sizeof *statuses);
    MPI_Waitall(2 * size, requests, statuses);
    MPI_Comm_free(&comm);
    free(statuses);
    free((void *)requests);
}

static void await_unpublished(int rank) {
    char found[MPI_MAX_PORT_NAME];
    uint64_t pause_ns = FIRST_PAUSE_NS;
    while (MPI_Lookup_name(name_of(rank).text, MPI_INFO_NULL, found) == MPI_SUCCESS) {
        pause_for(pause_ns);
        if (pause_ns < LONGEST_PAUSE_NS) pause_ns += pause_ns / 2;
    }
}

/* Names are kept by the launcher, so a barrier made of them does not touch the network. */
void oriel_mpi_finalize_barrier(void) {
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    complete_buffered_sends();
    bool published = MPI_Publish_name(name_of(rank).text, MPI_INFO_NULL, port) == MPI_SUCCESS;
    exchange_with_all(size);
    if (!published) {
        pause_for(BLIND_PAUSE_NS);
        return;
    }
    for (int child = FAN_IN * rank + 1; child <= FAN_IN * (rank + 1) && child < size; child++)
        await_unpublished(child);
    MPI_Unpublish_name(name_of(rank).text, MPI_INFO_NULL, port);
    await_unpublished(0);
}
