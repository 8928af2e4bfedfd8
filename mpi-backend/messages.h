/* Point-to-point messages on Oriel's own communicator. No call here blocks. */
#ifndef ORIEL_MPI_BACKEND_MESSAGES_H
#define ORIEL_MPI_BACKEND_MESSAGES_H

#include <stdbool.h>
#include <stddef.h>

/* A channel has one tag for its messages, and the following ones for acknowledgements. */
enum {
    ORIEL_TAG_UNUSED,
    ORIEL_TAG_NO_WINDOW,
    ORIEL_BULK_TAGS = 512,
    ORIEL_TAG_BULK = ORIEL_BULK_TAGS,
    ORIEL_CHANNEL_TAGS = 2048,
    ORIEL_TAG_OPERATIONS = ORIEL_CHANNEL_TAGS,
    ORIEL_TAG_ACTIVE_MESSAGES = 2 * ORIEL_CHANNEL_TAGS,
    ORIEL_TAG_STATUS = 3 * ORIEL_CHANNEL_TAGS,
    ORIEL_TAG_TOOLS = 4 * ORIEL_CHANNEL_TAGS, /* for four channels */
    ORIEL_FIRST_TEAM_TAG = 8 * ORIEL_CHANNEL_TAGS,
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

/* A send that completes only once `pe` has posted its receive. */
struct oriel_request oriel_mpi_send_synchronous(const void *data, size_t bytes, int pe, int tag);

/* Whether the request is complete; it then stays so. `arrival` may be NULL. */
bool oriel_mpi_test(struct oriel_request *request, struct oriel_arrival *arrival);

/* Whether all of the requests are complete, at the cost of one poll. */
enum { ORIEL_MOST_TESTED = 16 };
bool oriel_mpi_test_all(struct oriel_request *requests, int count);

enum { ORIEL_MOST_POSTED = 64 };

/* Receives one tag's messages from any PE, for one thread at a time. Starts zeroed. */
struct oriel_mpi_listener {
    int count;           /* the receives that are posted; only this field is public */
    int first;           /* the oldest one's place in the ring */
    unsigned idle_polls; /* since the last large message */
    struct oriel_mpi_posted {
        char *message;
        struct oriel_request request;
    } ring[ORIEL_MOST_POSTED];
};

/* Returns the next message, or NULL. The caller frees it with oriel_buffer_give. If `most_bytes` is
 * not 0, a receive of that size stays posted, which gets a message a poll or two sooner than
 * probing for it. */
char *oriel_mpi_listen(struct oriel_mpi_listener *listener, int tag, size_t most_bytes,
                       struct oriel_arrival *arrival);

/* Call it once no more messages can come. */
void oriel_mpi_stop_listening(struct oriel_mpi_listener *listener);

/* Lets MPI serve other PEs. */
void oriel_mpi_poll(void);

/* Whether a thread is inside MPI, and so may hold a lock that a poll would spin on. */
bool oriel_mpi_in_use(void);

/* Whether a message waits that no receive has been posted for. */
bool oriel_mpi_has_message(int tag);

int oriel_mpi_max_tag(void);

#endif
