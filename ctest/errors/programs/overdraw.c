/* Asks for more than any heap in these tests has, and then uses a small block and a global. PE 0
 * prints how much memory it holds. GLOBAL_MIB sets the size of the globals. */
#include "expect.h"

#include <shmem.h>
#include <string.h>

#ifndef GLOBAL_MIB
#define GLOBAL_MIB 1
#endif

static char global[GLOBAL_MIB << 20];

static void print_memory_use(void) {
    FILE *status = fopen("/proc/self/status", "r");
    for (char line[200] = ""; status && fgets(line, sizeof line, status);) {
        long kib = strtol(line + strlen("VmPin:"), NULL, 10);
        if (!strncmp(line, "VmPin:", 6)) printf("pinned: %ld KiB\n", kib);
        if (!strncmp(line, "VmRSS:", 6)) printf("resident: %ld KiB\n", kib);
    }
    if (status) fclose(status);
}

int main(void) {
    shmem_init();
    int next = (shmem_my_pe() + 1) % shmem_n_pes();
    EXPECT_EQ(shmem_malloc((size_t)1 << 40), NULL);
    char *byte = shmem_malloc(1);
    shmem_char_p(byte, 7, next);
    shmem_char_p(&global[sizeof global - 1], 8, next);
    shmem_barrier_all();
    EXPECT(*byte == 7 && global[sizeof global - 1] == 8);
    if (shmem_my_pe() == 0) print_memory_use();
    shmem_finalize();
    return 0;
}
