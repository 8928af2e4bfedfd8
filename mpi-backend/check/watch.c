#include "mpi-backend/check/watch.h"

#include "base/errors.h"
#include "base/parse.h"
#include "platform/redirect.h"
#include "tools/common/symbols/imports.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static const struct oriel_mpi_watcher *_Atomic watcher;

enum flow { ALL, UPWARDS, FROM_ROOT, TO_ROOT };

static int after_collective(int code, enum flow flow, int root, MPI_Comm comm) {
    const struct oriel_mpi_watcher *w = watcher;
    if (!w || code != MPI_SUCCESS) return code;
    uint64_t *own = oriel_allocate(2 * w->words, sizeof *own), *others = own + w->words;
    int count = (int)w->words;
    w->publish(own);
    switch (flow) {
    case ALL: PMPI_Allreduce(own, others, count, MPI_INT64_T, MPI_MAX, comm); break;
    case UPWARDS: PMPI_Scan(own, others, count, MPI_INT64_T, MPI_MAX, comm); break;
    case FROM_ROOT: PMPI_Bcast(others = own, count, MPI_INT64_T, root, comm); break;
    case TO_ROOT: PMPI_Reduce(own, others, count, MPI_INT64_T, MPI_MAX, root, comm); break;
    }
    w->join(others);
    free(own);
    return code;
}

/* -1 for a wildcard, and for a rank that MPI itself is about to refuse. */
static int pe_of(int rank, MPI_Comm comm) {
    int size, pe = MPI_UNDEFINED;
    if (comm == MPI_COMM_NULL || rank < 0) return -1;
    MPI_Group group, world;
    PMPI_Comm_group(comm, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_size(group, &size);
    if (rank < size) PMPI_Group_translate_ranks(group, 1, &rank, world, &pe);
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
    return pe == MPI_UNDEFINED ? -1 : pe;
}

static void before_send(int dest, MPI_Comm comm) {
    const struct oriel_mpi_watcher *w = watcher;
    int pe = w ? pe_of(dest, comm) : -1;
    if (pe >= 0) w->will_send(pe);
}

static int after_receive(int code, int source, MPI_Comm comm) {
    const struct oriel_mpi_watcher *w = watcher;
    if (w && source != MPI_PROC_NULL) w->received(pe_of(source, comm));
    return code;
}

static int watched_barrier(MPI_Comm comm) {
    return after_collective(PMPI_Barrier(comm), ALL, 0, comm);
}

static int watched_allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                             MPI_Comm comm) {
    return after_collective(PMPI_Allreduce(from, to, count, type, op, comm), ALL, 0, comm);
}

static int watched_allgather(const void *from, int count, MPI_Datatype type, void *to, int to_count,
                             MPI_Datatype to_type, MPI_Comm comm) {
    return after_collective(PMPI_Allgather(from, count, type, to, to_count, to_type, comm), ALL, 0,
                            comm);
}

static int watched_allgatherv(const void *from, int count, MPI_Datatype type, void *to,
                              const int to_counts[], const int to_offsets[], MPI_Datatype to_type,
                              MPI_Comm comm) {
    return after_collective(
        PMPI_Allgatherv(from, count, type, to, to_counts, to_offsets, to_type, comm), ALL, 0, comm);
}

static int watched_alltoall(const void *from, int count, MPI_Datatype type, void *to, int to_count,
                            MPI_Datatype to_type, MPI_Comm comm) {
    return after_collective(PMPI_Alltoall(from, count, type, to, to_count, to_type, comm), ALL, 0,
                            comm);
}

static int watched_alltoallv(const void *from, const int counts[], const int offsets[],
                             MPI_Datatype type, void *to, const int to_counts[],
                             const int to_offsets[], MPI_Datatype to_type, MPI_Comm comm) {
    return after_collective(
        PMPI_Alltoallv(from, counts, offsets, type, to, to_counts, to_offsets, to_type, comm), ALL,
        0, comm);
}

static int watched_reduce_scatter(const void *from, void *to, const int counts[], MPI_Datatype type,
                                  MPI_Op op, MPI_Comm comm) {
    return after_collective(PMPI_Reduce_scatter(from, to, counts, type, op, comm), ALL, 0, comm);
}

