#include "tools/profile/report/output.h"

#include "tools/profile/profile.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SUMMARY, TRACE, REPORT, FILES };

/* A file gets its real name only when all three are whole, so a failure keeps an older profile. */
static struct file {
    const char *name;
    char *path, *draft;
    FILE *stream;
} files[FILES] = {{.name = "summary.json"}, {.name = "trace.json"}, {.name = "report.html"}};

static char *folder, *folder_as_given;
static int failure; /* the first errno */
static const char *failed_path;
static locale_t c_locale, program_locale;

static char *joined(const char *first, const char *second, const char *third) {
    size_t bytes = strlen(first) + strlen(second) + strlen(third) + 1;
    char *text = oriel_allocate(bytes, 1);
    snprintf(text, bytes, "%s%s%s", first, second, third);
    return text;
}

static void set_failure(const char *path) {
    if (failure) return;
    failure = errno ? errno : EIO;
    failed_path = path;
}

void output_locate(const char *given) {
    /* Shells leave the tilde of --profile=~/out alone. */
    const char *home = strncmp(given, "~/", 2) == 0 ? getenv("HOME") : NULL;
    folder_as_given = joined(home ? home : "", home ? given + 1 : given, "");
    for (size_t end = strlen(folder_as_given); end > 1 && folder_as_given[end - 1] == '/'; end--)
        folder_as_given[end - 1] = '\0';
    char here[PATH_MAX];
    bool relative = folder_as_given[0] != '/' && getcwd(here, sizeof here);
    folder = joined(relative ? here : "", relative ? "/" : "", folder_as_given);

    char suffix[48];
    snprintf(suffix, sizeof suffix, ".%d-%ld.part", oriel_runtime.job->pe, (long)getpid());
    for (struct file *file = files; file < files + FILES; file++) {
        file->path = joined(folder, "/", file->name);
        file->draft = joined(file->path, suffix, "");
    }
}

static void make_folders(void) {
    for (char *end = folder + 1; end[-1]; end++) {
        char cut = *end;
        if (cut && cut != '/') continue;
        *end = '\0';
        if (mkdir(folder, 0777) && errno != EEXIST && access(folder, F_OK)) set_failure(folder);
        *end = cut;
    }
}

static void open_drafts(void) {
    failure = 0;
    make_folders();
    for (struct file *file = files; file < files + FILES; file++) {
        struct stat old;
        if (!stat(file->path, &old) && S_ISDIR(old.st_mode)) {
            errno = EISDIR;
            set_failure(file->path);
        }
        file->stream = fopen(file->draft, "w+");
        if (!file->stream) set_failure(folder);
    }
}

static void close_drafts(bool keep) {
    for (struct file *file = files; file < files + FILES; file++)
        if (file->stream && (ferror(file->stream) | fclose(file->stream))) set_failure(file->path);
    for (struct file *file = files; file < files + FILES; file++) {
        if (keep && !failure && rename(file->draft, file->path)) set_failure(file->path);
        unlink(file->draft);
    }
}

void output_check(void) {
    open_drafts();
    if (!failure) fputc('\n', files[SUMMARY].stream); /* a full disk still takes empty files */
    close_drafts(false);
    if (failure)
        oriel_fail(PROFILE_SITE, "cannot write to '%s': %s. Name a folder that PE 0 can write to",
                   failed_path, strerror(failure));
}

void output_begin(struct run *run) {
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* JSON needs a decimal point */
    program_locale = uselocale(c_locale);
    open_drafts();
    if (failure) return;
    summary_begin(files[SUMMARY].stream, run);
    trace_begin(files[TRACE].stream);
}

void output_add(struct run *run, const struct pe_profile *profile) {
    if (!failure) {
        summary_pe(files[SUMMARY].stream, run, profile);
        trace_pe(files[TRACE].stream, run, profile);
    }
    run_add(run, profile);
}

/* One write, so that the launcher does not mix other PEs' lines into it. */
static void print_digest(const struct run *run) {
    char *text = NULL;
    size_t bytes;
    FILE *buffer = open_memstream(&text, &bytes);
    if (!buffer) return;
    digest_write(buffer, run, failure ? NULL : folder_as_given);
    if (failure)
        fprintf(buffer, "oriel: PE %d: ORIEL_PROFILE: cannot write to '%s': %s\n",
                oriel_runtime.job->pe, failed_path, strerror(failure));
    fclose(buffer);
    fflush(stdout);
    fputs(text, stderr);
    free(text);
}

void output_end(struct run *run) {
    run_sort_sites(run);
    advise(run);
    if (!failure) {
        summary_end(files[SUMMARY].stream, run);
        trace_end(files[TRACE].stream, run);
        report_write(files[REPORT].stream, files[SUMMARY].stream);
    }
    close_drafts(true);
    print_digest(run);
    uselocale(program_locale);
    if (c_locale) freelocale(c_locale);
}
