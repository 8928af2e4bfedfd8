#include "platform/redirect.h"

bool oriel_can_redirect(void) { return false; }

void oriel_redirect_programs_calls(const struct oriel_redirection *list) { (void)list; }