static int watched_reduce_scatter_block(const void *from, void *to, int count, MPI_Datatype type,
                                        MPI_Op op, MPI_Comm comm) {
    return after_collective(PMPI_Reduce_scatter_block(from, to, count, type, op, comm), ALL, 0,
                            comm);
}

static int watched_comm_dup(MPI_Comm comm, MPI_Comm *made) {
    return after_collective(PMPI_Comm_dup(comm, made), ALL, 0, comm);
}

static int watched_comm_split(MPI_Comm comm, int color, int key, MPI_Comm *made) {
    return after_collective(PMPI_Comm_split(comm, color, key, made), ALL, 0, comm);
}

static int watched_comm_split_type(MPI_Comm comm, int kind, int key, MPI_Info info,
                                   MPI_Comm *made) {
    return after_collective(PMPI_Comm_split_type(comm, kind, key, info, made), ALL, 0, comm);
}

static int watched_comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *made) {
    return after_collective(PMPI_Comm_create(comm, group, made), ALL, 0, comm);
}

static int watched_scan(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                        MPI_Comm comm) {
    return after_collective(PMPI_Scan(from, to, count, type, op, comm), UPWARDS, 0, comm);
}

static int watched_exscan(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                          MPI_Comm comm) {
    return after_collective(PMPI_Exscan(from, to, count, type, op, comm), UPWARDS, 0, comm);
}

static int watched_bcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
    return after_collective(PMPI_Bcast(data, count, type, root, comm), FROM_ROOT, root, comm);
}

static int watched_scatter(const void *from, int count, MPI_Datatype type, void *to, int to_count,
                           MPI_Datatype to_type, int root, MPI_Comm comm) {
    return after_collective(PMPI_Scatter(from, count, type, to, to_count, to_type, root, comm),
                            FROM_ROOT, root, comm);
}

static int watched_scatterv(const void *from, const int counts[], const int offsets[],
                            MPI_Datatype type, void *to, int to_count, MPI_Datatype to_type,
                            int root, MPI_Comm comm) {
    return after_collective(
        PMPI_Scatterv(from, counts, offsets, type, to, to_count, to_type, root, comm), FROM_ROOT,
        root, comm);
}

static int watched_reduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                          int root, MPI_Comm comm) {
    return after_collective(PMPI_Reduce(from, to, count, type, op, root, comm), TO_ROOT, root,
                            comm);
}

static int watched_gather(const void *from, int count, MPI_Datatype type, void *to, int to_count,
                          MPI_Datatype to_type, int root, MPI_Comm comm) {
    return after_collective(PMPI_Gather(from, count, type, to, to_count, to_type, root, comm),
                            TO_ROOT, root, comm);
}

static int watched_gatherv(const void *from, int count, MPI_Datatype type, void *to,
                           const int to_counts[], const int to_offsets[], MPI_Datatype to_type,
                           int root, MPI_Comm comm) {
    return after_collective(
        PMPI_Gatherv(from, count, type, to, to_counts, to_offsets, to_type, root, comm), TO_ROOT,
        root, comm);
}

static int watched_send(const void *from, int count, MPI_Datatype type, int dest, int tag,
                        MPI_Comm comm) {
    before_send(dest, comm);
    return PMPI_Send(from, count, type, dest, tag, comm);
}

static int watched_bsend(const void *from, int count, MPI_Datatype type, int dest, int tag,
                         MPI_Comm comm) {
    before_send(dest, comm);
    return PMPI_Bsend(from, count, type, dest, tag, comm);
}

static int watched_rsend(const void *from, int count, MPI_Datatype type, int dest, int tag,
                         MPI_Comm comm) {
    before_send(dest, comm);
    return PMPI_Rsend(from, count, type, dest, tag, comm);
}

static int watched_isend(const void *from, int count, MPI_Datatype type, int dest, int tag,
                         MPI_Comm comm, MPI_Request *request) {
    before_send(dest, comm);
    return PMPI_Isend(from, count, type, dest, tag, comm, request);
}

static int watched_ibsend(const void *from, int count, MPI_Datatype type, int dest, int tag,
                          MPI_Comm comm, MPI_Request *request) {
    before_send(dest, comm);
    return PMPI_Ibsend(from, count, type, dest, tag, comm, request);
}

static int watched_irsend(const void *from, int count, MPI_Datatype type, int dest, int tag,
                          MPI_Comm comm, MPI_Request *request) {
    before_send(dest, comm);
    return PMPI_Irsend(from, count, type, dest, tag, comm, request);
}

