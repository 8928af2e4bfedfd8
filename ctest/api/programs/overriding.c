/* A program's own shmem_* win over the library's, which never calls those names itself. */
#include "expect.h"

#include <pshmem.h>

static int barriers, quiets, puts_made, controls;

void shmem_barrier_all(void) {
    barriers++;
    pshmem_barrier_all();
}

void shmem_quiet(void) {
    quiets++;
    pshmem_quiet();
}

void shmem_long_put(long *dest, const long *source, size_t nelems, int pe) {
    puts_made++;
    pshmem_long_put(dest, source, nelems, pe);
}

void shmem_pcontrol(int level, ...) { controls += level; }

int main(void) {
    static long lock;
    shmem_init();
    long *words = shmem_calloc(2, sizeof *words), value = 7;
    int right = (shmem_my_pe() + 1) % shmem_n_pes();
    shmem_set_lock(&lock);
    shmem_long_put(&words[0], &value, 1, right);
    shmem_put(&words[1], &value, 1, right);
    shmem_clear_lock(&lock);
    shmem_pcontrol(2);
    shmem_barrier_all();
    EXPECT(words[0] == 7 && words[1] == 7);
    shmem_free(words);
    shmem_finalize();
    EXPECT(barriers == 1 && quiets == 0 && puts_made == 2 && controls == 2);
    return 0;
}
