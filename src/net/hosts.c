#include "net/hosts.h"

#include "base/errors.h"
#include "base/segments.h"

#include <stdlib.h>

struct oriel_hosts oriel_hosts;

static char *base_of(enum oriel_segment_id segment, int rank) {
    return oriel_mapped((struct oriel_place){segment, 0}, oriel_job.host_members[rank]);
}

static bool maps_all_host_mates(void) {
    for (int rank = 0; rank < oriel_job.host_pes; rank++)
        if (!base_of(ORIEL_HEAP, rank) || !base_of(ORIEL_GLOBALS, rank)) return false;
    return true;
}

void oriel_hosts_start(void) {
    oriel_hosts.bases[0][ORIEL_HEAP] = oriel_segments[ORIEL_HEAP].base;
    oriel_hosts.bases[0][ORIEL_GLOBALS] = oriel_segments[ORIEL_GLOBALS].base;
    oriel_hosts.lowest = oriel_job.pe;
    if (!maps_all_host_mates()) return;
    int first = oriel_job.host_rank / ORIEL_MOST_MATES * ORIEL_MOST_MATES;
    for (int i = 0; i < ORIEL_MOST_MATES && first + i < oriel_job.host_pes; i++) {
        oriel_hosts.bases[i + 1][ORIEL_HEAP] = base_of(ORIEL_HEAP, first + i);
        oriel_hosts.bases[i + 1][ORIEL_GLOBALS] = base_of(ORIEL_GLOBALS, first + i);
    }
    oriel_hosts.lowest = oriel_job.host_members[first];
}

void oriel_hosts_learn(const int *lowest_by_pe) {
    struct oriel_host_member *by_pe = oriel_allocate((size_t)oriel_job.npes, sizeof *by_pe);
    for (int pe = 0; pe < oriel_job.npes; pe++) {
        struct oriel_host_member *lowest = &by_pe[lowest_by_pe[pe]];
        if (lowest == &by_pe[pe]) {
            *lowest = (struct oriel_host_member){.host = -1, .next = pe, .mate = 1, .mates = 1};
            continue;
        }
        if (lowest->host < 0) lowest->host = oriel_hosts.count++;
        by_pe[pe] = (struct oriel_host_member){
            .host = lowest->host, .next = lowest->next, .mate = ++lowest->mates};
        lowest->next = pe;
    }
    for (int pe = 0; pe < oriel_job.npes; pe++) by_pe[pe].mates = by_pe[lowest_by_pe[pe]].mates;
    oriel_hosts.by_pe = by_pe;
}

void oriel_hosts_stop(void) {
    free(oriel_hosts.by_pe);
    oriel_hosts.by_pe = NULL;
    oriel_hosts.count = 0;
}
