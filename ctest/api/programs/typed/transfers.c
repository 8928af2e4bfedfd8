/* Puts and gets of every shape, to the PE on the right. All start at element 1, so that both ends
 * of the destination have a guard. */
#include "typed.h"

#include <string.h>

static bool is(const struct trial *trial, const char *operation) {
    return strcmp(trial->routine->operation, operation) == 0;
}

static bool is_get(const struct trial *trial) { return is(trial, "g") || does(trial, "get"); }

static void check_dest(struct trial *trial) {
    const struct call *call = &trial->call;
    element expected[ELEMENTS];
    for (size_t i = 0; i < ELEMENTS; i++) expected[i] = sample(trial, me, DEST, i);
    for (size_t block = 0; block < call->blocks; block++)
        for (size_t i = 1; i <= call->count; i++)
            expected[block * call->to_stride + i] =
                sample(trial, is_get(trial) ? right : left, SOURCE, block * call->from_stride + i);
    for (size_t i = 0; i < ELEMENTS; i++)
        expect_element(trial, "dest", trial->dest, i, expected[i]);
}

static void act(struct trial *trial) {
    struct call *call = &trial->call;
    bool single = is(trial, "p") || is(trial, "g"), strided = trial->routine->operation[0] == 'i';
    call->to = call->fetched = at(trial, trial->dest, 1);
    call->from = call->value = at(trial, trial->source, 1);
    call->count = single || is(trial, "iput") || is(trial, "iget") ? 1 : 3;
    call->blocks = strided ? 4 : 1;
    call->to_stride = trial->round ? 5 : (ptrdiff_t)call->count;
    call->from_stride = trial->round ? (ptrdiff_t)call->count : 7;
    call->signal_word = &trial->space->signal;
    call->signal = trial->seed / 2;
    call->signal_op = trial->round ? SHMEM_SIGNAL_ADD : SHMEM_SIGNAL_SET;
    trial->routine->invoke(call);

    /* A blocking call is done with the local buffer when it returns. */
    if (does(trial, "nbi")) return;
    if (is_get(trial))
        check_dest(trial);
    else
        memset(trial->source, 0, ELEMENTS * trial->type.size);
}

static void verify(struct trial *trial) {
    check_dest(trial);
    uint64_t signal = trial->seed / 4;
    if (does(trial, "signal")) signal = trial->call.signal + (trial->round ? signal : 0);
    expect_that(trial, trial->space->signal == signal, "the model's signal");
}

const struct model transfer_model = {act, verify};
