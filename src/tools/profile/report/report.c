/* report.html: the files of page/, with the summary as their data. */
#include "tools/profile/report/run.h"

static const unsigned char head[] = {
#include "page_head.inc"
};

static const unsigned char tail[] = {
#include "page_tail.inc"
};

void report_write(FILE *to, FILE *summary) {
    fputs((const char *)head, to);
    char block[BUFSIZ];
    fseek(summary, 0, SEEK_SET);
    for (size_t bytes; (bytes = fread(block, 1, sizeof block, summary));)
        fwrite(block, 1, bytes, to);
    fputs((const char *)tail, to);
}
