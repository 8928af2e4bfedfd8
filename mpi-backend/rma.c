#include "mpi-backend/rma.h"

#include "base/segments.h"
#include "mpi-backend/internal.h"
#include "mpi-backend/workarounds/table.h"
#include "mpi-backend/workarounds/thread_exits.h"

#include <shmem.h>

enum { LARGE_BYTES = 8 << 10 };

static MPI_Aint displacement(int window, int pe, size_t offset) {
    return (MPI_Aint)(offset + (window == ORIEL_GLOBALS_WINDOW ? 0 : oriel_heap_pads[pe]));
}

static void note_thread(void) {
    if (oriel_workaround_on(ORIEL_WORKAROUND_THREAD_EXIT)) oriel_thread_exits_watch();
}

/* Around a call that may flush, as an atomic of two bytes does too. */
static void enter_flush(bool may_block) {
    (may_block ? oriel_mpi_enter_blocking : oriel_mpi_enter)();
    if (oriel_workaround_on(ORIEL_WORKAROUND_THREAD_EXIT)) oriel_thread_exits_hold();
}

static void leave_flush(bool may_block) {
    if (oriel_workaround_on(ORIEL_WORKAROUND_THREAD_EXIT)) oriel_thread_exits_allow();
    (may_block ? oriel_mpi_leave_blocking : oriel_mpi_leave)();
}

/* Runs after every operation. It notes the use of a host-mate, and flushes where MPI would
 * otherwise hold the operation back. */
