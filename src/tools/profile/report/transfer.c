#include "tools/profile/report/transfer.h"

#include "tools/profile/profile.h"

#include <stdlib.h>
#include <string.h>

static struct oriel_port port;
static bool is_open;

/* What has come waits here until it is asked for. */
static struct piece {
    struct piece *next;
    int pe;
    size_t bytes;
    char data[];
} * received;

struct transfer {
    enum oriel_direction direction;
    char *data;
    size_t left;
    int pe;
    uint64_t deadline_ns;
};

static size_t keep_piece(int pe, const void *data, size_t bytes, void *no_reply) {
    (void)no_reply;
    struct piece *piece = oriel_allocate(1, sizeof *piece + bytes), **end = &received;
    piece->pe = pe;
    piece->bytes = bytes;
    memcpy(piece->data, data, bytes);
    while (*end) end = &(*end)->next;
    *end = piece;
    return 0;
}

/* This and take_piece return the bytes that they moved. */
static size_t send_piece(const struct transfer *t) {
    size_t bytes = t->left < port.most_bytes ? t->left : port.most_bytes;
    return port.send(port.number, t->pe, t->data, bytes) ? bytes : 0;
}

static size_t take_piece(const struct transfer *t) {
    struct piece **link = &received;
    while (*link && (*link)->pe != t->pe) link = &(*link)->next;
    struct piece *piece = *link;
    if (!piece) return 0;
    size_t bytes = piece->bytes;
    memcpy(t->data, piece->data, bytes);
    *link = piece->next;
    free(piece);
    return bytes;
}

static bool transfer_is_over(void *state) {
    struct transfer *t = state;
    port.poll(port.number);
    for (size_t moved = 1; t->left > 0 && moved > 0; t->data += moved, t->left -= moved)
        moved = t->direction == ORIEL_PUT ? send_piece(t) : take_piece(t);
    return t->left == 0 || oriel_now_ns() > t->deadline_ns;
}

bool transfer(enum oriel_direction direction, void *data, size_t bytes, int pe,
              uint64_t deadline_ns) {
    if (!is_open)
        port = oriel_runtime.open_port(&(struct oriel_port_options){
            .number = ORIEL_PORT_PROFILE, .credits = 8, .receive = keep_piece});
    is_open = true;
    struct transfer state = {direction, data, bytes, pe, deadline_ns};
    oriel_runtime.wait(&(struct oriel_call){ORIEL_CALL_INIT, .site = PROFILE_SITE},
                       transfer_is_over, &state);
    return state.left == 0;
}

void transfers_stop(const struct oriel_call *call) {
    if (!is_open) return;
    port.flush(port.number, call);
    port.close(port.number, call);
    is_open = false;
}
