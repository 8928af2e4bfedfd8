/* Arguments that oshrun has packed, so that the launcher neither reads nor counts them.
 *
 * Each argument has its "%" doubled, and ends with "%,". The text of them all is cut into pieces
 * that the system can pass, and each piece is the value of a variable, between two "_". */
#ifndef ORIEL_TOOLS_LAUNCH_WRAP_ARGUMENTS_H
#define ORIEL_TOOLS_LAUNCH_WRAP_ARGUMENTS_H

/* `command` is a program and the names of those variables, which this removes. Returns the program
 * and its real arguments. */
char **unpack_arguments(char **command);

#endif
