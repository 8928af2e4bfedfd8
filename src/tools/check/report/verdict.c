#include "tools/check/report/verdict.h"

#include "base/clock.h"
#include "base/errors.h"
#include "core/team.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

enum { MOST_FINDINGS = 4096, TIMED_OUT = 124, PRINTING_MS = 10000 };

/* Fingerprints, in the order of their arrival and then zeros. */
struct finding_list {
    _Atomic uint64_t entries[MOST_FINDINGS];
};

static struct verdict {
    atomic_bool failed, has_suspicion, crashed, last_is_claimed, last_is_printed;
    struct finding_list reported, suppressed, warnings;
} private_verdict, *_Atomic verdict = &private_verdict;

void oriel_verdict_start(const struct oriel_call *call) {
    struct verdict *shared = oriel_runtime.host_memory(call, oriel_runtime.host, sizeof *shared);
    if (shared) verdict = shared;
    if (private_verdict.failed) oriel_verdict_fail();
    oriel_runtime.sync(call, oriel_runtime.world); /* each host has begun its SARIF file */
}

void oriel_verdict_fail(void) { verdict->failed = true; }

bool oriel_verdict_failed(void) { return verdict->failed; }

void oriel_verdict_crash(void) { verdict->crashed = true; }

bool oriel_verdict_crashed(void) { return verdict->crashed; }

static bool add_to(struct finding_list *list, uint64_t fingerprint) {
    for (size_t i = 0; i < MOST_FINDINGS; i++) {
        uint64_t known = list->entries[i];
        if (!known && atomic_compare_exchange_strong(&list->entries[i], &known, fingerprint)) break;
        if (known == fingerprint) return false;
    }
    return true;
}

bool oriel_verdict_add(uint64_t fingerprint, bool suppressed) {
    if (!suppressed) oriel_verdict_fail();
    return add_to(suppressed ? &verdict->suppressed : &verdict->reported, fingerprint);
}

bool oriel_verdict_add_warning(uint64_t fingerprint) {
    return add_to(&verdict->warnings, fingerprint);
}

bool oriel_verdict_add_suspicion(uint64_t fingerprint) {
    verdict->has_suspicion = true;
    return oriel_verdict_add_warning(fingerprint);
}

bool oriel_verdict_has(uint64_t fingerprint) {
    for (size_t i = 0; i < MOST_FINDINGS; i++)
        if (verdict->reported.entries[i] == fingerprint ||
            verdict->warnings.entries[i] == fingerprint)
            return true;
    return false;
}

bool oriel_verdict_claim_last_finding(void) {
    if (!atomic_exchange(&verdict->last_is_claimed, true)) return true;
    for (int ms = 0; ms < PRINTING_MS && !verdict->last_is_printed; ms++) oriel_sleep_ns(1000000);
    return !verdict->last_is_printed;
}

void oriel_verdict_last_finding_printed(void) { verdict->last_is_printed = true; }

bool oriel_verdict_has_findings(void) {
    return verdict->failed || verdict->has_suspicion || verdict->suppressed.entries[0];
}

static size_t length_of(const struct finding_list *list) {
    size_t length = 0;
    while (length < MOST_FINDINGS && list->entries[length]) length++;
    return length;
}

/* Collective: adds the other hosts' entries on PE 0. */
static void merge(const struct oriel_call *call, struct finding_list *list, size_t longest) {
    if (!longest) return;
    size_t total = longest * (size_t)oriel_runtime.job->npes;
    uint64_t *all = oriel_allocate(total, sizeof *all), *own = oriel_allocate(longest, sizeof *own);
    for (size_t i = 0; i < longest; i++) own[i] = list->entries[i];
    oriel_runtime.gather(call, oriel_runtime.world, all, own, longest * sizeof *own);
    for (size_t i = 0; oriel_runtime.job->pe == 0 && i < total; i++)
        if (all[i]) add_to(list, all[i]);
    free(all);
    free(own);
}

void oriel_verdict_summarize(const struct oriel_call *call) {
    uint64_t most[] = {verdict->failed, length_of(&verdict->reported),
                       length_of(&verdict->suppressed)};
    oriel_runtime.agree(call, oriel_runtime.world, ORIEL_OP_MAX, most, sizeof most / sizeof *most);
    if (most[0]) oriel_verdict_fail();
    merge(call, &verdict->reported, most[1]);
    merge(call, &verdict->suppressed, most[2]);
    if (oriel_runtime.job->pe != 0 || !(most[1] || most[2])) return;
    size_t reported = length_of(&verdict->reported), suppressed = length_of(&verdict->suppressed);
    struct oriel_site site = {call->site.routine, NULL};
    const char *plural = reported == 1 ? "" : "s";
    if (suppressed)
        oriel_note(site, "%zu finding%s, and %zu suppressed", reported, plural, suppressed);
    else
        oriel_note(site, "%zu finding%s", reported, plural);
}

int oriel_verdict_status(int status) {
    bool overrides = verdict->failed && status != TIMED_OUT;
    return overrides ? (int)oriel_runtime.settings->error_exitcode.value : status;
}
