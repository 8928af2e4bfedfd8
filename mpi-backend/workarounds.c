#include "mpi-backend/workarounds.h"

#include "base/job.h"
#include "base/settings.h"
#include "mpi-backend/finalize_barrier.h"
#include "mpi-backend/internal.h"
#include "mpi-backend/runtime.h"
#include "platform/platform.h"

#include <dlfcn.h>
#include <limits.h>
#include <shmem.h>
#include <stdlib.h>
#include <unistd.h>

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
static const bool is_open_mpi_4 = true;
#else
static const bool is_open_mpi_4 = false;
#endif

#ifdef MPICH_NUMVERSION
static const bool is_mpich = true;
#else
static const bool is_mpich = false;
#endif

#ifdef OPEN_MPI
static const bool is_open_mpi = true;
#else
static const bool is_open_mpi = false;
#endif

#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 50000000
static const bool is_mpich_4 = true;
#else
static const bool is_mpich_4 = false;
#endif

static struct {
    const char *name, *versions, *reason;
    bool on;
} table[ORIEL_WORKAROUNDS] = {
    [ORIEL_WORKAROUND_WHOLE_PAGES] = {"whole-pages", "MPICH 4.0",
                                      "puts land in the wrong place unless a window's size is a "
                                      "multiple of the page size",
                                      true},
    [ORIEL_WORKAROUND_ODD_LAST_SIZE] =
        {"odd-last-size", "MPICH 4.0",
         "a window of whole pages starts a search for equal addresses that takes seconds, so the "
         "last PE of each host asks for 64 bytes more",
         false},
    [ORIEL_WORKAROUND_OWN_ALIGNMENT] = {"own-alignment", "Open MPI 4.1, MPICH 5.0",
                                        "window memory is not page-aligned, so each PE aligns its "
                                        "heap and tells the others its offset",
                                        true},
    [ORIEL_WORKAROUND_ONE_ATOMIC_WINDOW] = {"one-atomic-window", "MPICH 5.0",
                                            "atomics through two windows lose updates, so all use "
                                            "a segment's first window",
                                            true},
    [ORIEL_WORKAROUND_FULL_FLUSH] = {"full-flush", "MPICH 4.0",
                                     "a local flush skips unfinished puts and gets if a later put "
                                     "finished at once, so every flush is a full one",
                                     false},
    [ORIEL_WORKAROUND_FLUSH_EACH] = {"flush-each", "MPICH 4.0; Open MPI 4.1 with osc/ucx",
                                     "MPI_Win_flush_all skips puts that wait for room in a "
                                     "host-mate's queue, so each host-mate is flushed first",
                                     false},
    [ORIEL_WORKAROUND_OWN_REDUCTIONS] = {"own-reductions", "MPICH 4.0, Open MPI 4.1",
                                         "MPI_MAX compares unsigned values as signed, so Oriel "
                                         "does its own arithmetic",
                                         true},
    [ORIEL_WORKAROUND_PROBE_FIRST] =
        {"probe-first", "MPICH 5.0",
         "a receive from MPI_ANY_SOURCE can stall when host-mates and other hosts both send, so "
         "Oriel probes and then names the sender",
         true},
    [ORIEL_WORKAROUND_BITWISE_BY_SWAP] =
        {"bitwise-by-swap", "Open MPI 5.0",
         "osc/rdma gives wrong results for and, or and xor, so each is a loop of compare-and-swap",
         false},
    [ORIEL_WORKAROUND_LONE_PE] =
        {"lone-pe", "Open MPI 4.1, 5.0; MPICH 5.0",
         "in a job of one process MPI_Win_create fails, or polling makes no progress, so it has "
         "only the heap window and flushes each operation",
         false},
    [ORIEL_WORKAROUND_OSC_COMPONENT] = {"osc-component", "Open MPI 4.1",
                                        "compare-and-swap crashes on one host, and Debian's "
                                        "settings leave no window between hosts, so Oriel sets "
                                        "OMPI_MCA_osc",
                                        false},
    [ORIEL_WORKAROUND_PT2PT] = {"pt2pt", "Open MPI 4.1 with osc/pt2pt",
                                "it refuses MPI_THREAD_MULTIPLE and holds operations back until a "
                                "flush, so Oriel asks for less and flushes each one",
                                false},
    [ORIEL_WORKAROUND_FLUSH_TARGETS] =
        {"flush-targets", "MPICH 4.0, 5.0 and Open MPI 4.1, over UCX",
         "MPI_Win_flush_all waits for other windows' operations, so between hosts a context with "
         "at most 4 targets first flushes them singly when other contexts have work elsewhere",
         false},
    [ORIEL_WORKAROUND_NO_FLUSH_ALL] =
        {"no-flush-all", "Open MPI 4.1",
         "MPI_Win_flush_all waits for other windows even then, so those single flushes replace it",
         false},
    [ORIEL_WORKAROUND_EARLY_FLUSH] =
        {"early-flush", "Open MPI 4.1 with osc/ucx",
         "MPI_Win_flush_all can return before puts have arrived while several threads communicate, "
         "so under SHMEM_THREAD_MULTIPLE a quiet first flushes each target",
         false},
    [ORIEL_WORKAROUND_LOCKED_FLUSH] =
        {"locked-flush", "MPICH 4.0, 5.0, over UCX",
         "a flush holds MPI's lock while it waits, so between hosts under SHMEM_THREAD_MULTIPLE "
         "gets and quiets wait for an MPI_Rget instead",
         false},
    [ORIEL_WORKAROUND_BLOCKING_ATOMICS] =
        {"blocking-atomics", "Open MPI 4.1, 5.0",
         "MPI_Fetch_and_op waits for its target, so between hosts a non-blocking fetching atomic "
         "goes as a message, and the target makes the call",
         false},
    [ORIEL_WORKAROUND_BLOCKING_RGET] =
        {"blocking-rget", "Open MPI 4.1",
         "MPI_Rget can wait for its target, and never completes if another thread polls at the "
         "wrong moment, so a task waits for a message's round trip instead",
         false},
    [ORIEL_WORKAROUND_FINALIZE_BARRIER] =
        {"finalize-barrier", "MPICH 4.0",
         "MPI_Finalize can hang between hosts, so each PE first sends to every other, and all then "
         "meet through the launcher's name service",
         false},
    [ORIEL_WORKAROUND_QUIET_END] =
        {"quiet-end", "Open MPI 4.1 with osc/ucx",
         "between hosts MPI_Finalize prints errors about peers that have already left, so Oriel "
         "lowers UCX's log level just before it",
         false},
    [ORIEL_WORKAROUND_PMI_ABORT] = {"pmi-abort", "MPICH 4.0, 5.0",
                                    "MPI_Abort fails an assertion in a signal handler that has "
                                    "interrupted MPI, so Oriel tells the launcher itself",
                                    false},
    [ORIEL_WORKAROUND_HEARTBEAT] =
        {"heartbeat", "MPICH 4.0, 5.0",
         "the launcher leaves other hosts running after a PE calls _exit, "
         "so each host sends the next an empty message every second",
         false},
    [ORIEL_WORKAROUND_EARLY_UNLINK] = {"early-unlink", "MPICH 5.0; Open MPI 5.0 with no launcher",
                                       "a job that ends without MPI_Finalize leaves a file in "
                                       "/dev/shm, so Oriel removes its name",
                                       false},
    [ORIEL_WORKAROUND_INDEXED_ATOMICS] =
        {"indexed-atomics", "MPICH",
         "an atomic on one's own window costs a message, so the target of a batch applies its "
         "atomics with one MPI_Accumulate",
         false},
    [ORIEL_WORKAROUND_HOST_MATE_STORE] =
        {"host-mate-store", "MPICH 5.0; Open MPI 4.1, 5.0",
         "a host-mate writes into the heap with memcpy, which stores a word twice, so a put of one "
         "word is an MPI_Accumulate, and a wait ends with an atomic fetch from its own PE",
         false},
    [ORIEL_WORKAROUND_UNLOCKED_STORE] =
        {"unlocked-store", "Open MPI 5.0",
         "a thread that is blocked in MPI applies puts with memcpy under no lock, so with threads "
         "and ORIEL_DIRECT=off or simulated hosts every put of one word is an MPI_Accumulate",
         false},
    /* On until start-up has counted the cores. */
    [ORIEL_WORKAROUND_FORCED_YIELD] = {"forced-yield", "MPICH; Open MPI with osc/ucx",
                                       "blocking calls spin for a whole time slice when PEs "
                                       "outnumber cores, so a timer signal (SIGURG) makes them "
                                       "yield",
                                       true},
};

