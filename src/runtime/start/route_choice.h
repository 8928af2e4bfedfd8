/* Chooses whether the job aggregates, and who does its atomics. */
#ifndef ORIEL_RUNTIME_START_ROUTE_CHOICE_H
#define ORIEL_RUNTIME_START_ROUTE_CHOICE_H

#include "base/call.h"
#include "mpi-backend/windows.h"

/* The routes that suit the network and the settings. They need a progress thread on every PE. */
struct oriel_wanted_routes {
    bool aggregation, streams, cpu_atomics;
};

/* Collective. It may try the network, through the heap's window. */
struct oriel_wanted_routes oriel_find_wanted_routes(const struct oriel_call *call);

bool oriel_routes_use_windows(struct oriel_wanted_routes wanted);

enum oriel_heap_sharing oriel_wanted_heap_sharing(void);

/* Once it is known whether every PE has its progress thread. */
void oriel_take_routes(const struct oriel_call *call, struct oriel_wanted_routes wanted);

#endif
