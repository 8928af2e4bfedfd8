/* No wait or test succeeds before the update is fully complete, so a flag that its owner then
 * clears stays clear. Link with double_store.c. The argument says which thread of the owner is in
 * MPI while the update arrives: the progress thread, or a sibling that waits in OpenSHMEM or in MPI
 * itself. */
#include "double_store.h"
#include "expect.h"

#include <mpi.h>
#include <pthread.h>
#include <shmem.h>
#include <shmemx.h>
#include <string.h>
#include <unistd.h>

enum { ORIGIN, OWNER };

enum update {
    P_64,
    P_32,
    PUT_16,
    PUT_BYTES,
    PUT_NBI,
    PUT_ON_CONTEXT,
    PUT_STRIDED,
    PUT_IN_SESSION,
    SET_64,
    SET_32,
    SET_IN_SESSION,
    SWAP,
    COMPARE_SWAP,
    ADD_32,
    SIGNAL_SET,
    PUT_SIGNAL,
    UPDATES,
};

enum observer {
    WAIT,
    TEST,
    WAIT_ALL,
    WAIT_ANY,
    WAIT_SOME,
    WAIT_ALL_VECTOR,
    TEST_ALL,
    TEST_ANY,
    TEST_SOME,
    TEST_SOME_VECTOR,
    SIGNAL_WAIT,
    SIGNAL_FETCH,
    TASK_WHEN,
    OBSERVERS,
};

union flag {
    uint64_t bits_64;
    uint32_t bits_32;
    unsigned short bits_16;
};

static shmem_ctx_t ctx;
static uint64_t finished;

static size_t size_of(enum update update) {
    if (update == PUT_16) return 2;
    return update == P_32 || update == SET_32 || update == ADD_32 ? 4 : 8;
}

static void send(enum update update, union flag *flag) {
    uint64_t *word = &flag->bits_64, value = marked_word(size_of(update));
    if (update == PUT_IN_SESSION || update == SET_IN_SESSION)
        shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    switch (update) {
    case P_64: shmem_p(word, value, OWNER); break;
    case P_32: shmem_p(&flag->bits_32, (uint32_t)value, OWNER); break;
    case PUT_16: shmem_put(&flag->bits_16, &(unsigned short){value}, 1, OWNER); break;
    case PUT_BYTES: shmem_putmem(word, &value, sizeof value, OWNER); break;
    case PUT_NBI: shmem_put_nbi(word, &value, 1, OWNER); break;
    case PUT_ON_CONTEXT:
    case PUT_IN_SESSION: shmem_p(ctx, word, value, OWNER); break;
    case PUT_STRIDED: shmem_uint64_iput(word, (uint64_t[]){value, 0}, 2, 1, 2, OWNER); break;
    case SET_64: shmem_atomic_set(word, value, OWNER); break;
    case SET_32: shmem_atomic_set(&flag->bits_32, (uint32_t)value, OWNER); break;
    case SET_IN_SESSION: shmem_atomic_set(ctx, word, value, OWNER); break;
    case SWAP: shmem_atomic_swap(word, value, OWNER); break;
    case COMPARE_SWAP: shmem_atomic_compare_swap(word, 0, value, OWNER); break;
    case ADD_32: shmem_atomic_add(&flag->bits_32, (uint32_t)value, OWNER); break;
    case SIGNAL_SET: shmem_signal_set(word, value, OWNER); break;
    default: shmem_put_signal(word + 1, &(uint64_t){0}, 1, word, value, SHMEM_SIGNAL_SET, OWNER);
    }
    shmem_ctx_session_stop(ctx);
    shmem_ctx_quiet(ctx);
    shmem_quiet();
}

static void clear(void *flag) { __atomic_store_n((uint64_t *)flag, 0, __ATOMIC_SEQ_CST); }

