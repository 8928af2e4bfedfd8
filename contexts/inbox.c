#include "contexts/inbox.h"

#include "base/errors.h"
#include "base/segments.h"
#include "base/wait.h"
#include "contexts/atomic_run.h"
#include "contexts/records.h"
#include "direct/access.h"
#include "mpi-backend/messages.h"
#include "runtime/lifecycle.h"

#include <stdlib.h>

static struct inbox {
    struct oriel_mpi_listener listener;
    struct oriel_request reply;
    bool replying;
    struct oriel_parcel parcel;
    char answer[ORIEL_PARCEL_BYTES];
} * _Atomic inbox; /* NULL while a thread is at work on it */

void oriel_inbox_start(void) { inbox = oriel_allocate(1, sizeof(struct inbox)); }

static bool replied(void *state) {
    struct inbox *box = state;
    if (box->replying && oriel_mpi_test(&box->reply, NULL)) box->replying = false;
    return !box->replying;
}

void oriel_inbox_stop(const struct oriel_call *call) {
    struct inbox *box = atomic_exchange(&inbox, NULL);
    if (!box) return;
    oriel_wait_for_mpi(call, replied, box);
    free(box);
}

static void apply(struct inbox *box, int sender) {
    size_t answer_bytes = 0;
    struct oriel_atomic_run run;
    oriel_atomic_run_start(&run);
    for (size_t at = 0; at < box->parcel.bytes;) {
        struct oriel_record *record = (void *)(box->parcel.records + at);
        const struct oriel_shape *shape = (void *)(record + 1);
        char *mine = oriel_local_address((struct oriel_place){record->segment, record->offset});
        at += oriel_record_bytes(record->data_bytes);
        switch (record->kind) {
        case ORIEL_RECORD_PUT: oriel_direct_copy(mine, record + 1, record->data_bytes); break;
        case ORIEL_RECORD_ATOMIC: oriel_atomic_run_add(&run, record); break;
        case ORIEL_RECORD_FETCH:
            oriel_atomic_apply_fetching(record, box->answer);
            answer_bytes = record->size;
            break;
        case ORIEL_RECORD_STRIDED_PUT:
            oriel_direct_copy_strided(mine, shape->stride, (const char *)(shape + 1),
                                      shape->block_bytes, shape->block_bytes, shape->blocks);
            break;
        case ORIEL_RECORD_STRIDED_GET:
            oriel_direct_copy_strided(box->answer, shape->block_bytes, mine, shape->stride,
                                      shape->block_bytes, shape->blocks);
            answer_bytes = shape->blocks * shape->block_bytes;
            break;
        default: oriel_hear_global_exit(); return;
        }
    }
    oriel_atomic_run_apply(&run);
    oriel_direct_quiet();
    box->reply = oriel_mpi_send(box->answer, answer_bytes, sender, box->parcel.reply_tag);
    box->replying = true;
}

bool oriel_inbox_poll(void) {
    struct inbox *box = atomic_exchange(&inbox, NULL);
    if (!box) {
        oriel_mpi_poll();
        return false;
    }
    struct oriel_arrival arrival;
    bool arrived = replied(box) && oriel_mpi_listen(&box->listener, &box->parcel,
                                                    sizeof box->parcel, ORIEL_TAG_PARCEL, &arrival);
    if (arrived) apply(box, arrival.pe);
    inbox = box;
    return arrived;
}
