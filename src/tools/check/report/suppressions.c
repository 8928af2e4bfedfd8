#include "tools/check/report/suppressions.h"

#include "base/errors.h"
#include "core/team.h"
#include "tools/check/report/suppression_file.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 20, WORDS_AT_ONCE = 256 };

static struct oriel_suppression *suppressions;

static _Noreturn void fail_to_read(struct oriel_site site, const char *cause) {
    oriel_fail(site, "cannot read the suppressions in %s: %s",
               oriel_runtime.settings->suppress.text, cause);
}

static char *read_file(struct oriel_site site) {
    FILE *file = fopen(oriel_runtime.settings->suppress.text, "r");
    if (!file) fail_to_read(site, strerror(errno));
    char *content = oriel_allocate(LARGEST_FILE + 1, 1);
    size_t bytes = fread(content, 1, LARGEST_FILE + 1, file);
    if (ferror(file)) fail_to_read(site, strerror(errno));
    if (bytes > LARGEST_FILE) fail_to_read(site, "the file is larger than 1 MiB");
    fclose(file);
    char *text = oriel_suppression_text(content, bytes);
    free(content);
    if (!text) fail_to_read(site, "the file is not text; save it as UTF-8");
    return text;
}

static void parse(struct oriel_site site, const char *text) {
    char *complaint = oriel_suppressions_parse(text, &suppressions);
    if (complaint) oriel_fail(site, "%s:%s", oriel_runtime.settings->suppress.text, complaint);
}

/* Only PE 0 may be able to see the file. The others give zeros to a maximum, and so get its text.
 */
void oriel_suppressions_load(const struct oriel_call *call) {
    struct oriel_site site = {call->site.routine, NULL};
    bool reads = oriel_runtime.job->pe == 0 && oriel_runtime.settings->suppress.given;
    char *text = reads ? read_file(site) : NULL;
    if (text) parse(site, text);
    uint64_t words = text ? strlen(text) / sizeof words + 1 : 0;
    oriel_runtime.agree(call, oriel_runtime.world, ORIEL_OP_MAX, &words, 1);
    uint64_t *shared = oriel_allocate(words + 1, sizeof words);
    if (text) memcpy(shared, text, strlen(text) + 1);
    for (size_t done = 0; done < words; done += WORDS_AT_ONCE)
        oriel_runtime.agree(call, oriel_runtime.world, ORIEL_OP_MAX, shared + done,
                            words - done < WORDS_AT_ONCE ? words - done : WORDS_AT_ONCE);
    if (!text) parse(site, (const char *)shared);
    free(shared);
    free(text);
}

static bool matches(const char *glob, const struct oriel_frame *frame) {
    /* The name of a C++ function comes with its parameters. */
    char *bare_name = oriel_format("%.*s", (int)strcspn(frame->function, "("), frame->function);
    const char *names[] = {frame->function, bare_name, frame->file,
                           oriel_relative_path(frame->file), frame->module};
    bool found = false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        found |= names[i][0] && !fnmatch(glob, names[i], 0);
    free(bare_name);
    return found;
}

static bool matches_stack(const struct oriel_suppression *suppression, oriel_stack_id stack) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    size_t count = oriel_stack_frames(stack, frames);
    if (count && suppression->top_only)
        return matches(suppression->glob, oriel_own_frame(frames, count));
    for (size_t i = 0; i < count; i++)
        if (matches(suppression->glob, &frames[i])) return true;
    return false;
}

bool oriel_is_suppressed(const struct oriel_finding *finding) {
    for (const struct oriel_suppression *each = suppressions; each; each = each->next)
        for (size_t i = 0; each->kind == finding->kind && i < ORIEL_MOST_SIDES; i++)
            if (matches_stack(each, finding->sides[i].stack)) return true;
    return false;
}