bool oriel_workaround_on(enum oriel_workaround workaround) { return table[workaround].on; }

struct osc_choice {
    char text[256]; /* empty if nothing is chosen */
};

static struct osc_choice osc_in_file(const char *directory, const char *name) {
    struct osc_choice choice = {""};
    char path[PATH_MAX], line[512];
    snprintf(path, sizeof path, "%s/%s", directory ? directory : "", name);
    FILE *file = fopen(path, "r");
    if (!file) return choice;
    while (fgets(line, sizeof line, file)) (void)sscanf(line, " osc = %255s", choice.text);
    fclose(file);
    return choice;
}

static struct osc_choice users_osc(void) {
    struct osc_choice choice = osc_in_file(getenv("HOME"), ".openmpi/mca-params.conf");
    const char *variable = getenv("OMPI_MCA_osc");
    if (variable) snprintf(choice.text, sizeof choice.text, "%s", variable);
    return choice;
}

static bool osc_allows(const struct osc_choice *choice, const char *component) {
    bool listed = strstr(choice->text, component);
    return !choice->text[0] || (choice->text[0] == '^' ? !listed : listed);
}

/* Returns the choice that will be in force. */
static struct osc_choice choose_osc(void) {
    struct osc_choice user = users_osc();
    if (user.text[0] || getenv("OMPI_MCA_osc")) return user;
    struct osc_choice site = osc_in_file(ORIEL_OMPI_SYSCONFDIR, "openmpi-mca-params.conf");
    bool debians = strcmp(site.text, "^ucx,pt2pt") == 0;
    if (!debians && (site.text[0] || !oriel_mpi_launch().one_host)) return site;
    struct osc_choice ours = {ORIEL_OMPI_OSC_DEFAULT};
    setenv("OMPI_MCA_osc", ours.text, 0);
    table[ORIEL_WORKAROUND_OSC_COMPONENT].on = true;
    return ours;
}

