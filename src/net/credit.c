#include "net/credit.h"

void oriel_credit_accept(struct oriel_account *account, size_t share, size_t granted,
                         size_t acknowledged) {
    size_t most = oriel_credit_bytes(account, share) + 2 * acknowledged;
    size_t bytes = granted < most ? granted : most;
    account->extra_kib = (uint16_t)(bytes > share ? (bytes - share) / 1024 : 0);
}

size_t oriel_credit_grant(struct oriel_askers *askers, int pe, size_t allowance) {
    enum { SHORTEST_PERIOD = 256, REQUESTS_AN_ASKER = 4 };
    if (++askers->requests > SHORTEST_PERIOD + REQUESTS_AN_ASKER * askers->count)
        *askers = (struct oriel_askers){.earlier_count = askers->count};
    uint64_t *word = &askers->seen[pe % ORIEL_ASKER_BITS / 64], bit = UINT64_C(1) << pe % 64;
    askers->count += !(*word & bit);
    *word |= bit;
    return allowance /
           (askers->count > askers->earlier_count ? askers->count : askers->earlier_count);
}