static void observe_64(enum observer observer, uint64_t *word) {
    size_t index;
    uint64_t zero = 0;
    switch (observer) {
    case WAIT: shmem_wait_until(word, SHMEM_CMP_NE, 0); break;
    case TEST: EXPECT(shmem_test(word, SHMEM_CMP_NE, 0)); break;
    case WAIT_ALL: shmem_wait_until_all(word, 1, NULL, SHMEM_CMP_NE, 0); break;
    case WAIT_ANY: shmem_wait_until_any(word, 2, NULL, SHMEM_CMP_NE, 0); break;
    case WAIT_SOME: shmem_wait_until_some(word, 1, &index, NULL, SHMEM_CMP_NE, 0); break;
    case WAIT_ALL_VECTOR: shmem_wait_until_all_vector(word, 1, NULL, SHMEM_CMP_NE, &zero); break;
    case TEST_ALL: EXPECT(shmem_test_all(word, 1, NULL, SHMEM_CMP_NE, 0)); break;
    case TEST_ANY: EXPECT_EQ(shmem_test_any(word, 2, NULL, SHMEM_CMP_NE, 0), 0); break;
    case TEST_SOME: EXPECT(shmem_test_some(word, 1, &index, NULL, SHMEM_CMP_NE, 0)); break;
    case TEST_SOME_VECTOR:
        EXPECT(shmem_test_some_vector(word, 1, &index, NULL, SHMEM_CMP_NE, &zero));
        break;
    case SIGNAL_WAIT: shmem_signal_wait_until(word, SHMEM_CMP_NE, 0); break;
    case SIGNAL_FETCH: EXPECT(shmem_signal_fetch(word)); break;
    default:
#ifdef WITH_TASKS
        shmemx_task_scope_begin();
        shmemx_ulong_task_nbi_when(clear, word, word, SHMEM_CMP_NE, 0);
        shmemx_task_scope_end();
#else
        shmem_wait_until(word, SHMEM_CMP_NE, 0);
#endif
    }
}

/* The owner stays outside the library until the first store, so that another thread makes it. */
static void receive(enum observer observer, size_t size, union flag *flag) {
    while (!__atomic_load_n(&flag->bits_64, __ATOMIC_ACQUIRE)) usleep(50);
    single_stores = true;
    if (size == 2)
        shmem_ushort_wait_until(&flag->bits_16, SHMEM_CMP_NE, 0);
    else if (size == 4)
        shmem_wait_until(&flag->bits_32, SHMEM_CMP_NE, 0);
    else
        observe_64(observer, &flag->bits_64);
    clear(flag);
    single_stores = false;
}

static void check(enum update update, enum observer observer, union flag *flag, const char *where) {
    shmem_barrier_all();
    if (shmem_my_pe() == ORIGIN) {
        usleep(500); /* for the owner to leave the barrier */
        send(update, flag);
    } else if (shmem_my_pe() == OWNER) {
        receive(observer, size_of(update), flag);
    }
    shmem_barrier_all();
    if (flag->bits_64)
        fprintf(stderr, "update %d, observer %d, in the %s\n", update, observer, where);
    EXPECT_EQ(flag->bits_64, 0);
}

static void *wait_in_openshmem(void *unused) {
    shmem_wait_until(&finished, SHMEM_CMP_NE, 0);
    return unused;
}

static void *wait_in_mpi(void *unused) {
    MPI_Recv(NULL, 0, MPI_BYTE, ORIGIN, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return unused;
}

int main(int argc, char **argv) {
    static union flag global[3];
    bool in_mpi = strcmp(argv[1], "mpi") == 0, has_sibling = strcmp(argv[1], "progress") != 0;
    int provided;
    if (in_mpi) MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    shmem_init_thread(has_sibling ? SHMEM_THREAD_MULTIPLE : SHMEM_THREAD_SINGLE, &provided);
    union flag *heap = shmem_calloc(3, sizeof *heap);
    EXPECT_EQ(shmem_ctx_create(0, &ctx), 0);
    pthread_t sibling;
    has_sibling &= shmem_my_pe() == OWNER;
    if (has_sibling) pthread_create(&sibling, NULL, in_mpi ? wait_in_mpi : wait_in_openshmem, NULL);

    for (enum update update = 0; update < UPDATES; update++) {
        check(update, WAIT, heap, "heap");
        check(update, WAIT, global, "globals");
    }
    for (enum observer observer = 0; observer < OBSERVERS; observer++) {
        check(SET_64, observer, heap, "heap");
        check(P_64, observer, global, "globals");
    }

    if (shmem_my_pe() == ORIGIN) shmem_atomic_set(&finished, 1, OWNER);
    if (shmem_my_pe() == ORIGIN && in_mpi) MPI_Send(NULL, 0, MPI_BYTE, OWNER, 0, MPI_COMM_WORLD);
    if (has_sibling) pthread_join(sibling, NULL);
    shmem_finalize();
    if (in_mpi) MPI_Finalize();
}
