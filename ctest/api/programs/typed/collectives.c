/* Collectives on the reversed team, or on an active set: all PEs, and then every second one. */
#include "typed.h"

enum { COUNT = 2 };

static bool on_active_set(const struct trial *trial) {
    return does(trial, "_set") || does(trial, "_to_all");
}

static bool is_arithmetic(const struct trial *trial) {
    return does(trial, "reduce") || does(trial, "_to_all") || does(trial, "scan");
}

static int member(const struct trial *trial, int rank) {
    if (!on_active_set(trial)) return npes - 1 - rank;
    return trial->call.start + (rank << trial->call.log_stride);
}

static int my_rank(const struct trial *trial) {
    for (int rank = 0; rank < trial->call.size; rank++)
        if (member(trial, rank) == me) return rank;
    return -1;
}

static size_t count_of(const struct trial *trial, int rank) {
    return does(trial, "collect") && !does(trial, "fcollect") ? (rank + 2) % 3 : COUNT;
}

/* Sums and products get values that neither overflow a signed type nor round, in any order. */
static element given(const struct trial *trial, int rank, size_t index) {
    struct type type = trial->type;
    element value = sample(trial, member(trial, rank), SOURCE, index);
    bool product = does(trial, "prod");
    if (type.kind == UNSIGNED || !(product || does(trial, "sum"))) return value;
    uint64_t bits = trial->seed >> (4 * rank + index % 32);
    if (type.kind != SIGNED) return of_real(type, (int)(bits % 4) - 1.5L, (int)(bits / 4 % 3) - 1);
    int64_t small = (int64_t)to_integer(type, value) / (2 * MAX_PES);
    return of_integer(type,
                      !product || rank == 0 ? small : (bits % 2 ? 1 : -1) * (rank < 4 ? 2 : 1));
}

static void predict_arithmetic(const struct trial *trial, int mine, element *expected) {
    int terms = does(trial, "inscan") ? mine + 1 : does(trial, "exscan") ? mine : trial->call.size;
    for (size_t i = 0; i < COUNT; i++) {
        expected[i] = terms ? given(trial, 0, i) : (element){.bytes = {0}};
        for (int rank = 1; rank < terms; rank++)
            expected[i] = combine(trial, expected[i], given(trial, rank, i));
    }
}

static void predict_movement(const struct trial *trial, int mine, element *expected) {
    const struct call *call = &trial->call;
    if (does(trial, "broadcast")) {
        if (on_active_set(trial) && mine == call->pe) return;
        for (size_t i = 0; i < COUNT; i++) expected[i] = given(trial, call->pe, i);
        return;
    }
    size_t filled = 0, first = does(trial, "alltoall") ? mine * COUNT : 0;
    for (int rank = 0; rank < call->size; rank++)
        for (size_t i = first; i < first + count_of(trial, rank); i++)
            expected[filled++ * call->to_stride] = given(trial, rank, i * call->from_stride);
}

static void verify(struct trial *trial) {
    int mine = my_rank(trial);
    element expected[ELEMENTS];
    for (size_t i = 0; i < ELEMENTS; i++) expected[i] = sample(trial, me, DEST, i);
    if (mine >= 0)
        (is_arithmetic(trial) ? predict_arithmetic : predict_movement)(trial, mine, expected);
    for (size_t i = 0; i < ELEMENTS; i++) {
        expect_element(trial, "dest", trial->dest, i, expected[i]);
        if (mine >= 0) expect_element(trial, "source", trial->source, i, given(trial, mine, i));
    }
    for (int i = 0; i < SHMEM_SYNC_SIZE; i++)
        expect_that(trial, trial->space->sync[i] == SHMEM_SYNC_VALUE, "pSync as it began");
}

static void act(struct trial *trial) {
    struct call *call = &trial->call;
    call->log_stride = on_active_set(trial) && trial->round;
    call->start = call->log_stride ? (npes - 1) % 2 : 0;
    call->size = call->log_stride ? (npes + 1) / 2 : npes;
    int mine = my_rank(trial);
    if (mine < 0) return;
    for (size_t i = 0; i < ELEMENTS; i++)
        store(trial->type, at(trial, trial->source, i), given(trial, mine, i));
    call->to = trial->dest;
    call->from = trial->source;
    call->count = count_of(trial, mine);
    call->pe = (int)(trial->seed % call->size);
    call->to_stride = does(trial, "alltoalls") ? 2 + trial->round : 1;
    call->from_stride = does(trial, "alltoalls") ? 3 - trial->round : 1;
    call->work = trial->space->work;
    call->sync = trial->space->sync;
    trial->routine->invoke(call);
    expect_that(trial, call->returned == 0, "a result of 0");
    verify(trial);
}

const struct model collective_model = {act, verify};
