/* The deprecated location of <pshmemx.h>. */
#include "../pshmemx.h"
