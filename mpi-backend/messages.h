/* Point-to-point messages on Oriel's own communicator. No call here blocks. */
#ifndef ORIEL_MPI_BACKEND_MESSAGES_H
#define ORIEL_MPI_BACKEND_MESSAGES_H

#include <stdbool.h>
#include <stddef.h>

enum {
    ORIEL_TAG_PARCEL,
    ORIEL_TAG_UNUSED,
    ORIEL_TAG_ACTIVE_MESSAGE,
    ORIEL_TAG_ACTIVE_MESSAGE_REPLY,
    ORIEL_TAG_PROFILE,
    ORIEL_FIRST_REPLY_TAG = 16, /* one for each parcel in flight */
    ORIEL_FIRST_TEAM_TAG = 128,
};

enum { ORIEL_ANY_PE = -1, ORIEL_MAX_MESSAGE = 1 << 30 };

/* Room for an MPI_Request. */
struct oriel_request {
    void *opaque;
};

struct oriel_arrival {
    int pe;
    size_t bytes; /* SIZE_MAX if the message was too long */
};

struct oriel_request oriel_mpi_send(const void *data, size_t bytes, int pe, int tag);
struct oriel_request oriel_mpi_receive(void *data, size_t bytes, int pe, int tag);

/* Whether the request is complete; it then stays so. `arrival` may be NULL. */
bool oriel_mpi_test(struct oriel_request *request, struct oriel_arrival *arrival);

/* Receives one tag's messages from any PE, for one thread at a time. Starts zeroed. */
struct oriel_mpi_listener {
    bool receiving;
    struct oriel_request request;
};

/* Whether a message is now complete in `data`, which must stay the same until one is. */
bool oriel_mpi_listen(struct oriel_mpi_listener *listener, void *data, size_t bytes, int tag,
                      struct oriel_arrival *arrival);

/* Lets MPI serve other PEs. */
void oriel_mpi_poll(void);

/* Whether a thread is inside MPI, and so may hold a lock that a poll would spin on. */
bool oriel_mpi_in_use(void);

int oriel_mpi_max_tag(void);

#endif
