/* The runtime's side of the table that tools use. */
#ifndef ORIEL_RUNTIME_TOOLS_SERVICES_H
#define ORIEL_RUNTIME_TOOLS_SERVICES_H

#include "runtime/tools/interface.h"

struct oriel_services oriel_tool_services(void);

#endif
