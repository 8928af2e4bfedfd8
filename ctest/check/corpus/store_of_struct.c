// A structure is assigned while another PE gets one of its members.
// says: copy of `particle.velocity[1]`
// flags: --check
#include "corpus.h"

static struct particle { double position[3], velocity[3]; } particle;

static void run(void) {
    struct particle moved = {{me, me, me}, {1, 2, 3}};
    particle = moved; // <-
    if (fixed) shmem_sync_all();
    shmem_double_g(&particle.velocity[1], 1 - me); // <-
}
