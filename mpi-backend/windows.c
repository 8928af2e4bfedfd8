#include "mpi-backend/windows.h"

#include "base/job.h"
#include "base/segments.h"
#include "mpi-backend/internal.h"
#include "mpi-backend/workarounds.h"
#include "platform/platform.h"

#include <shmem.h>
#include <unistd.h>

static struct {
    MPI_Win handle;
    bool made, open;
    _Atomic uint64_t used_mates; /* workaround flush-each: a bit for each host rank, modulo 64 */
    atomic_int flushers;
} windows[ORIEL_GLOBALS_WINDOW + 1];

static struct oriel_range heap_memory;
static const uint32_t *heap_pads;
static char error_text[MPI_MAX_ERROR_STRING];

const char *oriel_mpi_window_error(void) { return error_text; }

static bool note_creation(int window, int code) {
    int length;
    windows[window].made = code == MPI_SUCCESS;
    if (windows[window].made)
        MPI_Win_set_errhandler(windows[window].handle, MPI_ERRORS_RETURN);
    else
        MPI_Error_string(code, error_text, &length);
    return windows[window].made;
}

static MPI_Aint whole_pages(size_t bytes) {
    return (MPI_Aint)oriel_round_up(bytes, (size_t)sysconf(_SC_PAGESIZE));
}

/* After a collective call has failed here. MPI may have left the other PEs waiting inside it. */
static bool failed_on_all(MPI_Comm comm) {
    enum { PATIENCE_MS = 3000 };
    MPI_Request request;
    int done = 0, code = MPI_Ibarrier(comm, &request);
    for (int ms = 0; code == MPI_SUCCESS && !done && ms < PATIENCE_MS; ms++) {
        code = MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        usleep(1000);
    }
    return done;
}

bool oriel_mpi_allocate_heap(size_t bytes, bool shared, bool last_on_host, char **base) {
    MPI_Win *handle = &windows[ORIEL_HEAP_WINDOW].handle;
    /* Only the last PE's size may be odd: the others' sizes decide where the next one's starts. */
    bool odd = oriel_workaround_on(ORIEL_WORKAROUND_ODD_LAST_SIZE) && last_on_host;
    MPI_Aint size = whole_pages(bytes) + (odd ? 64 : 0);
    oriel_mpi_enter_blocking();
    int code = MPI_ERR_WIN;
    if (shared)
        code = MPI_Win_allocate_shared(size, 1, MPI_INFO_NULL, oriel_comm, (void *)base, handle);
    if (!shared || (code != MPI_SUCCESS && failed_on_all(oriel_comm)))
        code = MPI_Win_allocate(size, 1, MPI_INFO_NULL, oriel_comm, (void *)base, handle);
    oriel_mpi_leave_blocking();
    heap_memory = (struct oriel_range){*base, bytes};
    return note_creation(ORIEL_HEAP_WINDOW, code);
}

char *oriel_mpi_heap_address(int pe) {
    MPI_Aint size = 0;
    int unit;
    char *address = NULL;
    int code =
        MPI_Win_shared_query(windows[ORIEL_HEAP_WINDOW].handle, pe, &size, &unit, (void *)&address);
    return code == MPI_SUCCESS && size > 0 ? address : NULL;
}

static bool open_window(int window) {
    int *model, found;
    MPI_Win_get_attr(windows[window].handle, MPI_WIN_MODEL, (void *)&model, &found);
    if (!found || *model != MPI_WIN_UNIFIED) {
        snprintf(error_text, sizeof error_text, "its windows lack the unified memory model");
        return false;
    }
    oriel_mpi_check(MPI_Win_lock_all(MPI_MODE_NOCHECK, windows[window].handle), "MPI_Win_lock_all");
    windows[window].open = true;
    return true;
}

bool oriel_mpi_open_heap(const uint32_t *pads) {
    heap_pads = pads;
    return open_window(ORIEL_HEAP_WINDOW);
}

static bool expose(int window, void *base, size_t bytes) {
    oriel_mpi_enter_blocking();
    int code = MPI_Win_create(base, whole_pages(bytes), 1, MPI_INFO_NULL, oriel_comm,
                              &windows[window].handle);
    oriel_mpi_leave_blocking();
    return note_creation(window, code) && open_window(window);
}

