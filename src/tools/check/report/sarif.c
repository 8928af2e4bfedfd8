#include "tools/check/report/sarif.h"

#include "base/errors.h"
#include "platform/platform.h"
#include "tools/check/picture/picture.h"
#include "tools/common/command.h"
#include "tools/common/json.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/symbols/source_text.h"
#include "tools/common/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static char *ending; /* what follows the last result */
static char *log_path, root[PATH_MAX];

/* In SARIF's messages, braces would make a placeholder, and "[text](target)" a link. */
static void print_escaped(FILE *to, const char *text, bool is_link) {
    bool escapes_brackets = is_link || strstr(text, "](");
    for (; *text; text++) {
        if (escapes_brackets && strchr("[]\\", *text)) fputc('\\', to);
        if (strchr("{}", *text)) fputc(*text, to);
        fputc(*text, to);
    }
}

/* `links` follows the text as it is. */
static void print_message(FILE *to, const char *text, const char *links) {
    char *whole;
    size_t length;
    FILE *message = oriel_open_text(&whole, &length);
    print_escaped(message, text, false);
    fputs(links, message);
    fclose(message);
    fputs("\"message\":{\"text\":", to);
    oriel_json_string(to, whole);
    fputc('}', to);
    free(whole);
}

static void print_as_uri(FILE *to, const char *path) {
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        bool is_letter = (*at | 0x20) >= 'a' && (*at | 0x20) <= 'z';
        if (is_letter || strchr("0123456789-._~/", *at))
            fputc(*at, to);
        else
            fprintf(to, "%%%02X", *at);
    }
}

/* Code hosts want paths from the top of the repository, which is taken to be where the job began.
 */
static void print_artifact(FILE *to, const char *given) {
    char *real = realpath(given, NULL);
    const char *path = real ? real : given;
    size_t length = strlen(root);
    if (!strncmp(path, root, length) && path[length] == '/') path += length + 1;
    fprintf(to, "\"artifactLocation\":{%s",
            path[0] == '/' ? "\"uri\":\"file://" : "\"uriBaseId\":\"SRCROOT\",\"uri\":\"");
    print_as_uri(to, path);
    fputs("\"}", to);
    free(real);
}

/* GitHub wants all four bounds. These are the line's without its indentation, in characters. */
static void print_region(FILE *to, const char *file, int line) {
    char *text = oriel_source_text(file, line);
    size_t start = text ? strspn(text, " \t") : 0, end = 0;
    for (const char *at = text; at && *at; at++) end += (*at & 0xc0) != 0x80;
    fprintf(to,
            ",\"region\":{\"startLine\":%d,\"startColumn\":%zu,\"endLine\":%d,\"endColumn\":%zu}",
            line, start + 1, line, end + 1);
    free(text);
}

/* The members of a location. Code hosts refuse a result without a file and a line, so the last
 * resort is the start of the executable. */
static void print_location(FILE *to, const struct oriel_frame *frame) {
    fputs("\"physicalLocation\":{", to);
    if (frame && frame->file[0]) {
        print_artifact(to, frame->file);
        print_region(to, frame->file, frame->line);
    } else {
        print_artifact(to, frame ? frame->module : oriel_command_line()[0]);
        print_region(to, "", 1);
    }
    fputc('}', to);
    if (!frame || !frame->function[0]) return;
    fputs(",\"logicalLocations\":[{\"kind\":\"function\",\"fullyQualifiedName\":", to);
    oriel_json_string(to, frame->function);
    fputs("}]", to);
}

static void print_own_location(FILE *to, oriel_stack_id stack) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    print_location(to, oriel_user_frame(frames, oriel_stack_frames(stack, frames)));
}

static char *side_name(const struct oriel_side *side) {
    return oriel_format("%s%sPE %d", side->role ? side->role : "", side->role ? " on " : "",
                        side->pe);
}

static void print_side_name(FILE *to, const struct oriel_side *side) {
    char *name = side_name(side);
    print_message(to, name, "");
    free(name);
}

/* Code hosts show a related location only where the message links to it. */
static char *links_to(const struct oriel_side *sides, size_t count, size_t primary) {
    char *links;
    size_t length;
    FILE *to = oriel_open_text(&links, &length);
    for (size_t i = 0, shown = 0; i < count; i++) {
        if (i == primary) continue;
        char *name = side_name(&sides[i]), *line = oriel_stack_line(sides[i].stack);
        fprintf(to, "%s[%s at ", shown++ ? ", " : "\n    See also ", name);
        print_escaped(to, line, true);
        fprintf(to, "](%zu)", i + 1);
        free(name);
        free(line);
    }
    fclose(to);
    return links;
}