static int watched_recv(void *to, int to_count, MPI_Datatype to_type, int source, int tag,
                        MPI_Comm comm, MPI_Status *status) {
    return after_receive(PMPI_Recv(to, to_count, to_type, source, tag, comm, status), source, comm);
}

static int watched_probe(int source, int tag, MPI_Comm comm, MPI_Status *status) {
    return after_receive(PMPI_Probe(source, tag, comm, status), source, comm);
}

static int watched_iprobe(int source, int tag, MPI_Comm comm, int *found, MPI_Status *status) {
    return after_receive(PMPI_Iprobe(source, tag, comm, found, status), source, comm);
}

static int watched_sendrecv(const void *from, int count, MPI_Datatype type, int dest, int tag,
                            void *to, int to_count, MPI_Datatype to_type, int source, int to_tag,
                            MPI_Comm comm, MPI_Status *status) {
    before_send(dest, comm);
    return after_receive(PMPI_Sendrecv(from, count, type, dest, tag, to, to_count, to_type, source,
                                       to_tag, comm, status),
                         source, comm);
}

static int watched_sendrecv_replace(void *data, int count, MPI_Datatype type, int dest, int tag,
                                    int source, int to_tag, MPI_Comm comm, MPI_Status *status) {
    before_send(dest, comm);
    return after_receive(
        PMPI_Sendrecv_replace(data, count, type, dest, tag, source, to_tag, comm, status), source,
        comm);
}

static int watched_wait(MPI_Request *request, MPI_Status *status) {
    return after_receive(PMPI_Wait(request, status), MPI_ANY_SOURCE, MPI_COMM_NULL);
}

static int watched_test(MPI_Request *request, int *done, MPI_Status *status) {
    return after_receive(PMPI_Test(request, done, status), MPI_ANY_SOURCE, MPI_COMM_NULL);
}

static int watched_waitall(int count, MPI_Request requests[], MPI_Status *status) {
    return after_receive(PMPI_Waitall(count, requests, status), MPI_ANY_SOURCE, MPI_COMM_NULL);
}

static int watched_testall(int count, MPI_Request requests[], int *done, MPI_Status *status) {
    return after_receive(PMPI_Testall(count, requests, done, status), MPI_ANY_SOURCE,
                         MPI_COMM_NULL);
}

static int watched_waitany(int count, MPI_Request requests[], int *index, MPI_Status *status) {
    return after_receive(PMPI_Waitany(count, requests, index, status), MPI_ANY_SOURCE,
                         MPI_COMM_NULL);
}

static int watched_testany(int count, MPI_Request requests[], int *index, int *done,
                           MPI_Status *status) {
    return after_receive(PMPI_Testany(count, requests, index, done, status), MPI_ANY_SOURCE,
                         MPI_COMM_NULL);
}

static int watched_waitsome(int count, MPI_Request requests[], int *done, int indices[],
                            MPI_Status *status) {
    return after_receive(PMPI_Waitsome(count, requests, done, indices, status), MPI_ANY_SOURCE,
                         MPI_COMM_NULL);
}

static int watched_testsome(int count, MPI_Request requests[], int *done, int indices[],
                            MPI_Status *status) {
    return after_receive(PMPI_Testsome(count, requests, done, indices, status), MPI_ANY_SOURCE,
                         MPI_COMM_NULL);
}