/* Over all of the window's memory: MPICH 4.0 misplaces puts into a window over part of another. */
bool oriel_mpi_duplicate_heap(int window) {
    return expose(window, heap_memory.base, heap_memory.size);
}

bool oriel_mpi_expose_globals(void *base, size_t bytes) {
    return expose(ORIEL_GLOBALS_WINDOW, base, bytes);
}

void oriel_mpi_free_windows(void) {
    oriel_mpi_enter_blocking();
    /* The heap window goes last: the duplicates lie over its memory. */
    for (int window = ORIEL_GLOBALS_WINDOW; window >= 0; window--) {
        if (windows[window].open) MPI_Win_unlock_all(windows[window].handle);
        if (windows[window].made) MPI_Win_free(&windows[window].handle);
        windows[window].open = windows[window].made = false;
    }
    oriel_mpi_leave_blocking();
}

static MPI_Aint displacement(int window, int pe, size_t offset) {
    return (MPI_Aint)(offset + (window == ORIEL_GLOBALS_WINDOW ? 0 : heap_pads[pe]));
}

static void note_mate(int window, int pe) {
    int rank = oriel_host_rank_of(pe);
    if (rank >= 0 && rank != oriel_job.host_rank)
        windows[window].used_mates |= UINT64_C(1) << rank % 64;
}

static void flush_used_mates(int window) {
    /* A thread that is at it already has taken away mates that this one must wait for too. */
    bool first = windows[window].flushers++ == 0;
    uint64_t used = first ? atomic_exchange(&windows[window].used_mates, 0) : UINT64_MAX;
    for (; used; used &= used - 1)
        for (int rank = __builtin_ctzll(used); rank < oriel_job.host_pes; rank += 64)
            oriel_mpi_flush(window, oriel_job.host_members[rank]);
    windows[window].flushers--;
}

/* Follows every operation. */
static void push(int window, int pe) {
    if (oriel_workaround_on(ORIEL_WORKAROUND_FLUSH_EACH)) note_mate(window, pe);
    if (oriel_workaround_on(ORIEL_WORKAROUND_LONE_PE)) oriel_mpi_flush(window, pe);
    if (oriel_workaround_on(ORIEL_WORKAROUND_PT2PT)) oriel_mpi_flush_local(window, pe);
}

/* Every type travels as an unsigned word: MPI is atomic only among calls with one datatype. */
static MPI_Datatype word_type(size_t size) {
    if (size == sizeof(uint16_t)) return MPI_UINT16_T;
    return size == sizeof(uint64_t) ? MPI_UINT64_T : MPI_UINT32_T;
}

static int first_window(int window) {
    return window == ORIEL_GLOBALS_WINDOW ? window : ORIEL_HEAP_WINDOW;
}

/* Whether MPI would write a word that the target may be waiting for where oriel_mpi_await_writers
 * cannot see it. On one host, what comes through a duplicate is written by the target itself. */
static bool put_must_be_atomic(int window, int pe, size_t offset, size_t bytes) {
    if ((bytes != 2 && bytes != 4 && bytes != 8) || offset % bytes != 0) return false;
    if (oriel_workaround_on(ORIEL_WORKAROUND_UNLOCKED_STORE)) return true;
    return oriel_workaround_on(ORIEL_WORKAROUND_HOST_MATE_STORE) &&
           (window == ORIEL_HEAP_WINDOW ||
            (window != ORIEL_GLOBALS_WINDOW && !oriel_job.one_host)) &&
           oriel_host_rank_of(pe) >= 0;
}

static void put_atomically(int window, int pe, size_t offset, const char *word, size_t bytes) {
    int first = first_window(window);
    oriel_mpi_enter_blocking();
    int code = MPI_Accumulate(word, 1, word_type(bytes), pe, displacement(first, pe, offset), 1,
                              word_type(bytes), MPI_REPLACE, windows[first].handle);
    oriel_mpi_leave_blocking();
    oriel_mpi_check(code, "MPI_Accumulate");
    if (window == first)
        push(window, pe);
    else
        oriel_mpi_flush(first, pe); /* the caller will flush only its own window */
}

