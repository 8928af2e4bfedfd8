#include "tools/common/symbols/source_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *oriel_source_text(const char *path, int line) {
    struct stat status;
    if (line < 1 || stat(path, &status) || !S_ISREG(status.st_mode)) return NULL;
    FILE *file = fopen(path, "re");
    if (!file) return NULL;
    char *text = NULL;
    size_t room = 0;
    int number = 0;
    while (number < line && getline(&text, &room, file) > 0) number++;
    fclose(file);
    if (text && number == line) {
        text[strcspn(text, "\r\n")] = '\0';
        return text;
    }
    free(text);
    return NULL;
}
