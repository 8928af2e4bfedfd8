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

bool oriel_mpi_test_all(struct oriel_request *requests, int count) {
    MPI_Request handles[ORIEL_MOST_TESTED];
    MPI_Status statuses[ORIEL_MOST_TESTED];
    int done;
    for (int i = 0; i < count; i++) handles[i] = *oriel_mpi_request(&requests[i]);
    oriel_mpi_enter();
    oriel_mpi_check(MPI_Testall(count, handles, &done, statuses), "MPI_Testall");
    oriel_mpi_leave();
    for (int i = 0; i < count; i++) *oriel_mpi_request(&requests[i]) = handles[i];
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

static void post(struct oriel_mpi_listener *listener, int tag, struct oriel_arrival next) {
    struct oriel_mpi_posted *posted =
        &listener->ring[(listener->first + listener->count++) % ORIEL_MOST_POSTED];
    posted->message = oriel_buffer_take(next.bytes);
    posted->request = oriel_mpi_receive(posted->message, next.bytes, next.pe, tag);
}

static void post_for_arrivals(struct oriel_mpi_listener *listener, int tag, int most) {
    for (struct oriel_arrival next; listener->count < most && probe(tag, &next);)
        post(listener, tag, next);
}

/* MPI fetches a large message only once its receive is posted, which takes a round trip. So while
 * the oldest is not in, receives are posted for those behind it, and their round trips overlap.
 * Looking for them doubles the cost of a poll, so it is seldom done while messages are small. */
char *oriel_mpi_listen(struct oriel_mpi_listener *listener, int tag, size_t most_bytes,
                       struct oriel_arrival *arrival) {
    enum { LARGE_BYTES = 16 << 10, EAGER_POLLS = 64, POLLS_A_LOOK = 32 };
    if (listener->count == 0) {
        if (most_bytes && !oriel_workaround_on(ORIEL_WORKAROUND_PROBE_FIRST))
            post(listener, tag, (struct oriel_arrival){MPI_ANY_SOURCE, most_bytes});
        else
            post_for_arrivals(listener, tag, 1);
        if (listener->count == 0) return NULL;
    }
    struct oriel_mpi_posted *oldest = &listener->ring[listener->first];
    if (!oriel_mpi_test(&oldest->request, arrival)) {
        if (++listener->idle_polls < EAGER_POLLS || listener->idle_polls % POLLS_A_LOOK == 0)
            post_for_arrivals(listener, tag, ORIEL_MOST_POSTED);
        return NULL;
    }
    if (arrival->bytes >= LARGE_BYTES) listener->idle_polls = 0;
    listener->first = --listener->count ? (listener->first + 1) % ORIEL_MOST_POSTED : 0;
    return oldest->message;
}

void oriel_mpi_stop_listening(struct oriel_mpi_listener *listener) {
    for (int i = 0; i < listener->count; i++) {
        struct oriel_mpi_posted *posted =
            &listener->ring[(listener->first + i) % ORIEL_MOST_POSTED];
        MPI_Cancel(oriel_mpi_request(&posted->request));
        MPI_Wait(oriel_mpi_request(&posted->request), MPI_STATUS_IGNORE);
        oriel_buffer_give(posted->message);
    }
    listener->count = 0;
}

bool oriel_mpi_has_message(int tag) { return probe(tag, &(struct oriel_arrival){0}); }

void oriel_mpi_poll(void) { probe(ORIEL_TAG_UNUSED, &(struct oriel_arrival){0}); }

int oriel_mpi_max_tag(void) {
    int *bound, found;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&bound, &found);
    return found ? *bound : 32767;
}
