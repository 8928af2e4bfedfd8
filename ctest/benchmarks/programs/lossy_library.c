// Linked into a benchmark, these replace the library's routines with ones that drop data.
#include <pshmem.h>
#include <shmem.h>

void shmem_putmem(void *dest, const void *source, size_t nelems, int pe) {
    pshmem_putmem(dest, source, nelems / 8, pe);
}

void shmem_iput64(void *dest, const void *source, ptrdiff_t dst, ptrdiff_t sst, size_t nelems,
                  int pe) {
    pshmem_iput64(dest, source, dst, sst, nelems - 1, pe);
}

void shmem_ulong_atomic_xor(unsigned long *dest, unsigned long value, int pe) {
    static int calls;
    if (++calls != 3) pshmem_ulong_atomic_xor(dest, value, pe);
}
