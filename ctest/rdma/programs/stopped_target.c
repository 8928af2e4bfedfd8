/* After a stream, PE 1 is stopped. A child of it lets it go on only when it sees PE 0's last put in
 * the heap, so the job hangs if a lone put or get needs PE 1. */
#define _GNU_SOURCE
#include "../../cluster/programs/processes.h"

#include <shmem.h>
#include <spawn.h>
#include <sys/uio.h>
#include <sys/wait.h>

enum { PUTS = 5000 };

static struct words { long streamed, stopped, lone, done; } * words;

static void hold_parent(void) {
    pid_t parent = getppid();
    long value = 1;
    struct iovec here = {&value, sizeof value};
    stop_process(parent);
    struct iovec there = {&words->stopped, sizeof value};
    EXPECT_EQ(process_vm_writev(parent, &here, 1, &there, 1, 0), sizeof value);
    there.iov_base = &words->done;
    do {
        usleep(10000);
        EXPECT_EQ(process_vm_readv(parent, &here, 1, &there, 1, 0), sizeof value);
    } while (!value);
    kill(parent, SIGCONT);
}

int main(int argc, char **argv) {
    if (argc > 1) {
        EXPECT_EQ(sscanf(argv[1], "%p", (void **)&words), 1);
        hold_parent();
        return 0;
    }
    shmem_init();
    words = shmem_calloc(1, sizeof *words);
    for (long i = 0; i < PUTS && shmem_my_pe() == 0; i++) shmem_long_p(&words->streamed, i, 1);
    shmem_barrier_all();
    if (shmem_my_pe() == 0) {
        while (!shmem_long_g(&words->stopped, 1)) usleep(10000);
        shmem_long_p(&words->lone, 7, 1);
        shmem_quiet();
        EXPECT_EQ(shmem_long_g(&words->lone, 1), 7);
        shmem_long_p(&words->done, 1, 1);
    } else {
        char address[32];
        pid_t child;
        int status;
        snprintf(address, sizeof address, "%p", (void *)words);
        /* A fork would make the registered pages copy-on-write. */
        EXPECT_EQ(
            posix_spawn(&child, argv[0], NULL, NULL, (char *[]){argv[0], address, NULL}, environ),
            0);
        EXPECT(waitpid(child, &status, 0) == child && status == 0);
    }
    shmem_finalize();
    return 0;
}
