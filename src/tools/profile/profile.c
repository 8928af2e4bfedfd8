#include "tools/profile/profile.h"

#include <stdlib.h>

const struct oriel_services *core;

void *resized(void *block, size_t bytes) {
    void *larger = realloc(block, bytes);
    if (!larger) core->fail(PROFILE_SITE, "no memory for %zu bytes of the profile", bytes);
    return larger;
}
