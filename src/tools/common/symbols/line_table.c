#include "tools/common/symbols/line_table.h"

#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DIRECTORIES = 256 };

struct line_table {
    enum { IN_OTHER, IN_DIRECTORIES, IN_FILES } section;
    const char *directories[MOST_DIRECTORIES];
    const char *first_file, *its_directory;
};

/* As "1 <tab> (udata) <tab> 0 <tab> (line_strp) <tab> (offset: 0x15): name", where only a file has
 * a directory's number, and the forms in brackets depend on the version. */
static void read_entry(struct line_table *table, char *line) {
    char *rest;
    unsigned long number = strtoul(line, &rest, 10);
    const char *name = strstr(rest, "): ");
    if (rest == line || !name) return;
    name += strlen("): ");
    if (table->section == IN_DIRECTORIES && number < MOST_DIRECTORIES)
        table->directories[number] = name;
    if (table->section != IN_FILES || number != 1) return;
    unsigned long directory = strtoul(rest + strcspn(rest, "0123456789"), NULL, 10);
    table->first_file = name;
    table->its_directory = directory < MOST_DIRECTORIES ? table->directories[directory] : NULL;
}

static char *first_file_of(const struct line_table *table) {
    const char *directory = table->its_directory;
    if (!table->first_file) return NULL;
    if (table->first_file[0] == '/' || !directory) return oriel_format("%s", table->first_file);
    if (directory[0] == '/' || !table->directories[0])
        return oriel_format("%s/%s", directory, table->first_file);
    return oriel_format("%s/%s/%s", table->directories[0], directory, table->first_file);
}

char *oriel_first_file_at(char *dump, uintptr_t address) {
    static const char sequence_start[] = "set Address to ";
    struct line_table table = {0};
    uintptr_t nearest = 0;
    char *file = NULL;
    for (char *line; (line = strsep(&dump, "\n"));) {
        const char *sequence = strstr(line, sequence_start);
        uintptr_t start = sequence ? strtoull(sequence + strlen(sequence_start), NULL, 16) : 0;
        if (strstr(line, " The Directory Table") == line) {
            table = (struct line_table){.section = IN_DIRECTORIES};
        } else if (strstr(line, " The File Name Table") == line) {
            table.section = IN_FILES;
        } else if (!line[0]) {
            table.section = IN_OTHER;
        } else if (table.section != IN_OTHER) {
            read_entry(&table, line);
        } else if (start > nearest && start <= address) {
            nearest = start;
            free(file);
            file = first_file_of(&table);
        }
    }
    return file;
}