static void push(int window, int pe) {
    note_thread();
    if (!oriel_windows[window].used_on_host && pe != oriel_job.pe && oriel_on_real_host(pe))
        oriel_windows[window].used_on_host = true;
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

/* Whether a put of one word must be sent as an atomic. That is so where MPI would write it in a way
 * that oriel_mpi_await_writers cannot wait for. On one host, a put through a duplicate window is
 * written by the target itself, so it is safe. */
static bool put_must_be_atomic(int window, int pe, size_t offset, size_t bytes) {
    if ((bytes != 2 && bytes != 4 && bytes != 8) || offset % bytes != 0) return false;
    if (oriel_workaround_on(ORIEL_WORKAROUND_UNLOCKED_STORE)) return true;
    return oriel_workaround_on(ORIEL_WORKAROUND_HOST_MATE_STORE) &&
           (window == ORIEL_HEAP_WINDOW ||
            (window != ORIEL_GLOBALS_WINDOW && !oriel_job.one_host)) &&
           oriel_on_real_host(pe);
}

static void put_atomically(int window, int pe, size_t offset, const char *word, size_t bytes) {
    int first = first_window(window);
    enter_flush(true);
    int code = MPI_Accumulate(word, 1, word_type(bytes), pe, displacement(first, pe, offset), 1,
                              word_type(bytes), MPI_REPLACE, oriel_windows[first].handle);
    leave_flush(true);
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
    MPI_Win handle = oriel_windows[window].handle;
    MPI_Aint at = displacement(window, pe, offset);
    int count = (int)bytes;
    if (bytes > LARGE_BYTES && oriel_workaround_on(ORIEL_WORKAROUND_WIDE_FLUSH))
        oriel_windows[window].carries_large = true;
    oriel_mpi_enter();
    if (direction == ORIEL_PUT)
        oriel_mpi_check(MPI_Put(local, count, MPI_BYTE, pe, at, count, MPI_BYTE, handle),
                        "MPI_Put");
    else
        oriel_mpi_check(MPI_Get(local, count, MPI_BYTE, pe, at, count, MPI_BYTE, handle),
                        "MPI_Get");
    oriel_mpi_leave();
    push(window, pe);
}

struct oriel_request oriel_mpi_request_get(int window, int pe, size_t offset, void *dest,
                                           size_t bytes) {
    struct oriel_request request;
    oriel_mpi_check(MPI_Rget(dest, (int)bytes, MPI_BYTE, pe, displacement(window, pe, offset),
                             (int)bytes, MPI_BYTE, oriel_windows[window].handle,
                             oriel_mpi_request(&request)),
                    "MPI_Rget");
    note_thread();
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

/* Completes the atomics on these words. With the workaround wide-flush, a flush would wait for a
 * large transfer to some other PE too. An atomic read of a word also follows the earlier atomics.
 */
static void complete_atomics(int window, int pe, size_t size, int count, const size_t *offsets) {
    if (pe != oriel_job.pe || !oriel_windows[window].carries_large) {
        oriel_mpi_flush(window, pe);
        return;
    }
    MPI_Datatype type = word_type(size);
    enter_flush(true);
    for (int i = 0; i < count; i++) {
        uint64_t unused = 0, word;
        struct oriel_request read;
        oriel_mpi_check(MPI_Rget_accumulate(&unused, 1, type, &word, 1, type, pe,
                                            displacement(window, pe, offsets[i]), 1, type,
                                            MPI_NO_OP, oriel_windows[window].handle,
                                            oriel_mpi_request(&read)),
                        "MPI_Rget_accumulate");
        oriel_mpi_check(MPI_Wait(oriel_mpi_request(&read), MPI_STATUS_IGNORE), "MPI_Wait");
    }
    leave_flush(true);
}

static uint64_t combine(enum oriel_amo op, uint64_t word, uint64_t operand, size_t size) {
    switch (op) {
    case ORIEL_AMO_AND: return word & operand;
    case ORIEL_AMO_OR: return word | operand;
    case ORIEL_AMO_XOR: return word ^ operand;
    default: return oriel_add_real_bits(word, operand, size);
    }
}

static void apply_by_swapping(int window, int pe, size_t offset, enum oriel_amo op, size_t size,
                              const void *operand, void *old) {
    uint64_t bits = oriel_load_bits(operand, size), expected, desired;
    memset(old, 0, size);
    do {
        memcpy(&expected, old, size);
        oriel_store_bits(&desired, combine(op, oriel_load_bits(old, size), bits, size), size);
        oriel_mpi_atomic(window, pe, offset, ORIEL_AMO_COMPARE_SWAP, size, &desired, &expected,
                         old);
        complete_atomics(window, pe, size, 1, &offset);
    } while (memcmp(old, &expected, size) != 0);
}

/* Open MPI 4 would hand MPI_Fetch_and_op to UCX, which refuses this size. */
static void apply_to_two_bytes(MPI_Win handle, int pe, MPI_Aint at, enum oriel_amo op,
                               const void *operand, void *old) {
    MPI_Datatype type = word_type(sizeof(uint16_t));
    enter_flush(false);
    int code =
        MPI_Get_accumulate(operand, 1, type, old, 1, type, pe, at, 1, type, mpi_op(op), handle);
    leave_flush(false);
    oriel_mpi_check(code, "MPI_Get_accumulate");
}

/* Whether an atomic or a flush on this PE may have to wait for another process. In a job that
 * aggregates, only a word's owner makes MPI atomics on it, so no other process holds its lock. */
static bool may_wait_for(int pe) { return pe != oriel_job.pe || !oriel_job.aggregates; }

void oriel_mpi_atomic(int window, int pe, size_t offset, enum oriel_amo op, size_t size,
                      const void *operand, const void *compare, void *old) {
    /* Without their lock, osc/ucx's other atomics would not exclude a bitwise one. */
    bool shared_window = window == ORIEL_HEAP_WINDOW && oriel_job.one_host &&
                         !oriel_workaround_on(ORIEL_WORKAROUND_UNLOCKED_ATOMICS);
    bool bitwise = op == ORIEL_AMO_AND || op == ORIEL_AMO_OR || op == ORIEL_AMO_XOR;
    /* MPI_SUM on MPI_DOUBLE would not exclude the word's other atomics, which are on integers. */
    if (op == ORIEL_AMO_ADD_REAL ||
        (bitwise && !shared_window && oriel_workaround_on(ORIEL_WORKAROUND_BITWISE_BY_SWAP))) {
        apply_by_swapping(window, pe, offset, op, size, operand, old);
        return;
    }
    MPI_Datatype type = word_type(size);
    MPI_Aint at = displacement(window, pe, offset);
    MPI_Win handle = oriel_windows[window].handle;
    bool local = pe == oriel_job.pe; /* so this very call may write a word that is waited for */
    if (local) oriel_mpi_enter();
    if (may_wait_for(pe)) oriel_mpi_enter_blocking();
    if (op == ORIEL_AMO_COMPARE_SWAP)
        oriel_mpi_check(MPI_Compare_and_swap(operand, compare, old, type, pe, at, handle),
                        "MPI_Compare_and_swap");
    else if (size == sizeof(uint16_t))
        apply_to_two_bytes(handle, pe, at, op, operand, old);
    else
        oriel_mpi_check(MPI_Fetch_and_op(operand, old, type, pe, at, mpi_op(op), handle),
                        "MPI_Fetch_and_op");
    if (may_wait_for(pe)) oriel_mpi_leave_blocking();
    if (local) oriel_mpi_leave();
    push(window, pe);
}

/* Whether a writer may still be at work that only an atomic on the word would wait for. Between
 * hosts, Open MPI 5 writes 4 and 8 bytes with one store, so no atomic is needed there, and it could
 * cost a round trip. */
static bool atomics_may_be_writing(struct oriel_place place, size_t size) {
    if (oriel_job.aggregates) return false; /* each PE makes the MPI calls on its own words */
    if (oriel_segments[place.segment].cpu_atomics || oriel_is_constant(place)) return false;
    if (oriel_workaround_on(ORIEL_WORKAROUND_UNLOCKED_STORE) &&
        (oriel_job.real_host.size == oriel_job.npes || size == 2))
        return true;
    return place.segment == ORIEL_HEAP && oriel_workaround_on(ORIEL_WORKAROUND_HOST_MATE_STORE);
}

void oriel_mpi_await_writers(struct oriel_place place, size_t size) {
    oriel_mpi_await_local_calls();
    /* A thread that is blocked in MPI, perhaps in the program's own call, may stay there too long
     * to wait for. But it writes under a lock that a poll takes too, so one poll waits for its
     * write. */
    if (oriel_mpi_blocked > 0 || oriel_job.thread_level > SHMEM_THREAD_SINGLE) oriel_mpi_poll();
    if (!atomics_may_be_writing(place, size)) return;
    int window = oriel_atomics_window(place.segment);
    uint64_t unused = 0, word;
    oriel_mpi_atomic(window, oriel_job.pe, place.offset, ORIEL_AMO_FETCH, size, &unused, NULL,
                     &word);
    complete_atomics(window, oriel_job.pe, size, 1, &place.offset);
}

void oriel_mpi_own_atomics(int window, int me, enum oriel_amo op, size_t size, int count,
                           const size_t *offsets, const char *operands) {
    uint64_t old[ORIEL_MAX_OWN_ATOMICS];
    oriel_mpi_enter();
    /* MPICH gives an indexed accumulate to the CPU, which would lose an adapter's updates. */
    if (count > 1 && oriel_workaround_on(ORIEL_WORKAROUND_INDEXED_ATOMICS) &&
        !oriel_workaround_on(ORIEL_WORKAROUND_ADAPTER_ATOMICS)) {
        MPI_Aint places[ORIEL_MAX_OWN_ATOMICS];
        for (int i = 0; i < count; i++) places[i] = displacement(window, me, offsets[i]);
        MPI_Datatype words;
        MPI_Type_create_hindexed_block(count, 1, places, word_type(size), &words);
        MPI_Type_commit(&words);
        oriel_mpi_check(MPI_Accumulate(operands, count, word_type(size), me, 0, 1, words,
                                       mpi_op(op), oriel_windows[window].handle),
                        "MPI_Accumulate");
        MPI_Type_free(&words);
    } else {
        for (int i = 0; i < count; i++)
            oriel_mpi_atomic(window, me, offsets[i], op, size, operands + (size_t)i * size, NULL,
                             &old[i]);
    }
    oriel_mpi_leave();
    complete_atomics(window, me, size, count, offsets);
}

uint64_t oriel_mpi_own_fetch(struct oriel_place place, enum oriel_amo op, size_t size,
                             uint64_t operand, uint64_t compare) {
    uint64_t words[3];
    int window = oriel_atomics_window(place.segment);
    oriel_store_bits(&words[0], operand, size);
    oriel_store_bits(&words[1], compare, size);
    oriel_mpi_atomic(window, oriel_job.pe, place.offset, op, size, &words[0], &words[1], &words[2]);
    complete_atomics(window, oriel_job.pe, size, 1, &place.offset);
    return oriel_load_bits(&words[2], size);
}

void oriel_mpi_flush(int window, int pe) {
    MPI_Win handle = oriel_windows[window].handle;
    enter_flush(may_wait_for(pe));
    int code = pe == ORIEL_ANY_PE ? MPI_Win_flush_all(handle) : MPI_Win_flush(pe, handle);
    leave_flush(may_wait_for(pe));
    if (oriel_windows[window].carries_large) oriel_windows[window].carries_large = false;
    oriel_mpi_check(code, "MPI_Win_flush");
}

/* Comes before a flush of all PEs whose targets are not known. */
static void flush_host_mates(int window) {
    if (!oriel_workaround_on(ORIEL_WORKAROUND_FLUSH_EACH) || !oriel_windows[window].used_on_host)
        return;
    for (int rank = 0; rank < oriel_job.real_host.size; rank++) {
        int pe = oriel_pe_set_member(&oriel_job.real_host, rank);
        if (pe != oriel_job.pe) oriel_mpi_flush(window, pe);
    }
}

void oriel_mpi_flush_local(int window, int pe) {
    if (oriel_workaround_on(ORIEL_WORKAROUND_FULL_FLUSH)) {
        if (pe == ORIEL_ANY_PE) flush_host_mates(window);
        oriel_mpi_flush(window, pe);
        return;
    }
    MPI_Win handle = oriel_windows[window].handle;
    enter_flush(true);
    int code =
        pe == ORIEL_ANY_PE ? MPI_Win_flush_local_all(handle) : MPI_Win_flush_local(pe, handle);
    leave_flush(true);
    oriel_mpi_check(code, "MPI_Win_flush_local");
}
