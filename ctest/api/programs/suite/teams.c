/* Teams: the predefined handles, and the splits that are easy to get wrong. models.c has the rest.
 */
#include "suite.h"

static shmem_team_t world = SHMEM_TEAM_WORLD, shared = SHMEM_TEAM_SHARED,
                    invalid = SHMEM_TEAM_INVALID;

static void predefined_teams(void) {
    EXPECT(shmem_team_my_pe(world) == me && shmem_team_n_pes(world) == npes);
    EXPECT_EQ(shmem_team_translate_pe(shared, shmem_team_my_pe(shared), world), me);
    EXPECT_EQ(shmem_team_translate_pe(shared, shmem_team_n_pes(shared), world), -1);
    EXPECT_EQ(shmem_team_translate_pe(world, -1, world), -1);
    EXPECT_EQ(shmem_team_sync(shared), 0);
    EXPECT_EQ(shmem_sync(world), 0);
}

static void invalid_team(void) {
    shmem_team_config_t config;
    shmem_team_t made[3] = {world, world, world};
    EXPECT(shmem_team_my_pe(invalid) == -1 && shmem_team_n_pes(invalid) == -1);
    EXPECT_EQ(shmem_team_translate_pe(invalid, 0, world), -1);
    EXPECT_EQ(shmem_team_translate_pe(world, 0, invalid), -1);
    EXPECT(shmem_team_get_config(invalid, SHMEM_TEAM_NUM_CONTEXTS, &config) != 0);
    EXPECT(shmem_team_split_strided(invalid, 0, 1, 1, NULL, 0, &made[0]) != 0);
    EXPECT(shmem_team_split_2d(invalid, 1, NULL, 0, &made[1], NULL, 0, &made[2]) != 0);
    for (int i = 0; i < 3; i++) EXPECT_EQ(made[i], invalid);
    shmem_team_destroy(invalid);
}

static int contexts_of(shmem_team_t team) {
    shmem_team_config_t config = {.num_contexts = -7};
    EXPECT_EQ(shmem_team_get_config(team, 0, NULL), 0);
    EXPECT_EQ(shmem_team_get_config(team, 0, &config), 0);
    EXPECT_EQ(config.num_contexts, -7);
    EXPECT_EQ(shmem_team_get_config(team, SHMEM_TEAM_NUM_CONTEXTS, &config), 0);
    return config.num_contexts;
}

static void configuration(void) {
    const shmem_team_config_t two = {.num_contexts = 2}, three = {.num_contexts = 3};
    const long mask = SHMEM_TEAM_NUM_CONTEXTS;
    shmem_team_t teams[4];
    EXPECT_EQ(shmem_team_split_strided(world, 0, 1, npes, &two, mask, &teams[0]), 0);
    EXPECT_EQ(shmem_team_split_strided(teams[0], 0, 1, npes, &two, 0, &teams[1]), 0);
    EXPECT_EQ(shmem_team_split_2d(world, npes + 5, &three, mask, &teams[2], &two, mask, &teams[3]),
              0);
    EXPECT(shmem_team_n_pes(teams[2]) == npes && shmem_team_n_pes(teams[3]) == 1);
    for (int i = 0; i < 4; i++) {
        EXPECT_EQ(contexts_of(teams[i]), ((int[]){2, 0, 3, 2})[i]);
        shmem_team_destroy(teams[i]);
    }
}

static void team_of_one(void) {
    shmem_team_t team = world;
    EXPECT_EQ(shmem_team_split_strided(world, npes - 1, 0, 1, NULL, 0, &team), 0);
    EXPECT_EQ(shmem_team_n_pes(team), me == npes - 1 ? 1 : -1);
    shmem_team_destroy(team);
}

static void child_outlives_parent(void) {
    static int mine, order[MAX_PES];
    shmem_team_t reversed = split_reversed(), restored;
    EXPECT_EQ(shmem_team_my_pe(reversed), npes - 1 - me);
    EXPECT_EQ(shmem_team_split_strided(reversed, npes - 1, -1, npes, NULL, 0, &restored), 0);
    shmem_team_destroy(reversed);
    mine = me;
    EXPECT_EQ(shmem_int_fcollect(restored, order, &mine, 1), 0);
    for (int pe = 0; pe < npes; pe++) EXPECT_EQ(order[pe], pe);
    shmem_team_destroy(restored);
}

void check_teams(void) {
    predefined_teams();
    invalid_team();
    configuration();
    team_of_one();
    child_outlives_parent();
}
