#ifndef ORIEL_TOOLS_COMMON_COMMAND_H
#define ORIEL_TOOLS_COMMON_COMMAND_H

/* The program and its arguments, up to a NULL. The list is never empty, and never freed. */
char **oriel_command_line(void);

#endif
