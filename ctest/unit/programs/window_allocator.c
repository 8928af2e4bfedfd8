/* The window allocator against its rules. The model is the list of live contexts. */
#include "contexts/window_allocator.h"
#include "expect.h"
#include "seeded.h"

enum { MAX_WINDOWS = 9, SLOTS = 24, TEAMS = 3, THREADS = 3, NO_TEAM = -1 };

struct model {
    struct oriel_window_allocator allocator;
    struct oriel_window_rules rules;
    int reservations[TEAMS]; /* the allocator's counts */
    int promised[TEAMS];     /* the model's */
    struct window {
        int contexts, lender;
        uintptr_t thread;
    } windows[MAX_WINDOWS];
    struct context {
        bool live;
        int team, window;
    } contexts[SLOTS];
};

static void start(struct model *m, struct oriel_window_rules rules) {
    *m = (struct model){.rules = rules, .windows[0] = {.contexts = 1, .lender = NO_TEAM}};
    oriel_windows_init(&m->allocator, rules);
}

static int unpromised_windows(const struct model *m) {
    int count = 0;
    for (int w = 0; w < m->rules.windows; w++) count += m->windows[w].contexts == 0;
    for (int team = 0; team < TEAMS; team++) count -= m->promised[team];
    return count;
}

static bool is_open_to_all(const struct window *window) {
    return window->contexts && !window->thread && window->lender == NO_TEAM;
}

static int fewest_sharers(const struct model *m) {
    int fewest = m->windows[0].contexts;
    for (const struct window *w = m->windows; w < m->windows + m->rules.windows; w++)
        if (is_open_to_all(w) && w->contexts < fewest) fewest = w->contexts;
    return fewest;
}

static int window_of_thread(const struct model *m, uintptr_t thread) {
    for (int w = 0; thread && w < m->rules.windows; w++)
        if (m->windows[w].contexts && m->windows[w].thread == thread) return w;
    return -1;
}

static void create(struct model *m, struct context *context, int team, uintptr_t thread) {
    int chosen = oriel_windows_place(&m->allocator, thread, &m->reservations[team]);
    EXPECT(chosen >= 0 && chosen < m->rules.windows);
    struct window *window = &m->windows[chosen];
    if (!m->rules.private_windows) thread = 0;
    bool spare = unpromised_windows(m) > 0;
    if (window_of_thread(m, thread) >= 0) {
        EXPECT_EQ(chosen, window_of_thread(m, thread));
    } else if (m->promised[team] ||
               (spare && (thread || fewest_sharers(m) >= m->rules.threshold))) {
        EXPECT_EQ(window->contexts, 0);
        *window = (struct window){.thread = thread, .lender = m->promised[team] ? team : NO_TEAM};
        m->promised[team] -= window->lender == team;
    } else {
        EXPECT(is_open_to_all(window));
        if (spare) EXPECT(window->contexts < m->rules.threshold);
        if (m->rules.policy == ORIEL_PLACE_LEAST_USED)
            EXPECT_EQ(window->contexts, fewest_sharers(m));
    }
    window->contexts++;
    *context = (struct context){true, team, chosen};
}

static void destroy(struct model *m, struct context *context) {
    struct window *window = &m->windows[context->window];
    oriel_windows_release(&m->allocator, context->window);
    if (--window->contexts == 0 && window->lender != NO_TEAM) m->promised[window->lender]++;
    context->live = false;
}

static void replace_team(struct model *m, int team, int wanted) {
    for (struct context *c = m->contexts; c < m->contexts + SLOTS; c++)
        if (c->live && c->team == team) destroy(m, c);
    oriel_windows_unreserve(&m->allocator, &m->reservations[team]);
    m->promised[team] = 0;
    for (struct window *w = m->windows; w < m->windows + MAX_WINDOWS; w++)
        if (w->lender == team) w->lender = NO_TEAM;
    m->promised[team] = wanted < unpromised_windows(m) ? wanted : unpromised_windows(m);
    m->reservations[team] = oriel_windows_reserve(&m->allocator, wanted);
}

static void compare(const struct model *m) {
    for (int team = 0; team < TEAMS; team++) EXPECT_EQ(m->reservations[team], m->promised[team]);
    EXPECT_EQ(m->allocator.free - m->allocator.reserved, unpromised_windows(m));
    for (int w = 0; w < m->rules.windows; w++) {
        const struct window *window = &m->windows[w];
        EXPECT_EQ(m->allocator.windows[w].contexts, window->contexts);
        EXPECT_EQ(m->allocator.windows[w].state, !window->contexts ? ORIEL_WINDOW_FREE
                                                 : window->thread  ? ORIEL_WINDOW_PRIVATE
                                                                   : ORIEL_WINDOW_SHARED);
    }
}

static void seeded_sequence(uint64_t seed) {
    struct model m;
    start(&m, (struct oriel_window_rules){.windows = 1 + (int)(seed % MAX_WINDOWS),
                                          .policy = seed / 9 % 3,
                                          .threshold = 1 + (int)(seed / 27 % 3),
                                          .private_windows = seed / 81 % 3,
                                          .seed = seed});
    for (int step = 0; step < 400; step++) {
        struct context *context = &m.contexts[draw_below(&seed, SLOTS)];
        int team = (int)draw_below(&seed, TEAMS);
        uintptr_t thread = draw_below(&seed, 2) ? 1 + seed / 2 % THREADS : 0;
        if (draw_below(&seed, 20) == 0)
            replace_team(&m, team, (int)draw_below(&seed, 4));
        else if (context->live)
            destroy(&m, context);
        else
            create(&m, context, team, thread);
        compare(&m);
    }
    for (int team = 0; team < TEAMS; team++) replace_team(&m, team, 0);
    EXPECT(m.allocator.free == m.rules.windows - 1 && m.allocator.reserved == 0);
}

/* Fills the pool, and counts how often a placement is the window after the one before it. */
static int steps_in_turn(enum oriel_placement policy) {
    enum { WINDOWS = 4, EACH = 1000 };
    struct oriel_window_allocator allocator;
    int none = 0, last = 0, in_turn = 0;
    oriel_windows_init(&allocator, (struct oriel_window_rules){WINDOWS, policy, 1, true, 7});
    for (int i = 1; i < WINDOWS * EACH; i++) {
        int window = oriel_windows_place(&allocator, 0, &none);
        in_turn += window == (last + 1) % WINDOWS;
        last = window;
    }
    for (int w = 0; w < WINDOWS; w++) EXPECT(abs(allocator.windows[w].contexts - EACH) < EACH / 8);
    return in_turn;
}

int main(void) {
    for (uint64_t seed = 0; seed < 1000; seed++) seeded_sequence(seed);
    EXPECT_EQ(steps_in_turn(ORIEL_PLACE_ROUND_ROBIN), 3999);
    EXPECT(abs(steps_in_turn(ORIEL_PLACE_RANDOM) - 1000) < 125);
    return 0;
}
