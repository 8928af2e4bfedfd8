/* `oriel-tag collect LAUNCHER...` runs the job, and `oriel-tag VARIABLE PROGRAM...` runs each PE,
 * whose number the launcher has put in that variable. */
#include "tools/launch/tag/tag.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc < 3) errx(2, "this program is a part of oshrun --tag-output");
    const char *pe = getenv(argv[1]);
    if (!strcmp(argv[1], "collect"))
        collect_output();
    else if (pe)
        send_output((int)strtol(pe, NULL, 10));
    else
        errx(EXIT_FAILURE, "the launcher has not set %s; leave out --tag-output", argv[1]);
    execvp(argv[2], argv + 2);
    if (errno == ENOENT) execv(argv[2], argv + 2); /* a bare name in the folder of -wdir */
    err(errno == ENOENT ? 127 : 126, "cannot run %s", argv[2]);
}