static void print_stack(FILE *to, const struct oriel_side *side) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    size_t count = oriel_stack_frames(side->stack, frames);
    print_side_name(to, side);
    fputs(",\"frames\":[", to);
    for (size_t i = 0, shown = 0; i < count; i++) {
        if (frames[i].is_library) continue;
        fputs(shown++ ? ",{\"location\":{" : "{\"location\":{", to);
        print_location(to, &frames[i]);
        fputs("}}", to);
    }
    fputc(']', to);
}

static size_t sides_with_stacks(const struct oriel_finding *finding, struct oriel_side *sides) {
    size_t count = 0;
    for (const struct oriel_side *side = finding->sides; side < finding->sides + ORIEL_MOST_SIDES;
         side++)
        if (side->stack) sides[count++] = *side;
    return count;
}

static void print_result(FILE *to, const struct oriel_finding *finding, const char *message,
                         bool fails) {
    struct oriel_side sides[ORIEL_MOST_SIDES];
    size_t count = sides_with_stacks(finding, sides);
    size_t primary = finding->kind == ORIEL_FINDING_RACE ? count - 1 : 0;
    if (oriel_report_is_page()) oriel_picture_print_finding(to, finding, message);
    fprintf(to, "\"ruleId\":\"%s\",\"ruleIndex\":%d,\"level\":\"%s\",",
            oriel_finding_rules[finding->kind].name, (int)finding->kind,
            fails ? "error" : "warning");
    char *text = finding->routine ? oriel_format("PE %d: %s: %s", oriel_runtime.job->pe,
                                                 finding->routine, message)
                                  : oriel_format("%s", message);
    char *links = links_to(sides, count, primary);
    print_message(to, text, links);
    free(links);
    free(text);
    fputs(",\"locations\":[{", to);
    print_own_location(to, count ? sides[primary].stack : 0);
    fputs("}],\"relatedLocations\":[", to);
    for (size_t i = 0, shown = 0; i < count; i++) {
        if (i == primary) continue;
        fprintf(to, "%s{\"id\":%zu,", shown++ ? "," : "", i + 1);
        print_side_name(to, &sides[i]);
        fputc(',', to);
        print_own_location(to, sides[i].stack);
        fputc('}', to);
    }
    fputs("],\"stacks\":[", to);
    for (size_t i = 0; i < count; i++) {
        /* The schema wants the stacks to differ. */
        fprintf(to, "%s{\"properties\":{\"side\":%zu,\"pe\":%d", i ? "," : "", i, sides[i].pe);
        if (finding->kind == ORIEL_FINDING_RACE)
            fprintf(to, ",\"barriers\":%" PRIu32, sides[i].barriers);
        if (sides[i].waits_for_pe) fprintf(to, ",\"waitsFor\":%d", sides[i].awaited_pe);
        fputs("},", to);
        print_stack(to, &sides[i]);
        fputc('}', to);
    }
    fputc(']', to);
}

static void print_empty_log(FILE *to) {
    if (oriel_report_is_page()) fputs((const char *)oriel_page_head, to);
    fputs("{\"$schema\":\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
          "sarif-schema-2.1.0.json\",\"version\":\"2.1.0\",\"runs\":[{\n"
          "\"tool\":{\"driver\":{\"name\":\"Oriel\",\"version\":\"" ORIEL_VERSION "\",\"rules\":[",
          to);
    for (int kind = 0; kind < ORIEL_FINDING_KINDS; kind++) {
        const struct oriel_finding_rule *rule = &oriel_finding_rules[kind];
        fprintf(to,
                "%s\n{\"id\":\"%s\",\"shortDescription\":{\"text\":\"%s\"},"
                "\"fullDescription\":{\"text\":\"%s\"},\"help\":{\"text\":\"%s Oriel's manual has "
                "examples and their fixes, in findings.md under '%s'.\"}}",
                kind ? "," : "", rule->name, rule->description, rule->explanation,
                rule->explanation, rule->name);
    }
    fputs("]}},\n\"columnKind\":\"unicodeCodePoints\",\"originalUriBaseIds\":{\"SRCROOT\":{\"uri\":"
          "\"file://",
          to);
    print_as_uri(to, root);
    fputs("/\"}},\n", to);
    if (oriel_report_is_page()) oriel_picture_print_run(to);
    fprintf(to, "\"results\":[%s", ending);
}

