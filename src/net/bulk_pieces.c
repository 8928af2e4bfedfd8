#include "net/bulk_pieces.h"

#include "base/clock.h"
#include "base/limits.h"

enum { FEWEST_SENDS = 4, QUICK_NS = 100000000 / FEWEST_SENDS };

/* Other messages to the PE, such as the notice of a global exit, queue up behind the sends. So
 * there are many only while the network takes them quickly. */
static bool has_room(const struct oriel_pieces *p) {
    unsigned under_way = p->started - p->finished;
    return under_way < oriel_limit(ORIEL_MOST_PIECES, 2) &&
           (!p->sends || under_way < FEWEST_SENDS + p->quick_pieces);
}

bool oriel_pieces_start(struct oriel_pieces *p) {
    size_t most = oriel_limit(1 << 20, 32 << 10);
    unsigned before = p->started;
    while (p->bytes > 0 && has_room(p)) {
        size_t bytes = p->bytes < most ? p->bytes : most;
        p->requests[p->started++ % ORIEL_MOST_PIECES] =
            p->sends ? oriel_mpi_send(p->address, bytes, p->pe, p->tag)
                     : oriel_mpi_receive(p->address, bytes, p->pe, p->tag);
        p->address += bytes;
        p->bytes -= bytes;
        if (p->sends) break; /* a send can take long, so serve other PEs before the next */
    }
    return p->started != before;
}

bool oriel_pieces_test(struct oriel_pieces *p) {
    unsigned before = p->finished;
    while (p->finished != p->started &&
           oriel_mpi_test(&p->requests[p->finished % ORIEL_MOST_PIECES], NULL))
        p->finished++;
    if (p->finished == before) return false;
    if (p->sends && p->bytes > 0) {
        uint64_t now = oriel_now_ns();
        p->quick_pieces = now - p->finished_ns < QUICK_NS ? p->quick_pieces + 1 : 0;
        p->finished_ns = now;
    }
    return true;
}
