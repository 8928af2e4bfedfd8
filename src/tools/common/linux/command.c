#include "tools/common/command.h"

#include <stdio.h>
#include <stdlib.h>

char **oriel_command_line(void) {
    static char *unknown[] = {"program", NULL};
    static char **words;
    if (words) return words;
    FILE *file = fopen("/proc/self/cmdline", "re");
    if (!file) return unknown;
    char *word = NULL;
    size_t count = 0, room = 0;
    for (; getdelim(&word, &room, '\0', file) > 0; word = NULL, room = 0) {
        words = realloc(words, (count + 2) * sizeof *words); // NOLINT(*-realloc-usage)
        if (!words) abort();
        words[count++] = word;
        words[count] = NULL;
    }
    free(word);
    fclose(file);
    return words ? words : unknown;
}
