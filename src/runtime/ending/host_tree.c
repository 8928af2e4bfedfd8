#include "runtime/ending/host_tree.h"

#include "base/errors.h"
#include "base/limits.h"
#include "collectives/select.h"
#include "core/team.h"

#include <stdlib.h>

static int hosts, own_host, children;
static int *members; /* all PEs, host by host */
static int *starts;  /* by host: where its PEs begin in `members`; one more entry ends the last */

/* Turns each PE's lowest host-mate into the number of its host. */
static void number_hosts(int *host_of) {
    hosts = 0;
    for (int pe = 0; pe < oriel_job.npes; pe++)
        host_of[pe] = host_of[pe] == pe ? hosts++ : host_of[host_of[pe]];
}

void oriel_host_tree_start(const struct oriel_call *call, bool shares_status) {
    int lowest_mate = shares_status ? oriel_job.host_members[0] : oriel_job.pe;
    int *host_of = oriel_allocate((size_t)oriel_job.npes, sizeof *host_of);
    oriel_group_gather(call, oriel_world_group(), host_of, &lowest_mate, sizeof lowest_mate);
    number_hosts(host_of);
    own_host = host_of[oriel_job.pe];
    children = (int)oriel_limit(ORIEL_MOST_CHILDREN, 2);

    members = oriel_allocate((size_t)oriel_job.npes, sizeof *members);
    starts = oriel_allocate((size_t)hosts + 1, sizeof *starts);
    for (int pe = 0; pe < oriel_job.npes; pe++) starts[host_of[pe]]++;
    for (int host = 1; host <= hosts; host++) starts[host] += starts[host - 1];
    for (int pe = oriel_job.npes - 1; pe >= 0; pe--) members[--starts[host_of[pe]]] = pe;
    free(host_of);
}

void oriel_host_tree_stop(void) {
    free(members);
    free(starts);
    members = starts = NULL;
}

int oriel_host_tree_size(void) { return hosts; }

int oriel_host_tree_own_host(void) { return own_host; }

int oriel_host_tree_neighbours(int host, int from, int neighbours[ORIEL_MOST_CHILDREN + 1]) {
    int count = 0, parent = (host - 1) / children;
    if (host > 0 && parent != from) neighbours[count++] = parent;
    for (int child = host * children + 1; child <= (host + 1) * children && child < hosts; child++)
        if (child != from) neighbours[count++] = child;
    return count;
}

int oriel_host_tree_pes(int host) { return starts[host + 1] - starts[host]; }

int oriel_host_tree_contact(int host, int choice) {
    return members[starts[host] + (oriel_job.host_rank + choice) % oriel_host_tree_pes(host)];
}
