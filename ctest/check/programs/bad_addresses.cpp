/* Model-written. Each mistake ends the job at the line that has its name in a comment. With "fixed"
 * the program does what each report advises, and checks the answers. */
#include "expect.h"

#include <shmem.h>
#include <string>
#include <vector>

static int other;

struct Node {
    int length;
    int *items;
};

struct Ragged {
    int id;
    std::vector<int> items;
};

struct Indexed {
    int length, first;
};

static int pool[4] = {1, 2, 3, 4}, inbox[4];

static void pointer_from_a_get() {
    static Node node = {2, pool + 2};
    Node copy;
    int items[2];
    shmem_getmem(&copy, &node, sizeof copy, other);       // fetched
    shmem_int_get(items, copy.items, copy.length, other); // fetched
}

static void container_from_a_put() {
    static Ragged given = {1, {1, 2, 3}};
    static Ragged *taken = static_cast<Ragged *>(shmem_calloc(1, sizeof(Ragged)));
    shmem_putmem(taken, &given, sizeof given, other); // container
    shmem_barrier_all();
    volatile int *first = taken->items.data();
    *first = 0; // container
}

static void fixed() {
    static Indexed node = {2, 2};
    static int kept[4];
    Indexed copy;
    int items[4];
    shmem_getmem(&copy, &node, sizeof copy, other);
    shmem_int_get(items, pool + copy.first, copy.length, other);
    EXPECT_EQ(items[1], 4);
    int *block = static_cast<int *>(shmem_calloc(4, sizeof(int)));
    shmem_int_put(inbox, items, 2, other);
    shmem_int_put(kept, pool, 4, other);
    shmem_int_p(block, 1, other);
    shmem_barrier_all();
    EXPECT(inbox[1] == 4 && kept[3] == 4 && *block == 1);
    shmem_free(block);
}

int main(int, char **argv) {
    std::string mistake = argv[1];
    shmem_init();
    other = 1 - shmem_my_pe();
    int items[4] = {0};
    std::vector<int> numbers(4);
    int *block = static_cast<int *>(shmem_calloc(4, sizeof(int)));
    if (mistake == "fixed") fixed();
    if (mistake == "fetched") pointer_from_a_get();
    if (mistake == "container") container_from_a_put();
    if (mistake == "swapped") shmem_int_put(items, inbox, 4, other);             // swapped
    if (mistake == "vector") shmem_int_p(numbers.data(), 1, other);              // vector
    if (mistake == "ampersand") shmem_putmem(&block, items, sizeof(int), other); // ampersand
    if (mistake == "interior") shmem_free(block + 2);                            // interior
    if (mistake == "bytes") shmem_int_put(inbox, pool, sizeof pool, other);      // bytes
    shmem_free(block);
    shmem_finalize();
    return 0;
}
