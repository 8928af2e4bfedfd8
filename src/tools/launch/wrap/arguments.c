#include "tools/launch/wrap/arguments.h"

#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const char *piece_in(const char *variable) {
    const char *piece = getenv(variable);
    if (!piece) errx(EXIT_FAILURE, "the launcher has not passed on %s", variable);
    return piece;
}

char **unpack_arguments(char **command) {
    size_t bytes = 0;
    for (char **word = command + 1; *word; word++) bytes += strlen(piece_in(*word));
    /* One block holds the pointers and then the text. An argument takes at least two bytes. */
    size_t pointers = bytes / 2 + 2, count = 0;
    char **unpacked = (char **)calloc(1, pointers * sizeof *unpacked + bytes);
    if (!unpacked) err(EXIT_FAILURE, "cannot hold the program's arguments");
    char *start = (char *)(unpacked + pointers), *end = start;
    unpacked[count++] = command[0];
    bool escaped = false;
    for (char **word = command + 1; *word; word++) {
        const char *piece = piece_in(*word);
        for (size_t i = 1, length = strlen(piece); i + 1 < length; i++) {
            char byte = piece[i];
            if (escaped && byte == ',') {
                unpacked[count++] = start;
                start = ++end;
            } else if (escaped || byte != '%') {
                *end++ = byte;
            }
            escaped = !escaped && byte == '%';
        }
        unsetenv(*word);
    }
    return unpacked;
}
