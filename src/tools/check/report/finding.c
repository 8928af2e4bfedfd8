#include "tools/check/report/finding.h"

const struct oriel_finding_rule oriel_finding_rules[ORIEL_FINDING_KINDS] = {
    [ORIEL_FINDING_RACE] = {"race", "Two accesses conflict, and nothing orders them.",
                            "Two accesses touch the same byte, at least one of them writes, and "
                            "nothing makes one finish before the other starts. That is a bug even "
                            "if this run gave the right answer.",
                            true},
    [ORIEL_FINDING_DEADLOCK] = {"deadlock", "PEs wait for something that cannot come.",
                                "Each of these PEs waits for a flag, a lock or a collective call, "
                                "and no PE that could end its wait is still running.",
                                false},
    [ORIEL_FINDING_MISMATCH] = {"mismatch", "PEs disagree about a collective call.",
                                "All PEs of a team must make the same collective calls in the same "
                                "order. That includes shmem_malloc, shmem_free and shmem_finalize.",
                                false},
    [ORIEL_FINDING_MISUSE] = {"misuse", "A call breaks a rule of OpenSHMEM.",
                              "A call has an argument that the standard forbids, or comes at a "
                              "time or from a thread that it forbids.",
                              true},
    [ORIEL_FINDING_OVERRUN] = {"overrun", "An access runs past the end of its object.",
                               "A call, a load or a store reaches memory outside the array or the "
                               "block in which it starts.",
                               true},
    [ORIEL_FINDING_USE_AFTER_FREE] = {"use-after-free", "Memory is used after its end.",
                                      "Memory is used after it was freed or went out of scope, "
                                      "perhaps by a non-blocking call that is not yet complete.",
                                      true},
    [ORIEL_FINDING_UNINITIALIZED] = {"uninitialized", "Memory is read that nothing wrote.",
                                     "A new block from shmem_malloc can hold any value, and the "
                                     "program uses such a value.",
                                     true},
    [ORIEL_FINDING_CRASH] = {"crash", "A PE got a fatal signal.",
                             "A PE made an invalid memory access, failed an assertion, or got "
                             "another signal that ends it.",
                             false},
    [ORIEL_FINDING_TIMEOUT] = {"timeout", "The job did not end in time.",
                               "The job reached its time limit. The report says where each thread "
                               "was.",
                               false},
    [ORIEL_FINDING_UNCHECKED] = {"unchecked", "The checker could not look at something.",
                                 "A part of the run was beyond what the checker can see, so a "
                                 "fault there would have gone unreported.",
                                 false},
    [ORIEL_FINDING_SUSPICIOUS] = {"suspicious", "A call is legal, but most likely a slip.",
                                  "The types of the data, a count, or the calls around this one "
                                  "suggest that it does not do what its author meant.",
                                  true},
};
