// Correct transfers from private memory that the C and C++ libraries allocate, move and free.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <shmem.h>
#include <string>
#include <vector>

static char text[4096];

static void send(const void *source, size_t bytes) {
    shmem_putmem_nbi(text, source, bytes, shmem_my_pe());
    shmem_quiet();
}

static void recurse(int depth, const char *outer) {
    char inner[100] = "";
    send(outer, sizeof inner);
    if (depth) recurse(depth - 1, inner);
}

int main(int argc, char **) {
    shmem_init();
    std::string growing;
    for (size_t bytes = 1; bytes < sizeof text; bytes += 61) {
        growing.resize(bytes, 'x');
        std::vector<char> copy(growing.begin(), growing.end());
        send(growing.data(), bytes);
        send(copy.data(), bytes + (argc > 1));

        size_t room = 2;
        char *line = static_cast<char *>(malloc(room));
        FILE *stream = fmemopen(copy.data(), bytes, "r");
        ssize_t length = getline(&line, &room, stream);
        fclose(stream);
        send(line, length);
        send(line, std::min(malloc_usable_size(line), sizeof text));
        free(line);
    }
    recurse(200, growing.data());
    shmem_finalize();
}
