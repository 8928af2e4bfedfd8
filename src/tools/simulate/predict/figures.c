#include "tools/simulate/predict/figures.h"

#include "base/errors.h"
#include "base/parse.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { UNSET = -1, MOST_FILE_BYTES = 64 << 10, LONGEST_DEFAULT_OVERHEAD_NS = 3500 };

struct oriel_figures oriel_figures;

/* docs/prediction.md cites the measurements. */
static const struct preset {
    const char *name;
    double latency, bandwidth, overhead;
    bool rdma;
} presets[] = {{"ethernet", 24600, 0.116, 3500, false}, {"infiniband", 980, 10.3, 200, true}};

struct unit {
    const char *name;
    double factor;
};

static const struct unit times[] = {{"ns", 1},   {"us", 1e3}, {"µs", 1e3}, {"μs", 1e3},
                                    {"ms", 1e6}, {"s", 1e9},  {NULL, 0}};
static const struct unit prefixes[] = {{"ki", 0x1p10}, {"mi", 0x1p20}, {"gi", 0x1p30},
                                       {"ti", 0x1p40}, {"k", 1e3},     {"m", 1e6},
                                       {"g", 1e9},     {"t", 1e12},    {"", 1}};
static const struct unit rates[] = {{"", 1},          {"b", 1},       {"b/s", 1},     {"/s", 1},
                                    {"bit/s", 0.125}, {"bit", 0.125}, {"bps", 0.125}, {NULL, 0}};

static const struct figure {
    const char *name;
    double *value;
    bool is_rate;
} figures[] = {
    {"latency", &oriel_figures.latency, false},
    {"bandwidth", &oriel_figures.bandwidth, true},
    {"overhead", &oriel_figures.overhead, false},
    {"copy", &oriel_figures.copy, true},
    {"issue", &oriel_figures.issue, false},
    {"apply", &oriel_figures.apply, false},
    {"interruption", &oriel_figures.interruption, false},
    {"memory", &oriel_figures.memory, true},
    {"atomic", &oriel_figures.atomic, false},
};

struct source {
    struct oriel_site site;
    const char *text; /* of the setting */
    int line;         /* 0 unless the setting names a file */
};

static _Noreturn void refuse(const struct source *source, const char *word, const char *problem) {
    char line[32] = "";
    if (source->line) snprintf(line, sizeof line, "in line %d of that file ", source->line);
    oriel_fail(source->site, "ORIEL_PREDICT (oshrun --predict) is '%s', but %s'%.80s' %s",
               source->text, line, word, problem);
}

/* Returns UNSET if there is none. strtod would follow the program's locale. */
static double take_number(char **text) {
    double number = 0, scale = 1;
    bool has_digits = false, has_point = false;
    for (; isdigit((unsigned char)**text) || (**text == '.' && !has_point); ++*text) {
        has_point |= **text == '.';
        if (**text == '.') continue;
        has_digits = true;
        number = 10 * number + (**text - '0');
        if (has_point) scale *= 10;
    }
    long exponent = tolower((unsigned char)**text) == 'e' ? strtol(*text + 1, text, 10) : 0;
    if (!has_digits || exponent > 30 || exponent < -30) return UNSET;
    for (long i = 0; i < labs(exponent); i++) scale *= exponent < 0 ? 10 : 0.1;
    return number / scale;
}

static double factor_of(const char *name, const struct unit *units) {
    while (units->name && strcasecmp(units->name, name) != 0) units++;
    return units->factor;
}

static double read_time(const struct source *source, char *text) {
    char *unit = text;
    double number = take_number(&unit), factor = factor_of(unit, times);
    if (number == 0 && !*unit) return 0;
    if (number < 0 || factor == 0)
        refuse(source, text, "is no time; give a number with ns, us, ms or s, as in 2us");
    if (!(number * factor <= 1e12)) refuse(source, text, "is more than 1000 s");
    return number * factor;
}

static double read_rate(const struct source *source, char *text) {
    char *unit = text;
    double number = take_number(&unit);
    const struct unit *prefix = prefixes;
    while (strncasecmp(unit, prefix->name, strlen(prefix->name)) != 0) prefix++;
    const char *rest = unit + strlen(prefix->name);
    if (isupper((unsigned char)*unit) && (!strcmp(rest, "b") || !strcmp(rest, "b/s")))
        refuse(source, text, "may mean bits or bytes; write Gbit/s or GB/s");
    double rate = number * prefix->factor * factor_of(rest, rates);
    if (!(rate >= 1000))
        refuse(source, text, "is no rate of 1K or more; give bytes a second, as in 10G or 500MB/s");
    return rate / 1e9;
}

