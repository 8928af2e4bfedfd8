#include "profile/profile.h"

const struct oriel_services *core;
