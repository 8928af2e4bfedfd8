/* Messages between a tool's instances on different PEs. Each port is a channel of its own
 * (net/channel.h), so it works in a job that otherwise leaves MPI idle, and never waits behind the
 * program's traffic. Any thread may use it. */
#ifndef ORIEL_RUNTIME_TOOLS_PORT_H
#define ORIEL_RUNTIME_TOOLS_PORT_H

#include "base/call.h"

enum { ORIEL_PORTS = 4 };

struct oriel_port_options {
    int number;  /* below ORIEL_PORTS, and the same on every PE */
    int credits; /* the messages that may be under way to one PE; 0 for as many as can be */
    /* Runs inside `poll`. If the sender has used `ask`, it writes the reply and returns its size.
     */
    size_t (*receive)(int pe, const void *data, size_t bytes, void *reply);
    /* If not NULL, every wait and the progress thread call it until the library stops. */
    bool (*poller)(void);
};

struct oriel_port {
    int number;        /* the first argument of each function */
    size_t most_bytes; /* of a message or a reply */
    /* Never waits. Returns false, and sends nothing, while there is no credit. */
    bool (*send)(int number, int pe, const void *data, size_t bytes);
    /* Waits for the reply, which has at most `reply_bytes`. */
    void (*ask)(int number, int pe, const void *data, size_t bytes, void *reply,
                size_t reply_bytes);
    /* Takes in what has come, and says whether there was anything. */
    bool (*poll)(int number);
    /* Waits until all that this PE has sent was received. */
    void (*flush)(int number, const struct oriel_call *call);
    /* Once all PEs have flushed, and no thread polls any more. */
    void (*close)(int number, const struct oriel_call *call);
};

struct oriel_port oriel_port_open(const struct oriel_port_options *options);

#endif
