/* The input is NAME=VALUE. Checks that case and spaces change nothing, that a bad value is named
 * and leaves the default, and that sizes agree with exact arithmetic. */
#include "base/settings.h"
#include "base/parse.h"
#include "fuzz_target.h"

#include <unistd.h>

enum { SETTINGS = sizeof oriel_settings / sizeof(struct oriel_setting) };

struct outcome {
    bool good;
    struct oriel_setting settings[SETTINGS];
};

static struct outcome read_with(const char *name, const char *value) {
    char *variable, **saved = environ;
    assert(asprintf(&variable, "%s=%s", name, value) > 0);
    char *only[] = {variable, NULL};
    environ = only;
    const char *complaint = oriel_settings_read();
    environ = saved;
    assert(!complaint || (strstr(complaint, name) == complaint && strstr(complaint, "it takes")));
    struct outcome outcome = {.good = !complaint};
    memcpy(outcome.settings, &oriel_settings, sizeof oriel_settings);
    free(variable);
    return outcome;
}

static void expect_same(const struct outcome *a, const struct outcome *b) {
    for (int i = 0; i < SETTINGS; i++)
        assert(a->settings[i].given == b->settings[i].given &&
               a->settings[i].value == b->settings[i].value);
}

static void check_size(const char *text) {
    uint64_t bytes;
    bool accepted = oriel_parse_size(text, &bytes);
    text += strspn(text, " \t\r\n");
    size_t length = strspn(text, "0123456789."), points = 0;
    if (length > 24) return; /* beyond 128 bits */
    unsigned __int128 digits = 0, divisor = 1;
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '.') {
            points++;
            continue;
        }
        digits = digits * 10 + (unsigned)(text[i] - '0');
        if (points) divisor *= 10;
    }
    const char *rest = text + length + strspn(text + length, " \t\r\n"), *units = "bkmgt";
    const char *unit = *rest ? strchr(units, tolower((unsigned char)*rest)) : units;
    if (points > 1 || points == length || !unit) {
        assert(!accepted);
        return;
    }
    unsigned __int128 exact = ((digits << 10 * (unit - units)) + divisor - 1) / divisor;
    assert(accepted == !(exact >> 63));
    assert(!accepted || bytes == exact);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *name = strndup((const char *)data, size), *value = name;
    strsep(&value, "=");
    if (value) {
        char *other = retyped(value);
        struct outcome typed = read_with(name, value), again = read_with(name, other);
        struct outcome defaults = read_with("OTHER", "");
        assert(typed.good == again.good);
        expect_same(&typed, typed.good ? &again : &defaults);
        check_size(value);
        free(other);
    } else {
        const char *nearest = oriel_settings_nearest(name);
        assert(!strcmp(oriel_settings_nearest(nearest), nearest));
    }
    free(name);
    return 0;
}
