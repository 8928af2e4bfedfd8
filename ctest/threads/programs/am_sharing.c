/* Counts the MPI messages that carry PE 0's active messages to PE 1. */
#include "crew.h"

#include <mpi.h>

enum { LONE = 10, STREAM = 200000, FEWEST_A_MESSAGE = 10 };

static _Thread_local long own_sends;
static atomic_long all_sends, handled;

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    own_sends++;
    all_sends++;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

static void echo(const void *payload, size_t bytes, int pe, void *id) {
    (void)payload, (void)bytes, (void)pe;
    handled++;
    if (id) shmemx_am_reply(*(const int *)id, NULL, 0);
}

/* After sending, PE 0 makes no call, and so cannot help the last messages on their way. */
static void send_all(int id) {
    for (int i = 0; i < LONE; i++) {
        usleep(1000);
        long before = own_sends;
        shmemx_am_send(id, NULL, 0, 1);
        EXPECT(own_sends > before);
    }
    all_sends = 0;
    for (long i = 0; i < STREAM; i++) shmemx_am_send(id, &i, sizeof i, 1);
    sleep_until(&handled, LONE + STREAM);
    EXPECT(all_sends < STREAM / FEWEST_A_MESSAGE);
}

int main(void) {
    static int reply_id;
    start_pe(SHMEM_THREAD_SINGLE);
    reply_id = shmemx_am_register(echo, NULL);
    int id = shmemx_am_register(echo, &reply_id);
    if (me == 0) send_all(id);
    shmem_barrier_all();
    EXPECT_EQ(handled, LONE + STREAM);
    shmem_finalize();
    return 0;
}
