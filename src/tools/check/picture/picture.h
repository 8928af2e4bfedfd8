/* The page of `--report FILE.html`. It is the files of page/ around the SARIF log, to whose run and
 * results this adds what the page draws, as their "properties". */
#ifndef ORIEL_TOOLS_CHECK_PICTURE_PICTURE_H
#define ORIEL_TOOLS_CHECK_PICTURE_PICTURE_H

#include "tools/check/report/finding.h"

#include <stdio.h>

/* The text before the log and after it. */
extern const unsigned char oriel_page_head[], oriel_page_tail[];

/* Whether the report's name ends in .html or .htm. */
bool oriel_report_is_page(void);

/* What the picture needs from parts of the checker that themselves report findings. */
struct oriel_picture_sources {
    char *(*name_of)(struct oriel_place place);
    bool sees_loads_and_stores;
};

/* Both are collective, and only for a report that is a page. */
void oriel_picture_start(const struct oriel_call *call, struct oriel_picture_sources sources);
void oriel_picture_stop(const struct oriel_call *call);

/* Each prints a member of a JSON object, and a comma. */
void oriel_picture_print_run(FILE *to);
void oriel_picture_print_finding(FILE *to, const struct oriel_finding *finding,
                                 const char *message);

#endif
