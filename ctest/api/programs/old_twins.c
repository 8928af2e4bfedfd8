/* A tool wraps an old name, and the standard routine that it stands for. */
#include <pshmem.h>

#undef shmem_swap /* the generic of C11 */

static int wrapped;

long shmem_swap(long *dest, long value, int pe) {
    wrapped++;
    return pshmem_swap(dest, value, pe);
}

long shmem_long_atomic_swap(long *dest, long value, int pe) {
    wrapped++;
    return pshmem_long_atomic_swap(dest, value, pe);
}

int main(void) {
    static long word = 5;
    shmem_init();
    long old = shmem_swap(&word, 6, pmy_pe());
    shmem_finalize();
    return !(old == 5 && word == 6 && wrapped == 1);
}