int oriel_workarounds_before_init(int thread_level, bool needs_rma) {
    if (!is_open_mpi_4 || !needs_rma || oriel_mpi_launch().alone) return thread_level;
    struct osc_choice osc = choose_osc();
    if (!osc.text[0] || !osc_allows(&osc, "pt2pt") || osc_allows(&osc, "ucx")) return thread_level;
    table[ORIEL_WORKAROUND_PT2PT].on = true;
    return thread_level < SHMEM_THREAD_MULTIPLE ? thread_level : SHMEM_THREAD_SERIALIZED;
}

void oriel_workarounds_after_init(void) {
    bool mpich_5 = is_mpich && !is_mpich_4, open_mpi_5 = is_open_mpi && !is_open_mpi_4;
    table[ORIEL_WORKAROUND_EARLY_UNLINK].on = mpich_5 || (open_mpi_5 && oriel_mpi_launch().alone);
    if (mpich_5) oriel_platform_unlink_mapped("/dev/shm/mpich_shm_");
}

void oriel_workarounds_for_job(int npes, int fewest_on_a_host, bool crowded) {
    bool several_hosts = fewest_on_a_host < npes;
    table[ORIEL_WORKAROUND_ODD_LAST_SIZE].on = is_mpich_4 && oriel_job.real_host.size > 1;
    table[ORIEL_WORKAROUND_FULL_FLUSH].on = is_mpich_4;
    table[ORIEL_WORKAROUND_FLUSH_EACH].on = is_mpich_4 || is_open_mpi_4;
    table[ORIEL_WORKAROUND_INDEXED_ATOMICS].on = is_mpich;
    table[ORIEL_WORKAROUND_BITWISE_BY_SWAP].on = is_open_mpi && !is_open_mpi_4;
    table[ORIEL_WORKAROUND_LONE_PE].on = npes == 1;
    table[ORIEL_WORKAROUND_FLUSH_TARGETS].on = several_hosts && (is_open_mpi_4 || is_mpich);
    table[ORIEL_WORKAROUND_EARLY_FLUSH].on = is_open_mpi_4;
    table[ORIEL_WORKAROUND_NO_FLUSH_ALL].on = several_hosts && is_open_mpi_4;
    table[ORIEL_WORKAROUND_LOCKED_FLUSH].on = several_hosts && is_mpich;
    table[ORIEL_WORKAROUND_BLOCKING_RGET].on = is_open_mpi_4;
    table[ORIEL_WORKAROUND_BLOCKING_ATOMICS].on = several_hosts && is_open_mpi;
    table[ORIEL_WORKAROUND_FINALIZE_BARRIER].on = is_mpich_4 && several_hosts;
    table[ORIEL_WORKAROUND_QUIET_END].on =
        is_open_mpi_4 && several_hosts && !getenv("UCX_LOG_LEVEL");
    table[ORIEL_WORKAROUND_PMI_ABORT].on = is_mpich;
    table[ORIEL_WORKAROUND_HEARTBEAT].on = is_mpich && several_hosts;
    table[ORIEL_WORKAROUND_HOST_MATE_STORE].on = !is_mpich_4 && oriel_job.real_host.size > 1;
    table[ORIEL_WORKAROUND_UNLOCKED_STORE].on =
        is_open_mpi && !is_open_mpi_4 && npes > 1 && oriel_job.threaded &&
        (oriel_settings.direct.value == ORIEL_OFF || oriel_job.simulated_hosts);
    table[ORIEL_WORKAROUND_FORCED_YIELD].on = crowded;
}

