/* POSIX does not tell a library the program's arguments. */
#include "tools/common/command.h"

#include <stddef.h>

char **oriel_command_line(void) {
    static char *unknown[] = {"program", NULL};
    return unknown;
}
