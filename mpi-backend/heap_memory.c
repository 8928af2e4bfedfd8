#include "mpi-backend/heap_memory.h"

#include "base/job.h"
#include "mpi-backend/workarounds/first_window.h"
#include "mpi-backend/workarounds/table.h"
#include "platform/platform.h"

#include <sys/mman.h>
#include <unistd.h>

/* In a job of several hosts, the heap window lies over one of these. */
static MPI_Win host_window = MPI_WIN_NULL;
static struct oriel_range lone_heap;

/* After a collective call has failed here. MPI may have left the other PEs waiting inside it, so
 * this barrier has a time limit, and is made of messages that no collective can match. */
static bool failed_on_all(MPI_Comm comm) {
    enum { PATIENCE_MS = 3000 };
    int rank, size, ms = 0, done = 1;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int distance = 1; done && distance < size; distance *= 2) {
        MPI_Request requests[2];
        MPI_Isend(NULL, 0, MPI_BYTE, (rank + distance) % size, ORIEL_TAG_NO_WINDOW, comm,
                  &requests[0]);
        MPI_Irecv(NULL, 0, MPI_BYTE, (rank + size - distance) % size, ORIEL_TAG_NO_WINDOW, comm,
                  &requests[1]);
        MPI_Status statuses[2];
        for (done = 0; !done && ms < PATIENCE_MS; ms++) {
            usleep(1000);
            MPI_Testall(2, requests, &done, statuses);
        }
    }
    return done;
}

/* Only the last PE's size may be odd: the others' sizes decide where the next one's starts. */
static MPI_Aint size_for(size_t bytes, bool last_on_host) {
    bool odd = last_on_host && oriel_workaround_on(ORIEL_WORKAROUND_ODD_LAST_SIZE);
    return (MPI_Aint)bytes + (odd ? 64 : 0);
}

static int allocate(size_t bytes, char **base, MPI_Win *window) {
    const struct oriel_pe_set *host = &oriel_job.real_host;
    /* With an odd size, a PE alone on its host would get memory that starts on no page boundary. */
    bool last = oriel_job.fewest_on_a_real_host > 1 &&
                oriel_job.pe == oriel_pe_set_member(host, host->size - 1);
    /* On one host this window needs no network, and the heap's size counts on all of /dev/shm. */
    MPI_Info hints =
        host->size == oriel_job.npes ? MPI_INFO_NULL : oriel_workarounds_before_window();
    return MPI_Win_allocate(size_for(bytes, last), 1, hints, oriel_comm, (void *)base, window);
}

static int allocate_shared(size_t bytes, MPI_Comm host, char **base, MPI_Win *window) {
    int rank, size;
    MPI_Comm_rank(host, &rank);
    MPI_Comm_size(host, &size);
    bool last = size > 1 && rank == size - 1;
    return MPI_Win_allocate_shared(size_for(bytes, last), 1, MPI_INFO_NULL, host, (void *)base,
                                   window);
}

static int allocate_alone(size_t bytes, char **base) {
    *base = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (*base == MAP_FAILED) return MPI_ERR_NO_MEM;
    lone_heap = (struct oriel_range){*base, bytes};
    return MPI_SUCCESS;
}

/* Few MPIs tell where host-mates' parts of an allocated window lie. So each host allocates a shared
 * window, and the job's window is created over those. */
static int allocate_by_host(size_t bytes, char **base, MPI_Win *window) {
    MPI_Comm host;
    oriel_mpi_check(MPI_Comm_split(oriel_comm, oriel_job.host_members[0], oriel_job.pe, &host),
                    "MPI_Comm_split");
    int code = oriel_job.host_pes == 1 ? allocate_alone(bytes, base)
                                       : allocate_shared(bytes, host, base, &host_window);
    if (code != MPI_SUCCESS) host_window = MPI_WIN_NULL;
    if (code != MPI_SUCCESS && !failed_on_all(host)) return code;
    MPI_Comm_free(&host);
    int allocated = code == MPI_SUCCESS, by_all;
    oriel_mpi_check(MPI_Allreduce(&allocated, &by_all, 1, MPI_INT, MPI_MIN, oriel_comm),
                    "MPI_Allreduce");
    if (by_all)
        return MPI_Win_create(*base, (MPI_Aint)bytes, 1, oriel_workarounds_before_window(),
                              oriel_comm, window);
    oriel_heap_memory_free();
    return allocate(bytes, base, window);
}

int oriel_heap_memory_allocate(size_t bytes, enum oriel_heap_sharing sharing, char **base,
                               MPI_Win *window) {
    if (sharing == ORIEL_HEAP_UNSHARED) return allocate(bytes, base, window);
    if (sharing == ORIEL_HEAP_SHARED_BY_HOST) return allocate_by_host(bytes, base, window);
    int code = allocate_shared(bytes, oriel_comm, base, window);
    return code != MPI_SUCCESS && failed_on_all(oriel_comm) ? allocate(bytes, base, window) : code;
}

char *oriel_heap_memory_of(MPI_Win window, int pe) {
    MPI_Aint size = 0;
    int unit;
    char *address = NULL;
    bool by_host = host_window != MPI_WIN_NULL;
    int code =
        MPI_Win_shared_query(by_host ? host_window : window, by_host ? oriel_host_rank_of(pe) : pe,
                             &size, &unit, (void *)&address);
    return code == MPI_SUCCESS && size > 0 ? address : NULL;
}

void oriel_heap_memory_free(void) {
    if (host_window != MPI_WIN_NULL) MPI_Win_free(&host_window);
    if (lone_heap.base) munmap(lone_heap.base, lone_heap.size);
    lone_heap = (struct oriel_range){0};
}