/* Returns NULL with errno set. On a file system without locks it goes on without one. */
static FILE *open_locked(void) {
    int descriptor = open(log_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) return NULL;
    struct stat status;
    if (fstat(descriptor, &status) || !S_ISREG(status.st_mode)) {
        close(descriptor);
        errno = ESPIPE;
        return NULL;
    }
    while (flock(descriptor, LOCK_EX) && errno == EINTR) continue;
    return fdopen(descriptor, "r+");
}

static const char *cause(void) { return errno == ESPIPE ? "not a regular file" : strerror(errno); }

void oriel_sarif_start(const char *routine, bool creates) {
    const char *name = oriel_runtime.settings->report.text;
    if (!name || log_path) return;
    if (!getcwd(root, sizeof root) || !strcmp(root, "/")) root[0] = '\0';
    ending =
        oriel_format("\n]}]}\n%s", oriel_report_is_page() ? (const char *)oriel_page_tail : "");
    log_path = name[0] == '/' ? oriel_format("%s", name) : oriel_format("%s/%s", root, name);
    if (!creates) return;
    FILE *log = open_locked();
    bool emptied = log && !ftruncate(fileno(log), 0);
    if (emptied) print_empty_log(log);
    if (emptied && !fclose(log)) return;
    oriel_note((struct oriel_site){routine, NULL}, "cannot write the report %s: %s", name, cause());
    oriel_abort_job(EXIT_FAILURE);
}

/* `mark` is the result's fingerprint. Returns false with errno set. */
static bool append(const char *mark, const char *result) {
    FILE *log = open_locked();
    if (!log) return false;
    char *old = NULL;
    size_t room = 0;
    ssize_t length = getdelim(&old, &room, '\0', log), kept = length - (ssize_t)strlen(ending);
    bool whole = kept > 0 && !strcmp(old + kept, ending);
    bool written = true;
    if (whole && !strstr(old, mark)) {
        /* One write, since another PE may end the job at any moment. */
        char *rest =
            oriel_format("%s\n{%s,%s}%s", old[kept - 1] == '[' ? "" : ",", result, mark, ending);
        errno = ENOSPC; /* the cause of a short write */
        written = pwrite(fileno(log), rest, strlen(rest), kept) == (ssize_t)strlen(rest);
        free(rest);
    }
    free(old);
    if (fclose(log) || !written) return false;
    errno = EBADMSG;
    return whole;
}

/* GitHub follows a finding from commit to commit by this, so it must not change when lines move. */
static uint64_t line_hash(const struct oriel_finding *finding, uint64_t fingerprint) {
    struct oriel_side sides[ORIEL_MOST_SIDES];
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    uint64_t sum = 0;
    for (size_t i = sides_with_stacks(finding, sides); i--;) {
        const struct oriel_frame *frame =
            oriel_user_frame(frames, oriel_stack_frames(sides[i].stack, frames));
        char *text = frame ? oriel_source_text(frame->file, frame->line) : NULL;
        if (!text) return fingerprint;
        const char *code = text + strspn(text, " \t");
        sum += oriel_hash_bytes(oriel_hash_bytes(0, frame->function, strlen(frame->function)), code,
                                strlen(code));
        free(text);
    }
    return sum ? sum : fingerprint;
}

void oriel_sarif_add(const struct oriel_finding *finding, const char *message, bool fails,
                     uint64_t fingerprint) {
    if (!log_path) return;
    char *result;
    size_t length;
    FILE *text = oriel_open_text(&result, &length);
    print_result(text, finding, message, fails);
    fclose(text);
    char *mark = oriel_format("\"partialFingerprints\":{\"kindAndLines/v1\":\"%016" PRIx64
                              "\",\"primaryLocationLineHash\":\"%016" PRIx64 ":1\"}",
                              fingerprint, line_hash(finding, fingerprint));
    if (!append(mark, result))
        oriel_warn((struct oriel_site){"oshrun --report", NULL}, "cannot add to %s: %s", log_path,
                   errno == EBADMSG ? "something else has changed it" : cause());
    free(mark);
    free(result);
}
