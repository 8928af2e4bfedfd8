/* The input is a value of ORIEL_WORKAROUNDS. Checks that case and spaces change nothing, that a bad
 * list forces nothing, and that a good one has no letters besides names and values. */
#include "fuzz_target.h"
#include "mpi-backend/workarounds/table.h"

static size_t letters(const char *text, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) count += isalnum((unsigned char)text[i]) != 0;
    return count;
}

static void check_item(const char *item) {
    struct oriel_forced_workarounds forced;
    assert(!oriel_workarounds_parse(item, &forced));
    size_t name_length = strcspn(item, "="), known_letters = 0;
    for (int i = 0; i < ORIEL_WORKAROUNDS; i++) {
        const char *name = oriel_workaround_table[i].name;
        if ((forced.on | forced.off) >> i & 1) known_letters += letters(name, strlen(name));
    }
    assert(letters(item, name_length) == known_letters);
    assert(letters(item + name_length, strlen(item + name_length)) <= strlen("false"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *list = strndup((const char *)data, size), *other = retyped(list), *rest = list;
    struct oriel_forced_workarounds forced, again;
    bool good = !oriel_workarounds_parse(list, &forced);
    assert(good == !oriel_workarounds_parse(other, &again));
    assert(forced.on == again.on && forced.off == again.off);
    assert(good ? !(forced.on & forced.off) : !(forced.on | forced.off));
    while (good && rest) check_item(strsep(&rest, ","));
    free(other);
    free(list);
    return 0;
}
