#include "mpi-backend/workarounds/workarounds.h"

#include "base/hash.h"
#include "base/job.h"
#include "base/settings.h"
#include "mpi-backend/backend.h"
#include "mpi-backend/runtime.h"
#include "mpi-backend/workarounds/finalize_barrier.h"
#include "mpi-backend/workarounds/osc.h"
#include "mpi-backend/workarounds/pmi.h"
#include "mpi-backend/workarounds/table.h"
#include "mpi-backend/workarounds/thread_exits.h"
#include "platform/memory_limits.h"
#include "platform/platform.h"

#include <dlfcn.h>
#include <mpi.h>
#include <shmem.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

/* What is known before MPI starts, and what start-up finds. PEs count as crowded until then. */
static unsigned osc_traits, component_trait, job_traits = ORIEL_WHEN_CROWDED;

static struct oriel_mpi_library running_library(void) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    return oriel_mpi_identify(version);
}

static struct oriel_forced_workarounds forced_by_user(void) {
    struct oriel_forced_workarounds forced;
    oriel_workarounds_parse(oriel_settings.workarounds.text, &forced);
    return forced;
}

const char *oriel_mpi_check_settings(void) {
    struct oriel_forced_workarounds forced;
    return oriel_workarounds_parse(oriel_settings.workarounds.text, &forced);
}

uint64_t oriel_mpi_forced_workarounds(void) {
    struct oriel_forced_workarounds forced = forced_by_user();
    return oriel_random(&forced.on) ^ forced.off;
}

static bool uses_libfabric(struct oriel_mpi_library library) {
    const char *chosen = getenv("MPIR_CVAR_CH4_NETMOD");
    return chosen && *chosen ? strcasecmp(chosen, "ofi") == 0 : library.prefers_libfabric;
}

static void select_workarounds(void) {
    struct oriel_mpi_library library = running_library();
    unsigned traits = osc_traits | component_trait | job_traits;
    struct oriel_launch launch = oriel_mpi_launch();
    if (launch.alone || !launch.known) traits |= ORIEL_WHEN_NO_LAUNCHER;
    if (!getenv("UCX_LOG_LEVEL")) traits |= ORIEL_WHEN_DEFAULT_UCX_LOG;
    if (uses_libfabric(library)) traits |= ORIEL_WHEN_LIBFABRIC;
    oriel_workarounds_select(library.series, traits, forced_by_user());
}

/* UCX reads its general options from the environment only when it is loaded. */
static bool set_option_of_loaded_ucx(const char *name, const char *value) {
    void *ucx = dlopen("libucs.so.0", RTLD_LAZY | RTLD_NOLOAD);
    if (!ucx) return false;
    int (*set_option)(const char *name, const char *value);
    *(void **)&set_option = dlsym(ucx, "ucs_global_opts_set_value");
    if (set_option) set_option(name, value);
    dlclose(ucx);
    return true;
}

/* UCX would warn of the variable on a network where it does not use that transport. */
static void default_for_ucx_transport(const char *variable, const char *value) {
    setenv(variable, value, 0);
    if (!set_option_of_loaded_ucx("WARN_UNUSED_ENV_VARS", "n"))
        setenv("UCX_WARN_UNUSED_ENV_VARS", "n", 0);
}

int oriel_workarounds_before_init(int thread_level, bool needs_rma) {
    oriel_thread_exits_prepare();
    struct oriel_launch launch = oriel_mpi_launch();
    bool uses_osc = needs_rma && !launch.alone;
    if (uses_osc && oriel_osc_is_default(launch.one_host)) osc_traits |= ORIEL_WHEN_DEFAULT_OSC;
    if (oriel_osc_ucx_is_unusable()) osc_traits |= ORIEL_WHEN_UCX_UNUSABLE;
    if (!launch.alone)
        osc_traits |= oriel_platform_has_rdma_adapter() ? ORIEL_WHEN_RDMA : ORIEL_WHEN_NO_RDMA;
    select_workarounds();
    if (oriel_workaround_on(ORIEL_WORKAROUND_NO_OFI_RMA))
        setenv("MPIR_CVAR_CH4_OFI_ENABLE_RMA", "0", 0);
    if (oriel_workaround_on(ORIEL_WORKAROUND_NO_OFI_RXD)) setenv("FI_PROVIDER", "^ofi_rxd", 0);
    if (oriel_workaround_on(ORIEL_WORKAROUND_SIGNALED_SENDS))
        default_for_ucx_transport("UCX_RC_VERBS_TX_CQ_MODERATION", "0");
    if (oriel_workaround_on(ORIEL_WORKAROUND_FINITE_RETRIES))
        default_for_ucx_transport("UCX_RC_RETRY_COUNT", "6");
    if (oriel_workaround_on(ORIEL_WORKAROUND_OSC_COMPONENT)) oriel_osc_choose();
    if (oriel_workaround_on(ORIEL_WORKAROUND_UNUSABLE_UCX)) oriel_osc_leave_out_ucx();
    if (uses_osc && oriel_osc_is_pt2pt()) osc_traits |= ORIEL_WHEN_OSC_PT2PT;
    select_workarounds();
    bool too_high =
        thread_level == SHMEM_THREAD_MULTIPLE && oriel_workaround_on(ORIEL_WORKAROUND_PT2PT);
    return too_high ? SHMEM_THREAD_SERIALIZED : thread_level;
}

