#include "tools/check/memory/load_use.h"

#include "tools/check/report/unchecked.h"

bool oriel_load_is_used(const void *caller) {
    (void)caller;
#ifdef __x86_64__
    oriel_unchecked("loads of unwritten memory in a partly written block: Oriel was built without "
                    "libdw or Capstone",
                    caller);
#endif
    return false;
}