void oriel_mpi_transfer(enum oriel_direction direction, int window, int pe, size_t offset,
                        char *local, size_t bytes) {
    if (direction == ORIEL_PUT && put_must_be_atomic(window, pe, offset, bytes)) {
        put_atomically(window, pe, offset, local, bytes);
        return;
    }
    MPI_Win handle = windows[window].handle;
    oriel_mpi_enter();
    for (size_t done = 0; done < bytes; done += ORIEL_MAX_MESSAGE) {
        int count = bytes - done < ORIEL_MAX_MESSAGE ? (int)(bytes - done) : ORIEL_MAX_MESSAGE;
        MPI_Aint at = displacement(window, pe, offset + done);
        if (direction == ORIEL_PUT)
            oriel_mpi_check(MPI_Put(local + done, count, MPI_BYTE, pe, at, count, MPI_BYTE, handle),
                            "MPI_Put");
        else
            oriel_mpi_check(MPI_Get(local + done, count, MPI_BYTE, pe, at, count, MPI_BYTE, handle),
                            "MPI_Get");
    }
    oriel_mpi_leave();
    push(window, pe);
}

struct oriel_request oriel_mpi_request_get(int window, int pe, size_t offset, void *dest,
                                           size_t bytes) {
    struct oriel_request request;
    oriel_mpi_check(MPI_Rget(dest, (int)bytes, MPI_BYTE, pe, displacement(window, pe, offset),
                             (int)bytes, MPI_BYTE, windows[window].handle,
                             oriel_mpi_request(&request)),
                    "MPI_Rget");
    return request;
}

static MPI_Op mpi_op(enum oriel_amo op) {
    switch (op) {
    case ORIEL_AMO_SWAP: return MPI_REPLACE;
    case ORIEL_AMO_ADD: return MPI_SUM;
    case ORIEL_AMO_AND: return MPI_BAND;
    case ORIEL_AMO_OR: return MPI_BOR;
    case ORIEL_AMO_XOR: return MPI_BXOR;
    default: return MPI_NO_OP;
    }
}

static void apply_by_swapping(int window, int pe, size_t offset, enum oriel_amo op, size_t size,
                              const void *operand, void *old) {
    uint64_t mask = oriel_load_bits(operand, size), expected, desired;
    memset(old, 0, size);
    do {
        memcpy(&expected, old, size);
        uint64_t word = oriel_load_bits(old, size);
        word = op == ORIEL_AMO_AND ? word & mask : op == ORIEL_AMO_OR ? word | mask : word ^ mask;
        oriel_store_bits(&desired, word, size);
        oriel_mpi_atomic(window, pe, offset, ORIEL_AMO_COMPARE_SWAP, size, &desired, &expected,
                         old);
        oriel_mpi_flush(window, pe);
    } while (memcmp(old, &expected, size) != 0);
}

void oriel_mpi_atomic(int window, int pe, size_t offset, enum oriel_amo op, size_t size,
                      const void *operand, const void *compare, void *old) {
    bool shared_window = window == ORIEL_HEAP_WINDOW && oriel_job.one_host;
    bool bitwise = op == ORIEL_AMO_AND || op == ORIEL_AMO_OR || op == ORIEL_AMO_XOR;
    if (bitwise && !shared_window && oriel_workaround_on(ORIEL_WORKAROUND_BITWISE_BY_SWAP)) {
        apply_by_swapping(window, pe, offset, op, size, operand, old);
        return;
    }
    MPI_Datatype type = word_type(size);
    MPI_Aint at = displacement(window, pe, offset);
    MPI_Win handle = windows[window].handle;
    bool local = pe == oriel_job.pe; /* so this very call may write a word that is waited for */
    if (local) oriel_mpi_enter();
    oriel_mpi_enter_blocking();
    if (op == ORIEL_AMO_COMPARE_SWAP)
        oriel_mpi_check(MPI_Compare_and_swap(operand, compare, old, type, pe, at, handle),
                        "MPI_Compare_and_swap");
    else
        oriel_mpi_check(MPI_Fetch_and_op(operand, old, type, pe, at, mpi_op(op), handle),
                        "MPI_Fetch_and_op");
    oriel_mpi_leave_blocking();
    if (local) oriel_mpi_leave();
    push(window, pe);
}

