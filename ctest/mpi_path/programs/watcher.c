#include "watcher.h"

#include "expect.h"

struct watch watch = {.duplicates_allowed = MAX_WINDOWS};
static _Thread_local bool is_main_thread;
static int duplicates;

bool covers(const struct window *window, const void *address) {
    return (size_t)address - (size_t)window->base < (size_t)window->size;
}

unsigned long long windows_with(enum event event) {
    unsigned long long windows = 0;
    for (int i = 0; i < watch.window_count; i++)
        if (atomic_exchange(&watch.windows[i].counts[event], 0)) windows |= 1ull << i;
    return windows;
}

static MPI_Win noted(enum event event, MPI_Win handle) {
    int i = watch.window_count - 1;
    while (i >= 0 && watch.windows[i].handle != handle) i--;
    EXPECT(i >= 0);
    watch.windows[i].counts[event]++;
    return handle;
}

static int made(int code, MPI_Win *handle, int origin, void *const *base, MPI_Aint size) {
    EXPECT(code == MPI_SUCCESS && watch.window_count < MAX_WINDOWS);
    /* On a host with an RDMA adapter, a small trial heap comes first. */
    if (origin != CREATED) watch.window_count = duplicates = 0;
    watch.windows[watch.window_count++] = (struct window){*handle, origin, *base, size, {0}};
    return code;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    int code = PMPI_Init_thread(argc, argv, required, provided);
    is_main_thread = true;
    watch.requested_level = required;
    watch.provided_level = *provided;
    return code;
}

int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base,
                     MPI_Win *win) {
    return made(PMPI_Win_allocate(size, unit, info, comm, base, win), win, ALLOCATED, base, size);
}

int MPI_Win_allocate_shared(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base,
                            MPI_Win *win) {
    int code = PMPI_Win_allocate_shared(size, unit, info, comm, base, win);
    return made(code, win, ALLOCATED_SHARED, base, size);
}

int MPI_Win_create(void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win *win) {
    if (covers(&watch.windows[0], base) && duplicates++ >= watch.duplicates_allowed)
        return MPI_ERR_WIN;
    return made(PMPI_Win_create(base, size, unit, info, comm, win), win, CREATED, &base, size);
}

int MPI_Win_free(MPI_Win *win) {
    noted(FREE, *win);
    return PMPI_Win_free(win);
}

int MPI_Win_lock_all(int flags, MPI_Win win) {
    return PMPI_Win_lock_all(flags, noted(LOCK_ALL, win));
}
int MPI_Win_unlock_all(MPI_Win win) { return PMPI_Win_unlock_all(noted(UNLOCK_ALL, win)); }
int MPI_Win_flush(int rank, MPI_Win win) { return PMPI_Win_flush(rank, noted(FLUSH, win)); }
int MPI_Win_flush_all(MPI_Win win) { return PMPI_Win_flush_all(noted(FLUSH_ALL, win)); }

int MPI_Put(const void *from, int count, MPI_Datatype type, int rank, MPI_Aint at, int to_count,
            MPI_Datatype to_type, MPI_Win win) {
    return PMPI_Put(from, count, type, rank, at, to_count, to_type, noted(PUT, win));
}

int MPI_Get(void *to, int count, MPI_Datatype type, int rank, MPI_Aint at, int from_count,
            MPI_Datatype from_type, MPI_Win win) {
    return PMPI_Get(to, count, type, rank, at, from_count, from_type, noted(GET, win));
}

int MPI_Accumulate(const void *from, int count, MPI_Datatype type, int rank, MPI_Aint at,
                   int to_count, MPI_Datatype to_type, MPI_Op op, MPI_Win win) {
    return PMPI_Accumulate(from, count, type, rank, at, to_count, to_type, op,
                           noted(ACCUMULATE, win));
}

int MPI_Fetch_and_op(const void *operand, void *old, MPI_Datatype type, int rank, MPI_Aint at,
                     MPI_Op op, MPI_Win win) {
    watch.last_op = op;
    return PMPI_Fetch_and_op(operand, old, type, rank, at, op, noted(FETCH_AND_OP, win));
}

int MPI_Compare_and_swap(const void *operand, const void *compare, void *old, MPI_Datatype type,
                         int rank, MPI_Aint at, MPI_Win win) {
    return PMPI_Compare_and_swap(operand, compare, old, type, rank, at,
                                 noted(COMPARE_AND_SWAP, win));
}

int MPI_Isend(const void *from, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request) {
    watch.sends += is_main_thread;
    return PMPI_Isend(from, count, type, rank, tag, comm, request);
}

int MPI_Iprobe(int rank, int tag, MPI_Comm comm, int *found, MPI_Status *status) {
    watch.polls_by_other_threads += !is_main_thread;
    return PMPI_Iprobe(rank, tag, comm, found, status);
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status) {
    watch.polls_by_other_threads += !is_main_thread;
    return PMPI_Test(request, done, status);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
