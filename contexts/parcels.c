#include "contexts/parcels.h"

#include "base/errors.h"
#include "base/job.h"
#include "base/wait.h"
#include "contexts/records.h"
#include "direct/access.h"
#include "mpi-backend/messages.h"

#include <stdlib.h>

enum { FLIGHTS = 32 };

/* Whoever moves a flight to HELD owns it until they move it on. Nobody waits while holding one: a
 * suspended task would keep it from a handler that runs on the task's worker. */
enum flight_state { IDLE, HELD, FLYING };

/* Where the blocks of a strided get go. */
struct unpacking {
    char *dest;
    size_t stride, block_bytes, blocks;
};

static struct flight {
    _Atomic enum flight_state state;
    struct oriel_context *_Atomic context; /* NULL unless a quiet must wait for it */
    atomic_int pe;
    _Atomic uint64_t number;
    struct oriel_request send, reply;
    struct oriel_parcel *parcel;
    char *answer;
    struct unpacking unpacking;
} flights[FLIGHTS];

static _Atomic uint64_t launched;

static bool hold(struct flight *flight, enum flight_state from) {
    return flight->state == from && atomic_compare_exchange_strong(&flight->state, &from, HELD);
}

static void try_to_land(struct flight *flight) {
    if (!hold(flight, FLYING)) return;
    bool done = oriel_mpi_test(&flight->reply, NULL) && oriel_mpi_test(&flight->send, NULL);
    if (done) {
        struct unpacking *u = &flight->unpacking;
        if (u->blocks)
            oriel_direct_copy_strided(u->dest, u->stride, flight->answer, u->block_bytes,
                                      u->block_bytes, u->blocks);
        u->blocks = 0;
        flight->context->parcels--;
        flight->context = NULL;
    }
    flight->state = done ? IDLE : FLYING;
}

/* NULL if all are in use. */
static struct flight *claim(void) {
    for (struct flight *flight = flights; flight < flights + FLIGHTS; flight++) {
        try_to_land(flight);
        if (!hold(flight, IDLE)) continue;
        if (!flight->parcel) flight->parcel = oriel_allocate(1, sizeof *flight->parcel);
        return flight;
    }
    return NULL;
}

/* Sends the parcel, and leaves it for the context's quiet to wait for. */
static void launch(struct flight *flight, struct oriel_context *context, int pe, size_t bytes,
                   void *answer, size_t answer_bytes) {
    int tag = ORIEL_FIRST_REPLY_TAG + (int)(flight - flights);
    flight->parcel->reply_tag = tag;
    flight->parcel->bytes = (uint32_t)bytes;
    flight->reply = oriel_mpi_receive(answer, answer_bytes, pe, tag);
    flight->send = oriel_mpi_send(flight->parcel, offsetof(struct oriel_parcel, records) + bytes,
                                  pe, ORIEL_TAG_PARCEL);
    flight->pe = pe;
    flight->number = ++launched;
    context->parcels++;
    flight->context = context;
    flight->state = FLYING;
}

bool oriel_parcel_try_send(struct oriel_context *context, int pe, const void *records,
                           size_t bytes) {
    struct flight *flight = claim();
    if (!flight) return false;
    memcpy(flight->parcel->records, records, bytes);
    launch(flight, context, pe, bytes, NULL, 0);
    return true;
}

static bool try_fetch(void *atomic) {
    const struct oriel_atomic *a = atomic;
    struct flight *flight = claim();
    if (!flight) return false;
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
    launch(flight, a->target.context, a->target.pe, oriel_record_bytes(record->data_bytes),
           a->fetch, record->size);
    return true;
}

void oriel_parcel_fetch(const struct oriel_atomic *a) {
    oriel_wait_for_mpi(&a->call, try_fetch, (void *)a);
}

/* As many of a transfer's blocks as one parcel holds. */
struct piece {
    const struct oriel_transfer *transfer;
    size_t first, blocks;
};

static bool try_transfer(void *state) {
    const struct piece *piece = state;
    const struct oriel_transfer *t = piece->transfer;
    struct flight *flight = claim();
    if (!flight) return false;
    bool put = t->direction == ORIEL_PUT;
    size_t packed = piece->blocks * t->block_bytes;
    char *local = (char *)t->local + piece->first * t->local_stride;
    struct oriel_record *record = (void *)flight->parcel->records;
    struct oriel_shape *shape = (void *)(record + 1);
    *record = (struct oriel_record){
        .kind = put ? ORIEL_RECORD_STRIDED_PUT : ORIEL_RECORD_STRIDED_GET,
        .segment = (uint8_t)t->target.place.segment,
        .data_bytes = (uint32_t)(sizeof *shape + (put ? packed : 0)),
        .offset = t->target.place.offset + piece->first * t->remote_stride,
    };
    *shape = (struct oriel_shape){t->block_bytes, piece->blocks, t->remote_stride};
    if (put) {
        oriel_direct_copy_strided((char *)(shape + 1), t->block_bytes, local, t->local_stride,
                                  t->block_bytes, piece->blocks);
    } else {
        if (!flight->answer) flight->answer = oriel_allocate(1, ORIEL_PARCEL_BYTES);
        flight->unpacking =
            (struct unpacking){local, t->local_stride, t->block_bytes, piece->blocks};
    }
    launch(flight, t->target.context, t->target.pe, oriel_record_bytes(record->data_bytes),
           flight->answer, put ? 0 : packed);
    return true;
}

void oriel_parcel_transfer(const struct oriel_transfer *t) {
    size_t room = ORIEL_PARCEL_BYTES - oriel_record_bytes(sizeof(struct oriel_shape));
    size_t most = room / t->block_bytes;
    for (size_t first = 0; first < t->blocks; first += most) {
        struct piece piece = {t, first, t->blocks - first < most ? t->blocks - first : most};
        oriel_wait_for_mpi(&t->call, try_transfer, &piece);
    }
    if (t->direction == ORIEL_GET) oriel_parcels_quiet(&t->call, t->target.context, t->target.pe);
}

int oriel_parcels_in_flight(struct oriel_context *context) {
    for (struct flight *flight = flights; flight < flights + FLIGHTS; flight++)
        if (flight->context == context) try_to_land(flight);
    return context->parcels;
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
