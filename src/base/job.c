#include "base/job.h"

#include "base/pe_set.h"

struct oriel_job oriel_job;

int oriel_host_rank_of(int pe) {
    struct oriel_pe_set host = {0, 1, oriel_job.host_pes, oriel_job.host_pes,
                                oriel_job.host_members};
    return oriel_pe_set_rank(&host, pe);
}
