#include "mpi-backend/workarounds/first_window.h"

#include "base/job.h"
#include "mpi-backend/internal.h"
#include "mpi-backend/workarounds/table.h"
#include "mpi-backend/workarounds/workarounds.h"

static bool asked;
static MPI_Win empty_window = MPI_WIN_NULL;
static MPI_Info hints = MPI_INFO_NULL;

/* A component names its windows after itself, as in "ucx window 3". */
static unsigned trait_of_component(MPI_Win window) {
    char name[MPI_MAX_OBJECT_NAME];
    int length;
    PMPI_Win_get_name(window, name, &length);
    name[strcspn(name, " ")] = '\0';
    if (strcmp(name, "ucx") == 0) return ORIEL_WHEN_OSC_UCX;
    if (strcmp(name, "pt2pt") == 0) return ORIEL_WHEN_OSC_PT2PT;
    return ORIEL_WHEN_OSC_RDMA; /* the others get its workarounds, which use standard calls */
}

static void free_empty_window(void) {
    if (empty_window != MPI_WIN_NULL) PMPI_Win_free(&empty_window);
}

/* osc/ucx gives the first window in use the UCX worker that all other PEs connect to. */
static void use_empty_window(void) {
    char byte;
    PMPI_Win_lock(MPI_LOCK_SHARED, oriel_job.pe, MPI_MODE_NOCHECK, empty_window);
    PMPI_Get(&byte, 1, MPI_BYTE, oriel_job.pe, 0, 1, MPI_BYTE, empty_window);
    PMPI_Win_unlock(oriel_job.pe, empty_window);
}

/* If MPI gives no window here, it gives none for the heap either, and that error is reported. */
static void find_component(void) {
    static uint64_t word;
    MPI_Win window;
    if (PMPI_Win_create(&word, sizeof word, 1, MPI_INFO_NULL, oriel_comm, &window) != MPI_SUCCESS)
        return;
    empty_window = window;
    oriel_workarounds_adapt_to_component(trait_of_component(empty_window));
    if (oriel_workaround_on(ORIEL_WORKAROUND_SPARE_WINDOW))
        use_empty_window();
    else
        free_empty_window();
}

static void add_hint(const char *key, const char *value) {
    if (hints == MPI_INFO_NULL) MPI_Info_create(&hints);
    MPI_Info_set(hints, key, value);
}

MPI_Info oriel_workarounds_before_window(void) {
    if (asked || oriel_job.npes == 1) return hints;
    asked = true;
    if (oriel_workarounds_depend_on_component()) find_component();
    if (oriel_workaround_on(ORIEL_WORKAROUND_UNLOCKED_ATOMICS))
        add_hint("acc_single_intrinsic", "true");
    if (oriel_workaround_on(ORIEL_WORKAROUND_ADAPTER_ATOMICS)) {
        add_hint("disable_shm_accumulate", "true");
        /* The adapter must know every operation on this list, which by default has all of MPI's. */
        add_hint("which_accumulate_ops", "sum,replace,no_op,cswap,band,bor,bxor");
    }
    return hints;
}

void oriel_workarounds_after_windows(void) {
    free_empty_window();
    if (hints != MPI_INFO_NULL) MPI_Info_free(&hints);
    asked = false;
}
