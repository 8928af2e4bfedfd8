/* A bundle is what one record of the channel carries: a header, and then messages or replies for
 * one PE. It starts on a multiple of 16 bytes, and so does each payload. */
#ifndef ORIEL_MESSAGES_BUNDLE_H
#define ORIEL_MESSAGES_BUNDLE_H

#include "direct/access.h"
#include "messages/messages.h"

#include <string.h>

struct oriel_bundle {
    uint32_t count;
    uint32_t handled; /* in a bundle of replies: how many of the messages have run */
};

struct oriel_bundle_entry {
    int32_t id;
    uint32_t bytes;
    char payload[];
};

static inline size_t oriel_entry_bytes(size_t payload_bytes) {
    return (sizeof(struct oriel_bundle_entry) + payload_bytes + 15) / 16 * 16;
}

/* Writes the message, whose payload may already be in place. Returns the bytes that it takes. */
static inline size_t oriel_entry_write(char *to, struct oriel_message message) {
    struct oriel_bundle_entry *entry = (void *)to;
    size_t bytes = oriel_entry_bytes(message.bytes), filled = sizeof *entry + message.bytes;
    entry->id = message.id;
    entry->bytes = (uint32_t)message.bytes;
    if (message.bytes && message.payload != entry->payload)
        oriel_direct_copy(entry->payload, message.payload, message.bytes);
    if (filled < bytes) memset(to + filled, 0, bytes - filled); /* the padding is sent too */
    return bytes;
}

/* Reads the message at `*next`, and moves that past it. */
static inline struct oriel_message oriel_entry_read(const char **next) {
    const struct oriel_bundle_entry *entry = (const void *)*next;
    *next += oriel_entry_bytes(entry->bytes);
    return (struct oriel_message){entry->id, entry->payload, entry->bytes};
}

#endif
