#include "contexts/parcels.h"

#include "contexts/records.h"
#include "core/errors.h"
#include "core/job.h"
#include "core/wait.h"
#include "direct/access.h"
#include "mpi-backend/messages.h"

#include <stdlib.h>

enum { FLIGHTS = 32 };

/* Whoever moves a flight to HELD owns it until they move it on. */
enum flight_state { IDLE, HELD, FLYING };

static struct flight {
    _Atomic enum flight_state state;
    struct oriel_context *_Atomic context; /* NULL unless a quiet must wait for it */
    atomic_int pe;
    _Atomic uint64_t number;
    struct oriel_request send, reply;
    struct oriel_parcel *parcel;
    char *answer;
} flights[FLIGHTS];

static _Atomic uint64_t launched;

static bool hold(struct flight *flight, enum flight_state from) {
    return flight->state == from && atomic_compare_exchange_strong(&flight->state, &from, HELD);
}

static bool answered(void *state) {
    struct flight *flight = state;
    return oriel_mpi_test(&flight->reply, NULL) && oriel_mpi_test(&flight->send, NULL);
}

static void try_to_land(struct flight *flight) {
    if (!hold(flight, FLYING)) return;
    bool done = answered(flight);
    if (done) {
        flight->context->parcels--;
        flight->context = NULL;
    }
    flight->state = done ? IDLE : FLYING;
}

static bool claim(void *result) {
    for (struct flight *flight = flights; flight < flights + FLIGHTS; flight++) {
        try_to_land(flight);
        if (!hold(flight, IDLE)) continue;
        if (!flight->parcel) flight->parcel = oriel_allocate(1, sizeof *flight->parcel);
        *(struct flight **)result = flight;
        return true;
    }
    return false;
}

static void dispatch(struct flight *flight, int pe, size_t bytes, void *answer,
                     size_t answer_bytes) {
    int tag = ORIEL_FIRST_REPLY_TAG + (int)(flight - flights);
    flight->parcel->reply_tag = tag;
    flight->parcel->bytes = (uint32_t)bytes;
    flight->reply = oriel_mpi_receive(answer, answer_bytes, pe, tag);
    flight->send = oriel_mpi_send(flight->parcel, offsetof(struct oriel_parcel, records) + bytes,
                                  pe, ORIEL_TAG_PARCEL);
}

/* Leaves a dispatched flight for the context's quiet to wait for. */
static void launch(struct flight *flight, struct oriel_context *context, int pe) {
    flight->pe = pe;
    flight->number = ++launched;
    context->parcels++;
    flight->context = context;
    flight->state = FLYING;
}

bool oriel_parcel_try_send(struct oriel_context *context, int pe, const void *records,
                           size_t bytes) {
    struct flight *flight;
    if (!claim((void *)&flight)) return false;
    memcpy(flight->parcel->records, records, bytes);
    dispatch(flight, pe, bytes, NULL, 0);
    launch(flight, context, pe);
    return true;
}

void oriel_parcel_fetch(const struct oriel_atomic *a) {
    struct flight *flight;
    oriel_wait_for_mpi(&a->call, claim, (void *)&flight);
    struct oriel_record *record = (void *)flight->parcel->records;
    uint64_t *words = (void *)(record + 1);
    *record = (struct oriel_record){.kind = ORIEL_RECORD_FETCH,
                                    .segment = (uint8_t)a->target.place.segment,
                                    .op = (uint8_t)a->op,
                                    .size = (uint8_t)oriel_type_size(a->type),
                                    .data_bytes = 2 * sizeof *words,
                                    .offset = a->target.place.offset};
    oriel_store_bits(&words[0], a->operand, record->size);
    oriel_store_bits(&words[1], a->compare, record->size);
    dispatch(flight, a->target.pe, oriel_record_bytes(record->data_bytes), a->fetch, record->size);
    launch(flight, a->target.context, a->target.pe);
}

static void transfer_blocks(const struct oriel_transfer *t, size_t first, size_t blocks) {
    struct flight *flight;
    oriel_wait_for_mpi(&t->call, claim, (void *)&flight);
    bool put = t->direction == ORIEL_PUT;
    size_t packed = blocks * t->block_bytes;
    char *local = (char *)t->local + first * t->local_stride;
    struct oriel_record *record = (void *)flight->parcel->records;
    struct oriel_shape *shape = (void *)(record + 1);
    *record = (struct oriel_record){
        .kind = put ? ORIEL_RECORD_STRIDED_PUT : ORIEL_RECORD_STRIDED_GET,
        .segment = (uint8_t)t->target.place.segment,
        .data_bytes = (uint32_t)(sizeof *shape + (put ? packed : 0)),
        .offset = t->target.place.offset + first * t->remote_stride,
    };
    *shape = (struct oriel_shape){t->block_bytes, blocks, t->remote_stride};
    size_t bytes = oriel_record_bytes(record->data_bytes);
    if (put) {
        oriel_direct_copy_strided((char *)(shape + 1), t->block_bytes, local, t->local_stride,
                                  t->block_bytes, blocks);
        dispatch(flight, t->target.pe, bytes, NULL, 0);
        launch(flight, t->target.context, t->target.pe);
        return;
    }
    if (!flight->answer) flight->answer = oriel_allocate(1, ORIEL_PARCEL_BYTES);
    dispatch(flight, t->target.pe, bytes, flight->answer, packed);
    oriel_wait_for_mpi(&t->call, answered, flight);
    oriel_direct_copy_strided(local, t->local_stride, flight->answer, t->block_bytes,
                              t->block_bytes, blocks);
    flight->state = IDLE;
}

void oriel_parcel_transfer(const struct oriel_transfer *t) {
    size_t room = ORIEL_PARCEL_BYTES - oriel_record_bytes(sizeof(struct oriel_shape));
    size_t most = room / t->block_bytes;
    for (size_t first = 0; first < t->blocks; first += most)
        transfer_blocks(t, first, t->blocks - first < most ? t->blocks - first : most);
}

struct awaited {
    const struct oriel_context *context;
    int pe;
    uint64_t last_number; /* later parcels, from other threads, are not this quiet's */
};

static bool is_awaited(const struct flight *flight, const struct awaited *awaited) {
    return flight->context == awaited->context && flight->number <= awaited->last_number &&
           (awaited->pe == ORIEL_ANY_PE || awaited->pe == flight->pe);
}

static bool all_landed(void *awaited) {
    for (struct flight *flight = flights; flight < flights + FLIGHTS; flight++) {
        if (!is_awaited(flight, awaited)) continue;
        try_to_land(flight);
        if (is_awaited(flight, awaited)) return false;
    }
    return true;
}

void oriel_parcels_quiet(const struct oriel_call *call, struct oriel_context *context, int pe) {
    if (context->parcels > 0)
        oriel_wait_for_mpi(call, all_landed, &(struct awaited){context, pe, launched});
}

void oriel_parcels_announce_exit(void) {
    static const struct {
        int32_t reply_tag;
        uint32_t bytes;
        struct oriel_record record;
    } notice = {ORIEL_TAG_UNUSED, sizeof(struct oriel_record), {.kind = ORIEL_RECORD_EXIT}};
    for (int pe = 0; pe < oriel_job.npes; pe++)
        if (pe != oriel_job.pe) oriel_mpi_send(&notice, sizeof notice, pe, ORIEL_TAG_PARCEL);
}

void oriel_parcels_stop(void) {
    for (struct flight *flight = flights; flight < flights + FLIGHTS; flight++) {
        free(flight->parcel);
        free(flight->answer);
        *flight = (struct flight){.state = IDLE};
    }
}
