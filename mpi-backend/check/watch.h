/* Tells the race detector of the program's own MPI calls. Their entries in the program's tables of
 * imports are rewritten, so an unchecked run pays nothing and a checked one needs no rebuild. */
#ifndef ORIEL_MPI_BACKEND_CHECK_WATCH_H
#define ORIEL_MPI_BACKEND_CHECK_WATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct oriel_mpi_watcher {
    /* After a collective each member publishes words, and joins the maxima of those of the members
     * that it had to wait for. */
    size_t words;
    void (*publish)(uint64_t *words);
    void (*join)(const uint64_t *words);
    void (*will_send)(int pe);
    void (*received)(int pe); /* -1 if the sender is not known */
};

/* False if the program calls an MPI routine that may synchronize and that is not watched. */
bool oriel_mpi_can_watch(void);

/* All PEs must start together, and stop together with NULL. */
void oriel_mpi_watch(const struct oriel_mpi_watcher *watcher);

#endif
