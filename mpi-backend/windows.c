#include "mpi-backend/windows.h"

#include "base/job.h"
#include "mpi-backend/heap_memory.h"
#include "mpi-backend/internal.h"
#include "mpi-backend/workarounds/first_window.h"
#include "platform/platform.h"

#include <stdio.h>
#include <unistd.h>

struct oriel_window oriel_windows[ORIEL_GLOBALS_WINDOW + 1];
const uint32_t *oriel_heap_pads;

static struct oriel_range heap_memory;
static char error_text[MPI_MAX_ERROR_STRING];

const char *oriel_mpi_window_error(void) { return error_text; }

static bool note_creation(int window, int code) {
    int length;
    oriel_windows[window].made = code == MPI_SUCCESS;
    if (oriel_windows[window].made)
        MPI_Win_set_errhandler(oriel_windows[window].handle, MPI_ERRORS_RETURN);
    else
        MPI_Error_string(code, error_text, &length);
    return oriel_windows[window].made;
}

static MPI_Aint whole_pages(size_t bytes) {
    return (MPI_Aint)oriel_round_up(bytes, (size_t)sysconf(_SC_PAGESIZE));
}

bool oriel_mpi_allocate_heap(size_t bytes, enum oriel_heap_sharing sharing, char **base) {
    oriel_mpi_enter_blocking();
    int code = oriel_heap_memory_allocate((size_t)whole_pages(bytes), sharing, base,
                                          &oriel_windows[ORIEL_HEAP_WINDOW].handle);
    oriel_mpi_leave_blocking();
    heap_memory = (struct oriel_range){*base, bytes};
    return note_creation(ORIEL_HEAP_WINDOW, code);
}

char *oriel_mpi_heap_address(int pe) {
    return oriel_heap_memory_of(oriel_windows[ORIEL_HEAP_WINDOW].handle, pe);
}

static bool open_window(int window) {
    int *model, found;
    MPI_Win_get_attr(oriel_windows[window].handle, MPI_WIN_MODEL, (void *)&model, &found);
    if (!found || *model != MPI_WIN_UNIFIED) {
        snprintf(error_text, sizeof error_text, "its windows lack the unified memory model");
        return false;
    }
    oriel_mpi_check(MPI_Win_lock_all(MPI_MODE_NOCHECK, oriel_windows[window].handle),
                    "MPI_Win_lock_all");
    oriel_windows[window].open = true;
    return true;
}

bool oriel_mpi_open_heap(const uint32_t *pads) {
    oriel_heap_pads = pads;
    return open_window(ORIEL_HEAP_WINDOW);
}

static bool expose(int window, void *base, size_t bytes) {
    oriel_mpi_enter_blocking();
    int code = MPI_Win_create(base, whole_pages(bytes), 1, oriel_workarounds_before_window(),
                              oriel_comm, &oriel_windows[window].handle);
    oriel_mpi_leave_blocking();
    return note_creation(window, code) && open_window(window);
}

/* Over all of the window's memory: MPICH 4.0 misplaces puts into a window over part of another. */
bool oriel_mpi_duplicate_heap(int window) {
    return expose(window, heap_memory.base, heap_memory.size);
}

bool oriel_mpi_expose_globals(void *base, size_t bytes) {
    return expose(ORIEL_GLOBALS_WINDOW, base, bytes);
}

void oriel_mpi_free_windows(void) {
    oriel_mpi_enter_blocking();
    /* The heap window goes last: the duplicates lie over its memory. */
    for (int window = ORIEL_GLOBALS_WINDOW; window >= 0; window--) {
        if (oriel_windows[window].open) MPI_Win_unlock_all(oriel_windows[window].handle);
        if (oriel_windows[window].made) MPI_Win_free(&oriel_windows[window].handle);
        oriel_windows[window].open = oriel_windows[window].made = false;
    }
    oriel_workarounds_after_windows();
    oriel_heap_memory_free();
    oriel_mpi_leave_blocking();
}
