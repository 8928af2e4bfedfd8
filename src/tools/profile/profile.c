#include "tools/profile/profile.h"

#include <stdlib.h>

void *resized(void *block, size_t bytes) {
    void *larger = realloc(block, bytes);
    if (!larger) oriel_fail(PROFILE_SITE, "no memory for %zu bytes of the profile", bytes);
    return larger;
}
