/* Usage: many_hosts global_exit|exit [waits|computes|stops|is_late PE...]. The last PE ends, and
 * lists in the file "sent" every PE to which it sends a message from then on. The PEs that are
 * named behave as the second argument says, and the others wait. Each PE leaves "started" in the
 * buffer of its file out.PE. */
#include "expect.h"

#include <fcntl.h>
#include <mpi.h>
#include <shmem.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static _Atomic int sent = -1;
static long never;

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    if (sent >= 0) dprintf(sent, "%d\n", dest);
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

static void behave(const char *how, int place) {
    if (!strcmp(how, "stops")) raise(SIGSTOP);
    if (!strcmp(how, "computes")) sleep(1000);
    if (!strcmp(how, "is_late")) sleep(place);
}

int main(int argc, char **argv) {
    shmem_init();
    int me = shmem_my_pe();
    char name[32];
    snprintf(name, sizeof name, "out.%d", me);
    FILE *out = fopen(name, "w");
    EXPECT(out);
    fputs("started\n", out);
    shmem_barrier_all();
    for (int i = 3; i < argc; i++)
        if (strtol(argv[i], NULL, 10) == me) behave(argv[2], i - 2);
    if (me != shmem_n_pes() - 1) shmem_long_wait_until(&never, SHMEM_CMP_NE, 0);
    usleep(300000); /* until the others have left the barrier */
    sent = open("sent", O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (!strcmp(argv[1], "global_exit")) shmem_global_exit(7);
    return 0;
}
