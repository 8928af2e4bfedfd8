/* shmemx_am_barrier, with handlers that send, reply and put. argv[1] is the depth of the trees. */
#include "crew.h"

#include <stdlib.h>

enum { PHASES = 3, ROOTS = 5, QUESTIONS = 400 };

static int spread_id, leaf_id, ask_id, answer_id;
static long nodes, leaves;
static atomic_long answers[QUESTIONS], asked;

/* Each message has two children, so the handlers send more than there is room for. */
static void spread(const void *payload, size_t bytes, int pe, void *state) {
    (void)bytes, (void)state;
    int depth = *(const int *)payload - 1;
    shmem_long_atomic_inc(&nodes, 0);
    if (depth < 0) {
        shmemx_am_reply(leaf_id, NULL, 0);
        return;
    }
    shmemx_am_send(spread_id, &depth, sizeof depth, next);
    shmemx_am_send(spread_id, &depth, sizeof depth, pe);
}

static void leaf(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)pe, (void)state;
    shmem_long_atomic_inc(&leaves, 0);
}

static void trees(int depth) {
    for (long phase = 1; phase <= PHASES; phase++) {
        for (int i = 0; me == phase % pes && i < ROOTS; i++)
            shmemx_am_send(spread_id, &depth, sizeof depth, i % pes);
        shmemx_am_barrier();
        EXPECT_EQ(shmem_long_atomic_fetch(&nodes, 0), phase * ROOTS * ((2L << depth) - 1));
        EXPECT_EQ(shmem_long_atomic_fetch(&leaves, 0), phase * ROOTS * (1L << depth));
        shmemx_am_barrier();
    }
}

static size_t answer_bytes(int number) {
    return number % 7 ? sizeof(int) + (size_t)number % 90 : SHMEMX_AM_MAX_PAYLOAD;
}

static void ask(const void *payload, size_t bytes, int pe, void *state) {
    (void)pe, (void)state;
    EXPECT_EQ((uintptr_t)payload % _Alignof(max_align_t), 0);
    int number = *(const int *)payload;
    char reply[SHMEMX_AM_MAX_PAYLOAD];
    memset(reply, number, answer_bytes(number));
    memcpy(reply, payload, bytes);
    asked++;
    shmemx_am_reply(answer_id, reply, answer_bytes(number));
}

static void answer(const void *payload, size_t bytes, int pe, void *state) {
    (void)pe, (void)state;
    EXPECT_EQ((uintptr_t)payload % _Alignof(max_align_t), 0);
    int number = *(const int *)payload;
    EXPECT_EQ(bytes, answer_bytes(number));
    if (bytes > sizeof number) EXPECT_EQ(((const char *)payload)[bytes - 1], (char)number);
    answers[number]++;
}

/* The replies to a burst of short messages are too long for one acknowledgement. */
static void long_replies(void) {
    for (int i = 0; i < QUESTIONS; i++) shmemx_am_send(ask_id, &i, sizeof i, next);
    shmemx_am_quiet();
    for (int i = 0; i < QUESTIONS; i++) EXPECT_EQ(answers[i], 1);
    shmemx_am_barrier();
    EXPECT_EQ(asked, QUESTIONS);
}

int main(int argc, char **argv) {
    start_pe(SHMEM_THREAD_SINGLE);
    shmemx_am_barrier(); /* before any handler exists */
    leaf_id = shmemx_am_register(leaf, NULL);
    spread_id = shmemx_am_register(spread, NULL);
    answer_id = shmemx_am_register(answer, NULL);
    ask_id = shmemx_am_register(ask, NULL);
    shmem_barrier_all();
    trees((int)strtol(argv[argc - 1], NULL, 10));
    long_replies();
    shmem_finalize();
    return 0;
}
