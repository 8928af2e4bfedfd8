/* report.html. CMake joins the files of page/ and cuts the text where the summary goes. */
#include "tools/profile/report/run.h"

static const unsigned char head[] = {
#include "report_head.inc"
};

static const unsigned char tail[] = {
#include "report_tail.inc"
};

void report_write(FILE *to, FILE *summary) {
    fwrite(head, 1, sizeof head, to);
    char block[BUFSIZ];
    fseek(summary, 0, SEEK_SET);
    for (size_t bytes; (bytes = fread(block, 1, sizeof block, summary));)
        fwrite(block, 1, bytes, to);
    fwrite(tail, 1, sizeof tail, to);
}
