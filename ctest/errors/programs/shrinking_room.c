/* /dev/shm loses its room while the job runs: PE 0 runs the command in argv[2].
 *   before: that happens before the allocations, and argv[3] brings the room back.
 *   after: it happens between an allocation and the first store.
 *   reused: it happens between two allocations of the same untouched range.
 *   usable: the same, but the second may succeed, and then all of it is written. */
#include "expect.h"

#include <shmem.h>
#include <string.h>

enum { PIECE = 1 << 16, LARGE = 16 << 20 };

static void run(const char *command) {
    shmem_barrier_all();
    if (shmem_my_pe() == 0) EXPECT_EQ(system(command), 0);
    shmem_barrier_all();
}

static void allocate_with_little_room(const char *take_room, const char *give_room) {
    char *first = shmem_malloc(PIECE);
    memset(first, 7, PIECE);
    run(take_room);
    EXPECT_EQ(shmem_malloc(LARGE), NULL);
    EXPECT_EQ(shmem_calloc(LARGE, 1), NULL);
    EXPECT_EQ(shmem_realloc(first, LARGE), NULL);
    size_t total = 0;
    for (char *piece; (piece = shmem_malloc(PIECE)); total += PIECE) memset(piece, 1, PIECE);
    EXPECT(total > 1 << 20 && total < LARGE); /* the calls that failed have kept no room */
    EXPECT_EQ(shmem_realloc(first, (size_t)8 * PIECE), NULL);
    run(give_room);
    first = shmem_realloc(first, (size_t)8 * PIECE);
    EXPECT(first && first[0] == 7 && first[PIECE - 1] == 7);
}

int main(int argc, char **argv) {
    shmem_init();
    if (argc == 4 && strcmp(argv[1], "before") == 0) {
        allocate_with_little_room(argv[2], argv[3]);
    } else {
        char *block = shmem_malloc(LARGE);
        EXPECT(block);
        run(argv[2]);
        if (strcmp(argv[1], "after") == 0) memset(block, 1, LARGE);
        shmem_free(block);
        block = shmem_malloc(LARGE);
        EXPECT(!block || strcmp(argv[1], "usable") == 0);
        if (block) memset(block, 1, LARGE);
    }
    shmem_finalize();
    return 0;
}
