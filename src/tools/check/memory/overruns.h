/* Words the finding that an access runs past the end of its object. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_OVERRUNS_H
#define ORIEL_TOOLS_CHECK_MEMORY_OVERRUNS_H

#include "base/call.h"
#include "tools/check/memory/typed_objects.h"

/* In bytes. */
struct oriel_overrun {
    size_t object_size, first, length;
};

/* `name` is the object's in the report. It speaks of elements if `object` has a type. */
void oriel_report_overrun(struct oriel_site site, const char *argument, const char *name,
                          const struct oriel_typed_object *object, struct oriel_overrun overrun);

#endif