static void silence_ucx(void) {
    void *ucx = dlopen("libucs.so.0", RTLD_LAZY | RTLD_NOLOAD);
    if (!ucx) return;
    int (*set_option)(const char *name, const char *value);
    *(void **)&set_option = dlsym(ucx, "ucs_global_opts_set_value");
    if (set_option) set_option("LOG_LEVEL", "fatal");
    dlclose(ucx);
}

void oriel_workarounds_before_finalize(void) {
    if (table[ORIEL_WORKAROUND_FINALIZE_BARRIER].on) oriel_mpi_finalize_barrier();
    if (table[ORIEL_WORKAROUND_QUIET_END].on) silence_ucx();
}

/* Not at start-up: Open MPI's MPI_Finalize complains if the name is gone. */
void oriel_workarounds_before_abort(void) {
    if (is_open_mpi && table[ORIEL_WORKAROUND_EARLY_UNLINK].on)
        oriel_platform_unlink_mapped("/dev/shm/sm_segment.");
}

void oriel_workarounds_abort_inside_mpi(int status) {
    enum { LAUNCHER_SECONDS = 5 };
    if (!table[ORIEL_WORKAROUND_PMI_ABORT].on) return;
    const char *socket = getenv("PMI_FD");
    if (socket && dprintf((int)strtol(socket, NULL, 10), "cmd=abort exitcode=%d\n", status) > 0)
        for (unsigned left = LAUNCHER_SECONDS; left > 0;) left = sleep(left);
    _exit(status);
}

const char *oriel_workarounds_window_cure(void) {
    if (!is_open_mpi_4) return "check that this MPI has one-sided communication on this network";
    return "start the job with OMPI_MCA_osc=sm,ucx (or, without UCX, OMPI_MCA_osc=sm,pt2pt)";
}

void oriel_workarounds_print(FILE *to) {
    for (int i = 0; i < ORIEL_WORKAROUNDS; i++) {
        if (!table[i].on) continue;
        fprintf(to, "workaround %s (%s): %s", table[i].name, table[i].versions, table[i].reason);
        if (i == ORIEL_WORKAROUND_OSC_COMPONENT) fputs("=" ORIEL_OMPI_OSC_DEFAULT, to);
        fputc('\n', to);
    }
}

void oriel_mpi_enter_blocking(void) {
    oriel_mpi_blocked++;
    if (table[ORIEL_WORKAROUND_FORCED_YIELD].on) oriel_platform_force_yields(true);
}

void oriel_mpi_leave_blocking(void) {
    if (table[ORIEL_WORKAROUND_FORCED_YIELD].on) oriel_platform_force_yields(false);
    oriel_mpi_blocked--;
}
