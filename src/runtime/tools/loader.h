/* Loads the tools' libraries, which lie beside liboriel. Each is loaded once, and then stays. */
#ifndef ORIEL_RUNTIME_TOOLS_LOADER_H
#define ORIEL_RUNTIME_TOOLS_LOADER_H

#include "base/call.h"

/* Loads those that the settings ask for. The first is for liboriel's constructor, and passes over a
 * tool that cannot be loaded. The second ends the job for such a tool. */
void oriel_tools_load_early(void);
void oriel_tools_require_wanted(struct oriel_site site);

/* Loads the checker whatever the settings say. Returns NULL, or why it cannot be loaded. */
const char *oriel_tools_load_checker(void);

#endif
