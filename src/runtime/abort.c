#include "runtime/abort.h"

#include "base/clock.h"
#include "mpi-backend/runtime.h"

#include <shmem.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_unread_output(int file) {
    struct stat status;
    int unread = 0;
    return fstat(file, &status) == 0 && S_ISFIFO(status.st_mode) &&
           ioctl(file, FIONREAD, &unread) == 0 && unread > 0;
}

/* A launcher that hears of an abort drops what it has not yet passed on. */
static void let_launcher_read(void) {
    for (int i = 0; i < 2000; i++) {
        if (!has_unread_output(STDOUT_FILENO) && !has_unread_output(STDERR_FILENO)) break;
        oriel_sleep_ns(1000000);
    }
    oriel_sleep_ns(50000000);
}

void oriel_runtime_abort(int status) {
    static atomic_flag aborting = ATOMIC_FLAG_INIT;
    static _Thread_local bool mine;
    if (mine) _exit(status);
    while (atomic_flag_test_and_set(&aborting)) sleep(1);
    mine = true;
    fflush(NULL);
    if (!oriel_mpi_launch().alone) {
        /* The other PEs may be waiting for this one in MPI_Init. */
        if (!oriel_mpi_ended()) oriel_mpi_start(SHMEM_THREAD_SINGLE, false);
        let_launcher_read();
    }
    oriel_mpi_abort(status);
}
