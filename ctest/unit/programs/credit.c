/* What a receiver grants, and what its senders make of that. */
#include "net/credit.h"
#include "expect.h"

enum { ALLOWANCE = 4 << 20, SHARE = 8 << 10, BATCH = 64 << 10, SENDERS = 100, ROUNDS = 2000 };

static struct oriel_askers askers;
static struct oriel_account accounts[SENDERS];

/* Each of the first `senders` asks once. Returns the credit that they then have together. */
static size_t round_of(int senders) {
    size_t total = 0;
    for (int pe = 0; pe < senders; pe++) {
        size_t before = oriel_credit_bytes(&accounts[pe], SHARE);
        oriel_credit_accept(&accounts[pe], SHARE, oriel_credit_grant(&askers, pe, ALLOWANCE),
                            BATCH);
        size_t after = oriel_credit_bytes(&accounts[pe], SHARE);
        EXPECT(after >= SHARE && after <= before + 2UL * BATCH);
        total += after;
    }
    return total;
}

static size_t settled(int senders) {
    for (int round = 0; round < ROUNDS; round++) round_of(senders);
    return round_of(senders);
}

int main(void) {
    EXPECT_EQ(settled(1), ALLOWANCE);
    round_of(SENDERS);
    for (int round = 0; round < ROUNDS; round++) EXPECT(round_of(SENDERS) <= ALLOWANCE);
    EXPECT(round_of(SENDERS) > ALLOWANCE / 2);
    EXPECT_EQ(settled(2), ALLOWANCE); /* those that have stopped asking are forgotten */
    oriel_credit_accept(accounts, SHARE, 0, BATCH);
    EXPECT_EQ(oriel_credit_bytes(accounts, SHARE), SHARE);
    return 0;
}
