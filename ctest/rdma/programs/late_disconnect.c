/* PE 0 closes its connections inside MPI_Finalize only after the other PEs have closed theirs and
 * left. Link it with -rdynamic, so that MPI calls this function in place of UCX's. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <shmem.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static bool is_late;

void *ucp_disconnect_nb(void *endpoint) {
    void *(*real)(void *);
    *(void **)&real = dlsym(RTLD_NEXT, "ucp_disconnect_nb");
    if (is_late) {
        for (unsigned left = 2; left > 0;) left = sleep(left);
        puts("late");
        fflush(stdout);
    }
    is_late = false;
    return real(endpoint);
}

int main(void) {
    shmem_init();
    is_late = shmem_my_pe() == 0;
    shmem_finalize();
}