void oriel_workarounds_after_connect(void) {
    if (oriel_workaround_on(ORIEL_WORKAROUND_EARLY_UNLINK))
        oriel_platform_unlink_mapped("/dev/shm/mpich_shm_");
}

void oriel_mpi_adapt_to_job(bool one_container) {
    bool mpi_within_host = oriel_settings.direct.value == ORIEL_OFF || oriel_job.simulated_hosts;
    job_traits = 0;
    if (oriel_job.npes == 1) job_traits |= ORIEL_WHEN_ONE_PE;
    if (oriel_job.real_host.size > 1) job_traits |= ORIEL_WHEN_HOST_MATES;
    if (oriel_job.real_host.size < oriel_job.npes) job_traits |= ORIEL_WHEN_SEVERAL_HOSTS;
    if (job_traits & ORIEL_WHEN_SEVERAL_HOSTS || !one_container) job_traits |= ORIEL_WHEN_NETWORKED;
    if (oriel_job.crowded) job_traits |= ORIEL_WHEN_CROWDED;
    if (oriel_job.npes > 1 && oriel_job.threaded && mpi_within_host)
        job_traits |= ORIEL_WHEN_THREADS_ON_MPI_PATH;
    select_workarounds();
}

bool oriel_workarounds_depend_on_component(void) {
    return running_library().series & (ORIEL_OPEN_MPI_4 | ORIEL_OPEN_MPI_5);
}

void oriel_workarounds_adapt_to_component(unsigned trait) {
    component_trait = trait;
    select_workarounds();
}

static int in_finalize(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)value, (void)state;
    if (oriel_workaround_on(ORIEL_WORKAROUND_FINALIZE_BARRIER)) oriel_mpi_finalize_barrier();
    if (oriel_workaround_on(ORIEL_WORKAROUND_SILENCE_UCX))
        set_option_of_loaded_ucx("LOG_LEVEL", "fatal");
    return MPI_SUCCESS;
}

/* MPI_Finalize deletes MPI_COMM_SELF's oldest attribute last. So this one's callback comes after
 * whatever the program's callbacks, or a tool's MPI_Finalize, communicate. */
void oriel_workarounds_after_init(void) {
    static int key = MPI_KEYVAL_INVALID;
    if (key != MPI_KEYVAL_INVALID) return;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, in_finalize, &key, NULL);
    PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

/* The program may have started MPI by a way that Oriel does not see. */
void oriel_workarounds_before_connect(void) {
    oriel_thread_exits_prepare();
    select_workarounds();
    oriel_workarounds_after_init();
}

void oriel_workarounds_before_leaving(void) {
    if (oriel_workaround_on(ORIEL_WORKAROUND_PMI_FINALIZE)) oriel_pmi_finalize();
}

void oriel_workarounds_before_abort(int status, bool inside_mpi) {
    /* Not at start-up: Open MPI's MPI_Finalize complains if the name is gone. */
    if (oriel_workaround_on(ORIEL_WORKAROUND_ABORT_UNLINK))
        oriel_platform_unlink_mapped("/dev/shm/sm_segment.");
    if (!inside_mpi || !oriel_workaround_on(ORIEL_WORKAROUND_PMI_ABORT)) return;
    oriel_pmi_abort(status);
    _exit(status);
}

const char *oriel_mpi_window_advice(void) {
    if (!(running_library().series & ORIEL_OPEN_MPI_4))
        return "check that this MPI has one-sided communication on this network";
    return "start the job with OMPI_MCA_osc=sm,ucx (or, without UCX, OMPI_MCA_osc=sm,pt2pt)";
}

void oriel_mpi_print_workarounds(FILE *to) {
    struct oriel_mpi_library library = running_library();
    struct oriel_forced_workarounds forced = forced_by_user();
    if (library.name)
        fprintf(to, "workarounds: for %s %d.%d", library.name, library.major, library.minor);
    else
        fputs("workarounds: for an unknown MPI", to);
    fputs(library.series & ORIEL_OTHER_MPI ? ", which gets the cautious ones\n" : "\n", to);
    for (enum oriel_workaround i = 0; i < ORIEL_WORKAROUNDS; i++) {
        const struct oriel_workaround_entry *entry = &oriel_workaround_table[i];
        if (forced.off >> i & 1) fprintf(to, "forced off: %s\n", entry->name);
        if (!oriel_workaround_on(i)) continue;
        fprintf(to, "workaround %s (%s): %s, so %s", entry->name,
                forced.on >> i & 1 ? "forced on" : entry->seen_in, entry->fault, entry->remedy);
        const char *osc = getenv("OMPI_MCA_osc");
        if (i == ORIEL_WORKAROUND_OSC_COMPONENT && osc) fprintf(to, "=%s", osc);
        fputc('\n', to);
    }
}
