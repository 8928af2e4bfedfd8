/* One of two jobs that fill their heaps at once. Each creates the file argv[1] when it has started,
 * and waits for the other's, argv[2]. Prints the bytes that a PE got. */
#include "expect.h"

#include <shmem.h>
#include <string.h>
#include <unistd.h>

enum { PIECE = 1 << 18 };

static void meet_other_job(const char *own, const char *other, int step) {
    char name[4096];
    snprintf(name, sizeof name, "%s.%d", own, step);
    FILE *file = fopen(name, "w");
    EXPECT(file && fclose(file) == 0);
    snprintf(name, sizeof name, "%s.%d", other, step);
    while (access(name, F_OK) != 0) usleep(1000);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 3);
    shmem_init();
    meet_other_job(argv[1], argv[2], 0);
    size_t total = 0;
    for (char *piece; (piece = shmem_malloc(PIECE)); total += PIECE) memset(piece, 1, PIECE);
    meet_other_job(argv[1], argv[2], 1);
    if (shmem_my_pe() == 0) printf("%zu\n", total);
    shmem_finalize();
    return 0;
}
