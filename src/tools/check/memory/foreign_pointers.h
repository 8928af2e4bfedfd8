/* Recognizes an address that came from another PE. The system loads each process at other
 * addresses, so a pointer means nothing outside the PE that made it. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_FOREIGN_POINTERS_H
#define ORIEL_TOOLS_CHECK_MEMORY_FOREIGN_POINTERS_H

#include "base/call.h"
#include "tools/check/memory/typed_objects.h"

/* Collective: the PEs tell each other where their memory lies. */
void oriel_foreign_pointers_start(const struct oriel_call *call);

/* For a call that copies those bytes of the object. Returns whether they hold a pointer. */
bool oriel_foreign_pointers_note_copy(struct oriel_site site,
                                      const struct oriel_typed_object *object, const char *address,
                                      size_t bytes);

/* For an address that this PE cannot use: lines for its report, each after a newline, or NULL if
 * the address is no other PE's. It takes no lock, so the handler of a crash may call it. */
char *oriel_explain_foreign_pointer(const void *address);

#endif
