#include "base/job.h"

#include "base/errors.h"
#include "base/pe_set.h"
#include "runtime/lifecycle.h"

struct oriel_job oriel_job;

int oriel_host_rank_of(int pe) {
    struct oriel_pe_set host = {0, 1, oriel_job.host_pes, oriel_job.host_pes,
                                oriel_job.host_members};
    return oriel_pe_set_rank(&host, pe);
}

void oriel_fail_not_running(struct oriel_site site) {
    if (oriel_job.phase == ORIEL_EXITING) oriel_finish_global_exit();
    oriel_fail(site, oriel_job.phase == ORIEL_UNSTARTED
                         ? "called before shmem_init; call shmem_init first"
                         : "called after shmem_finalize; move the call before it, or call "
                           "shmem_init again");
}
