#include "tools/check/report/finding.h"

const struct oriel_finding_rule oriel_finding_rules[ORIEL_FINDING_KINDS] = {
    [ORIEL_FINDING_RACE] = {"race", "Two accesses conflict, and nothing orders them.", true},
    [ORIEL_FINDING_DEADLOCK] = {"deadlock", "PEs wait for something that cannot come.", false},
    [ORIEL_FINDING_MISMATCH] = {"mismatch", "PEs disagree about a collective call.", false},
    [ORIEL_FINDING_MISUSE] = {"misuse", "A call breaks a rule of OpenSHMEM.", true},
    [ORIEL_FINDING_OVERRUN] = {"overrun", "An access runs past the end of its object.", true},
    [ORIEL_FINDING_USE_AFTER_FREE] = {"use-after-free", "Memory is used after its end.", true},
    [ORIEL_FINDING_UNINITIALIZED] = {"uninitialized", "Memory is read that nothing wrote.", true},
    [ORIEL_FINDING_CRASH] = {"crash", "A PE got a fatal signal.", false},
    [ORIEL_FINDING_TIMEOUT] = {"timeout", "The job did not end in time.", false},
    [ORIEL_FINDING_UNCHECKED] = {"unchecked", "The checker could not look at something.", false},
};