static const struct preset *find_preset(const char *name) {
    for (size_t i = 0; i < sizeof presets / sizeof *presets; i++)
        if (!strcasecmp(name, presets[i].name)) return &presets[i];
    return NULL;
}

static void read_figure(const struct source *source, const char *name, char *value) {
    uint64_t on;
    if (!strcasecmp(name, "rdma")) {
        if (!oriel_parse_word(value, "off|on", &on)) refuse(source, value, "is neither on nor off");
        oriel_figures.rdma = on;
        return;
    }
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        if (strcasecmp(name, figures[i].name) != 0) continue;
        *figures[i].value =
            figures[i].is_rate ? read_rate(source, value) : read_time(source, value);
        return;
    }
    refuse(source, name,
           "is no figure; they are latency, bandwidth, overhead, copy, issue, apply, interruption, "
           "memory, atomic and rdma");
}

static void read_item(const struct source *source, char *item) {
    char *equals = strchr(item, '=');
    const struct preset *preset = find_preset(item);
    if (equals) {
        *equals = '\0';
        read_figure(source, item, equals + 1);
        return;
    }
    if (!preset)
        refuse(source, item,
               "is neither a file, nor a preset (ethernet or infiniband), nor a figure such as "
               "latency=2us");
    if (oriel_figures.latency >= 0 || oriel_figures.bandwidth >= 0 || oriel_figures.overhead >= 0)
        refuse(source, item, "would replace the figures before it; a preset must come first");
    oriel_figures.latency = preset->latency;
    oriel_figures.bandwidth = preset->bandwidth;
    oriel_figures.overhead = preset->overhead;
    oriel_figures.rdma |= preset->rdma;
}

/* Drops all spaces. One that comes before the next figure's name becomes a comma. */
static void drop_spaces(char *line) {
    char *to = line;
    for (const char *from = line; *from; from++) {
        size_t name = strspn(from + 1, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
        const char *after = from + 1 + name;
        if (!isspace((unsigned char)*from))
            *to++ = *from;
        else if (name && after[strspn(after, " \t")] == '=')
            *to++ = ',';
    }
    *to = '\0';
}

static char *read_file(const struct source *source) {
    char *text = oriel_allocate(MOST_FILE_BYTES + 1, 1);
    FILE *file = fopen(source->text, "r");
    size_t bytes = file ? fread(text, 1, MOST_FILE_BYTES, file) : 0;
    if (!file || ferror(file))
        oriel_fail(source->site, "ORIEL_PREDICT (oshrun --predict): cannot read '%s': %s",
                   source->text, strerror(errno));
    fclose(file);
    if (bytes == MOST_FILE_BYTES || strlen(text) != bytes)
        refuse(source, source->text, "is no file of figures; oshrun --calibrate writes one");
    return text;
}

static void fill_in_missing(const struct source *source) {
    struct oriel_figures *f = &oriel_figures;
    if (f->latency < 0 || f->bandwidth < 0)
        refuse(source, f->latency < 0 ? "latency" : "bandwidth",
               "is missing; give at least both, as in latency=2us,bandwidth=10G");
    double share = f->latency / 5;
    if (f->overhead < 0)
        f->overhead = share < LONGEST_DEFAULT_OVERHEAD_NS ? share : LONGEST_DEFAULT_OVERHEAD_NS;
    if (f->copy < 0) f->copy = f->bandwidth > f->memory / 2 ? f->bandwidth : f->memory / 2;
}

void oriel_figures_read(struct oriel_site site, const char *network) {
    oriel_figures = (struct oriel_figures){.latency = UNSET,
                                           .bandwidth = UNSET,
                                           .overhead = UNSET,
                                           .copy = UNSET,
                                           .issue = 10,
                                           .apply = 10,
                                           .memory = 10,
                                           .atomic = 10};
    struct source source = {site, network, 0};
    bool is_file = !find_preset(network) && access(network, F_OK) == 0;
    char *text = is_file ? read_file(&source) : strdup(network);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        source.line += is_file;
        line[strcspn(line, "#")] = '\0';
        drop_spaces(line);
        for (char *item; (item = strsep(&line, ",;"));)
            if (*item) read_item(&source, item);
    }
    free(text);
    source.line = 0;
    fill_in_missing(&source);
}