/* Whether only the lock of MPI's atomics shuts out the writer. Between hosts Open MPI 5 writes 4
 * and 8 bytes with one store, and taking the lock could cost a round trip. */
static bool atomics_may_be_writing(struct oriel_place place, size_t size) {
    if (oriel_segments[place.segment].cpu_atomics || oriel_is_constant(place)) return false;
    if (oriel_workaround_on(ORIEL_WORKAROUND_UNLOCKED_STORE) && (oriel_job.one_host || size == 2))
        return true;
    return place.segment == ORIEL_HEAP && oriel_workaround_on(ORIEL_WORKAROUND_HOST_MATE_STORE);
}

void oriel_mpi_await_writers(struct oriel_place place, size_t size) {
    oriel_mpi_await_local_calls();
    /* A thread that is blocked in MPI, perhaps in the program's own call, may stay there for long.
     * But it writes under a lock that a poll takes too. */
    if (oriel_mpi_blocked > 0 || oriel_job.thread_level > SHMEM_THREAD_SINGLE) oriel_mpi_poll();
    if (!atomics_may_be_writing(place, size)) return;
    int window = place.segment == ORIEL_HEAP ? ORIEL_HEAP_WINDOW : ORIEL_GLOBALS_WINDOW;
    uint64_t unused = 0, word;
    oriel_mpi_atomic(window, oriel_job.pe, place.offset, ORIEL_AMO_FETCH, size, &unused, NULL,
                     &word);
    oriel_mpi_flush(window, oriel_job.pe);
}

void oriel_mpi_own_atomics(int window, int me, enum oriel_amo op, size_t size, int count,
                           const size_t *offsets, const char *operands) {
    uint64_t old[ORIEL_MAX_OWN_ATOMICS];
    if (count > 1 && oriel_workaround_on(ORIEL_WORKAROUND_INDEXED_ATOMICS)) {
        MPI_Aint places[ORIEL_MAX_OWN_ATOMICS];
        for (int i = 0; i < count; i++) places[i] = displacement(window, me, offsets[i]);
        MPI_Datatype words;
        MPI_Type_create_hindexed_block(count, 1, places, word_type(size), &words);
        MPI_Type_commit(&words);
        oriel_mpi_check(MPI_Accumulate(operands, count, word_type(size), me, 0, 1, words,
                                       mpi_op(op), windows[window].handle),
                        "MPI_Accumulate");
        MPI_Type_free(&words);
    } else {
        for (int i = 0; i < count; i++)
            oriel_mpi_atomic(window, me, offsets[i], op, size, operands + (size_t)i * size, NULL,
                             &old[i]);
    }
    oriel_mpi_flush(window, me);
}

void oriel_mpi_flush(int window, int pe) {
    if (pe == ORIEL_ANY_PE && oriel_workaround_on(ORIEL_WORKAROUND_FLUSH_EACH))
        flush_used_mates(window);
    MPI_Win handle = windows[window].handle;
    oriel_mpi_enter_blocking();
    int code = pe == ORIEL_ANY_PE ? MPI_Win_flush_all(handle) : MPI_Win_flush(pe, handle);
    oriel_mpi_leave_blocking();
    oriel_mpi_check(code, "MPI_Win_flush");
}

void oriel_mpi_flush_local(int window, int pe) {
    if (oriel_workaround_on(ORIEL_WORKAROUND_FULL_FLUSH)) {
        oriel_mpi_flush(window, pe);
        return;
    }
    MPI_Win handle = windows[window].handle;
    oriel_mpi_enter_blocking();
    int code =
        pe == ORIEL_ANY_PE ? MPI_Win_flush_local_all(handle) : MPI_Win_flush_local(pe, handle);
    oriel_mpi_leave_blocking();
    oriel_mpi_check(code, "MPI_Win_flush_local");
}