static const struct oriel_redirection redirections[] = {
    {"MPI_Barrier", (uintptr_t)watched_barrier},
    {"MPI_Allreduce", (uintptr_t)watched_allreduce},
    {"MPI_Allgather", (uintptr_t)watched_allgather},
    {"MPI_Allgatherv", (uintptr_t)watched_allgatherv},
    {"MPI_Alltoall", (uintptr_t)watched_alltoall},
    {"MPI_Alltoallv", (uintptr_t)watched_alltoallv},
    {"MPI_Reduce_scatter", (uintptr_t)watched_reduce_scatter},
    {"MPI_Reduce_scatter_block", (uintptr_t)watched_reduce_scatter_block},
    {"MPI_Comm_dup", (uintptr_t)watched_comm_dup},
    {"MPI_Comm_split", (uintptr_t)watched_comm_split},
    {"MPI_Comm_split_type", (uintptr_t)watched_comm_split_type},
    {"MPI_Comm_create", (uintptr_t)watched_comm_create},
    {"MPI_Scan", (uintptr_t)watched_scan},
    {"MPI_Exscan", (uintptr_t)watched_exscan},
    {"MPI_Bcast", (uintptr_t)watched_bcast},
    {"MPI_Scatter", (uintptr_t)watched_scatter},
    {"MPI_Scatterv", (uintptr_t)watched_scatterv},
    {"MPI_Reduce", (uintptr_t)watched_reduce},
    {"MPI_Gather", (uintptr_t)watched_gather},
    {"MPI_Gatherv", (uintptr_t)watched_gatherv},
    {"MPI_Send", (uintptr_t)watched_send},
    {"MPI_Bsend", (uintptr_t)watched_bsend},
    {"MPI_Rsend", (uintptr_t)watched_rsend},
    {"MPI_Isend", (uintptr_t)watched_isend},
    {"MPI_Ibsend", (uintptr_t)watched_ibsend},
    {"MPI_Irsend", (uintptr_t)watched_irsend},
    {"MPI_Recv", (uintptr_t)watched_recv},
    {"MPI_Probe", (uintptr_t)watched_probe},
    {"MPI_Iprobe", (uintptr_t)watched_iprobe},
    {"MPI_Sendrecv", (uintptr_t)watched_sendrecv},
    {"MPI_Sendrecv_replace", (uintptr_t)watched_sendrecv_replace},
    {"MPI_Wait", (uintptr_t)watched_wait},
    {"MPI_Test", (uintptr_t)watched_test},
    {"MPI_Waitall", (uintptr_t)watched_waitall},
    {"MPI_Testall", (uintptr_t)watched_testall},
    {"MPI_Waitany", (uintptr_t)watched_waitany},
    {"MPI_Testany", (uintptr_t)watched_testany},
    {"MPI_Waitsome", (uintptr_t)watched_waitsome},
    {"MPI_Testsome", (uintptr_t)watched_testsome},
    {NULL, 0},
};

static bool is_watched(const char *name) {
    for (const struct oriel_redirection *watched = redirections; watched->name; watched++)
        if (!strcmp(name, watched->name)) return true;
    return false;
}

static bool is_unwatched(const char *name) {
    static const char *const mpi[] = {"MPI_", "PMPI_", "mpi_", NULL};
    static const char *const no_order[] = {"MPI_Init",
                                           "MPI_Finalize",
                                           "MPI_Abort",
                                           "MPI_Get_address",
                                           "MPI_Get_count",
                                           "MPI_Get_elements",
                                           "MPI_Get_library",
                                           "MPI_Get_proc",
                                           "MPI_Get_version",
                                           "MPI_Wti",
                                           "MPI_Query_thread",
                                           "MPI_Is_thread_main",
                                           "MPI_Comm_rank",
                                           "MPI_Comm_size",
                                           "MPI_Comm_group",
                                           "MPI_Comm_free",
                                           "MPI_Comm_compare",
                                           "MPI_Comm_get_",
                                           "MPI_Comm_set_",
                                           "MPI_Comm_create_keyval",
                                           "MPI_Comm_delete_attr",
                                           "MPI_Group_",
                                           "MPI_Type_",
                                           "MPI_Op_",
                                           "MPI_Info_",
                                           "MPI_Err",
                                           "MPI_Pack",
                                           "MPI_Unpack",
                                           "MPI_Alloc_mem",
                                           "MPI_Free_mem",
                                           "MPI_Buffer_",
                                           "MPI_Dims_create",
                                           "MPI_Irecv",
                                           "MPI_Request_free",
                                           "MPI_Cancel",
                                           "MPI_F_STATUS",
                                           "MPI_UNWEIGHTED",
                                           "MPI_WEIGHTS_EMPTY",
                                           NULL};
    return oriel_has_any_prefix(name, mpi) && !oriel_has_any_prefix(name, no_order) &&
           !is_watched(name);
}

bool oriel_mpi_can_watch(void) {
    return !oriel_inspect_imports(is_unwatched) &&
           (oriel_can_redirect() || !oriel_inspect_imports(is_watched));
}

void oriel_mpi_watch(const struct oriel_mpi_watcher *new_watcher) {
    watcher = new_watcher;
    if (new_watcher) oriel_redirect_programs_calls(redirections);
}
