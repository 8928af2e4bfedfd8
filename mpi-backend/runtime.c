#include "mpi-backend/runtime.h"

#include "base/clock.h"
#include "base/errors.h"
#include "mpi-backend/internal.h"
#include "mpi-backend/workarounds/workarounds.h"
#include "platform/process_exit.h"
#include "platform/redirect.h"

#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>

#define LAUNCHER_PATIENCE_NS UINT64_C(10000000000)

MPI_Comm oriel_comm = MPI_COMM_NULL;

static const int mpi_levels[] = {
    [SHMEM_THREAD_SINGLE] = MPI_THREAD_SINGLE,
    [SHMEM_THREAD_FUNNELED] = MPI_THREAD_FUNNELED,
    [SHMEM_THREAD_SERIALIZED] = MPI_THREAD_SERIALIZED,
    [SHMEM_THREAD_MULTIPLE] = MPI_THREAD_MULTIPLE,
};

static bool starting, owned, abandoned;
static atomic_bool failed, expects_deaths;
static int provided_level = -1; /* as MPI_Init_thread gave it, if Oriel made that call */

void oriel_mpi_expect_deaths(void) { expects_deaths = true; }

bool oriel_mpi_expects_deaths(void) { return expects_deaths; }

void oriel_mpi_fail(int code, const char *routine) {
    if (expects_deaths) oriel_sleep_fully_ns(LAUNCHER_PATIENCE_NS);
    char text[MPI_MAX_ERROR_STRING];
    int length;
    failed = true;
    MPI_Error_string(code, text, &length);
    oriel_fail((struct oriel_site){.routine = routine}, "%s", text);
}

bool oriel_mpi_failed(void) { return failed; }

static bool mpi_started(void) {
    int flag;
    MPI_Initialized(&flag);
    return flag;
}

bool oriel_mpi_ended(void) {
    int flag;
    PMPI_Finalized(&flag);
    return flag || abandoned;
}

void oriel_mpi_abandon(void) { abandoned = true; }

bool oriel_mpi_running(void) { return mpi_started() && !oriel_mpi_ended(); }

bool oriel_mpi_on_main_thread(void) {
    int flag;
    MPI_Is_thread_main(&flag);
    return flag;
}

bool oriel_mpi_starting(void) { return starting; }

static int level_in_force(void) {
    int level = provided_level;
    if (level < 0) MPI_Query_thread(&level);
    return level;
}

int oriel_mpi_start(int thread_level, int least_level, bool needs_rma) {
    if (!mpi_started()) {
        thread_level = oriel_workarounds_before_init(thread_level, needs_rma);
        if (thread_level < least_level) thread_level = least_level;
        starting = true;
        int code = MPI_Init_thread(NULL, NULL, mpi_levels[thread_level], &provided_level);
        starting = false;
        oriel_mpi_check(code, "MPI_Init_thread");
        owned = true;
    }
    int size;
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    oriel_mpi_note_world_size(size);
    int level = SHMEM_THREAD_MULTIPLE, mpi_level = level_in_force();
    while (mpi_levels[level] > mpi_level) level--;
    return level;
}

int oriel_mpi_user_init(int *argc, char ***argv, int required, int *provided, int oriel_level,
                        bool needs_rma) {
    if (starting) return PMPI_Init_thread(argc, argv, required, provided);
    if (!mpi_started()) {
        int wanted = mpi_levels[oriel_workarounds_before_init(oriel_level, needs_rma)];
        int code = PMPI_Init_thread(argc, argv, required > wanted ? required : wanted, provided);
        owned = code == MPI_SUCCESS;
        if (owned) oriel_workarounds_after_init();
        return code;
    }
    *provided = level_in_force();
    return MPI_SUCCESS;
}

static oriel_mpi_init_fn *start_for_user;

/* The program's MPI_Finalize is MPI's own, so MPI stays the program's to end. */
static int redirected_init_thread(int *argc, char ***argv, int required, int *provided) {
    bool was_owned = owned;
    int code = start_for_user(argc, argv, required, provided);
    owned = was_owned;
    return code;
}

static int redirected_init(int *argc, char ***argv) {
    int provided;
    return redirected_init_thread(argc, argv, MPI_THREAD_SINGLE, &provided);
}

void oriel_mpi_redirect_init(oriel_mpi_init_fn *start) {
    volatile uintptr_t init = (uintptr_t)MPI_Init, init_thread = (uintptr_t)MPI_Init_thread;
    bool wrapped = init != (uintptr_t)PMPI_Init || init_thread != (uintptr_t)PMPI_Init_thread;
    if (wrapped || mpi_started()) return;
    start_for_user = start;
    oriel_platform_stay_loaded();
    oriel_redirect_programs_calls((const struct oriel_redirection[]){
        {"MPI_Init", (uintptr_t)redirected_init},
        {"MPI_Init_thread", (uintptr_t)redirected_init_thread},
        {NULL, 0},
    });
}

void oriel_mpi_take_ownership(void) { owned = true; }

bool oriel_mpi_owned(void) { return owned && oriel_mpi_running(); }

static int *host_members(MPI_Comm host, int count) {
    int *ranks = oriel_allocate((size_t)count, sizeof *ranks);
    int *members = oriel_allocate((size_t)count, sizeof *members);
    for (int i = 0; i < count; i++) ranks[i] = i;
    MPI_Group host_group, world_group;
    MPI_Comm_group(host, &host_group);
    MPI_Comm_group(oriel_comm, &world_group);
    MPI_Group_translate_ranks(host_group, count, ranks, world_group, members);
    MPI_Group_free(&host_group);
    MPI_Group_free(&world_group);
    free(ranks);
    return members;
}

struct oriel_placing oriel_mpi_connect(void) {
    struct oriel_placing placing;
    MPI_Comm host;
    oriel_workarounds_before_connect();
    oriel_mpi_enter_blocking();
    oriel_mpi_check(MPI_Comm_dup(MPI_COMM_WORLD, &oriel_comm), "MPI_Comm_dup");
    MPI_Comm_set_errhandler(oriel_comm, MPI_ERRORS_RETURN);
    MPI_Comm_rank(oriel_comm, &placing.pe);
    MPI_Comm_size(oriel_comm, &placing.npes);
    oriel_mpi_check(MPI_Comm_split_type(oriel_comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host),
                    "MPI_Comm_split_type");
    MPI_Comm_rank(host, &placing.host_rank);
    MPI_Comm_size(host, &placing.host_pes);
    placing.host_members = host_members(host, placing.host_pes);
    MPI_Comm_free(&host);
    oriel_mpi_leave_blocking();
    oriel_workarounds_after_connect();
    return placing;
}

void oriel_mpi_version(char *text, size_t size) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    version[strcspn(version, ",\n")] = '\0';
    for (char *tab; (tab = strchr(version, '\t'));) *tab = ' ';
    snprintf(text, size, "%.*s", (int)size - 1, version);
}
