#include "collectives/network.h"

#include "base/errors.h"
#include "base/segments.h"
#include "base/wait.h"
#include "collectives/combine.h"
#include "direct/access.h"
#include "mpi-backend/messages.h"

#include <stdlib.h>

enum { NOBODY = -1, SMALL_BYTES = 1024, RING_SHARE_BYTES = 32 << 10 };

/* One direction of an exchange. */
struct leg {
    int rank;
    const void *data;
    size_t bytes;
};

static const struct leg no_leg = {NOBODY, NULL, 0};

struct exchange {
    bool sending, receiving;
    struct oriel_request send, receive;
    struct oriel_arrival arrival;
};

static bool exchanged(void *state) {
    struct exchange *e = state;
    if (e->receiving && oriel_mpi_test(&e->receive, &e->arrival)) e->receiving = false;
    if (e->receiving) return false;
    return !e->sending || oriel_mpi_test(&e->send, NULL);
}

static size_t next_piece(struct leg *leg, const void **data) {
    size_t bytes = leg->bytes < ORIEL_MAX_MESSAGE ? leg->bytes : ORIEL_MAX_MESSAGE;
    *data = leg->data;
    leg->bytes -= bytes;
    if (leg->bytes == 0)
        leg->rank = NOBODY;
    else
        leg->data = (const char *)leg->data + bytes;
    return bytes;
}

static void exchange(const struct oriel_call *call, const struct oriel_team *team, struct leg out,
                     struct leg in) {
    while (out.rank != NOBODY || in.rank != NOBODY) {
        struct exchange e = {.sending = out.rank != NOBODY, .receiving = in.rank != NOBODY};
        const void *data = NULL;
        size_t expected = 0;
        /* MPICH 4.0 ends the job in its own words if a message is too long for its buffer. */
        char roomy[SMALL_BYTES];
        if (e.sending) {
            int pe = oriel_pe_set_member(&team->members, out.rank);
            size_t bytes = next_piece(&out, &data);
            e.send = oriel_mpi_send(data, bytes, pe, team->tag);
        }
        if (e.receiving) {
            int pe = oriel_pe_set_member(&team->members, in.rank);
            expected = next_piece(&in, &data);
            e.receive = expected < sizeof roomy
                            ? oriel_mpi_receive(roomy, sizeof roomy, pe, team->tag)
                            : oriel_mpi_receive((void *)data, expected, pe, team->tag);
        }
        oriel_wait_for_mpi(call, exchanged, &e);
        if (e.arrival.bytes != expected)
            oriel_fail(call->site,
                       "this PE expects %zu bytes from PE %d, which gave %s; all PEs must make the "
                       "same collective call with the same count",
                       expected, e.arrival.pe, e.arrival.bytes < expected ? "fewer" : "more");
        if (expected > 0 && expected < sizeof roomy) memcpy((void *)data, roomy, expected);
    }
}

/* The member `distance` places after this PE, round the team. */
static int neighbour(const struct oriel_team *team, int distance) {
    return (team->rank + distance + team->members.size) % team->members.size;
}

struct scratch {
    char *bytes;
    _Alignas(16) char small[SMALL_BYTES];
};

static char *scratch_open(struct scratch *scratch, const struct oriel_call *call, size_t bytes) {
    scratch->bytes = bytes <= SMALL_BYTES ? scratch->small : malloc(bytes);
    if (!scratch->bytes) oriel_fail(call->site, "no memory for a buffer of %zu bytes", bytes);
    return scratch->bytes;
}

static void scratch_close(struct scratch *scratch) {
    if (scratch->bytes != scratch->small) free(scratch->bytes);
}

static void copy_unless_same(void *dest, const void *source, size_t bytes) {
    if (dest != source && bytes > 0) memmove(dest, source, bytes);
}

void oriel_message_sync(const struct oriel_call *call, const struct oriel_team *team) {
    for (int distance = 1; distance < team->members.size; distance *= 2)
        exchange(call, team, (struct leg){neighbour(team, distance), NULL, 0},
                 (struct leg){neighbour(team, -distance), NULL, 0});
}

struct layout {
    char *all;
    size_t bytes;
    const size_t *offsets;
    int members;
};

static size_t offset_of(const struct layout *layout, int member) {
    return layout->offsets ? layout->offsets[member] : (size_t)member * layout->bytes;
}

/* The data of `count` members from `first`: the part before the end of the team, or the part that
 * wraps round it. */
static struct leg run_of(const struct layout *layout, int rank, int first, int count,
                         bool wrapped) {
    int end = first + count, over = end > layout->members ? end - layout->members : 0;
    size_t from = offset_of(layout, wrapped ? 0 : first);
    size_t to = offset_of(layout, wrapped ? over : end - over);
    return to > from ? (struct leg){rank, layout->all + from, to - from} : no_leg;
}

/* Each round doubles the run of members, starting at itself, whose data a PE holds. */
void oriel_message_gather(const struct oriel_call *call, const struct oriel_team *team, char *all,
                          const void *mine, size_t bytes, const size_t *offsets) {
    struct layout layout = {all, bytes, offsets, team->members.size};
    if (bytes > 0) copy_unless_same(all + offset_of(&layout, team->rank), mine, bytes);
    for (int held = 1; held < layout.members; held *= 2) {
        int count = held < layout.members - held ? held : layout.members - held;
        int to = neighbour(team, -held), from = neighbour(team, held);
        for (int wrapped = 0; wrapped < 2; wrapped++)
            exchange(call, team, run_of(&layout, to, team->rank, count, wrapped),
                     run_of(&layout, from, from, count, wrapped));
    }
}

static void collect(struct oriel_collective *c, size_t bytes) {
    size_t members = (size_t)c->team->members.size;
    struct scratch scratch;
    size_t *offsets = (void *)scratch_open(&scratch, &c->call, (members + 1) * sizeof *offsets);
    offsets[0] = 0;
    oriel_message_gather(&c->call, c->team, (char *)(offsets + 1), &bytes, sizeof bytes, NULL);
    for (size_t i = 0; i < members; i++) offsets[i + 1] += offsets[i];
    oriel_require_symmetric(c->call.site, "dest", c->dest, offsets[members], ORIEL_WRITE);
    oriel_message_gather(&c->call, c->team, c->dest, c->source, bytes, offsets);
    c->collected = offsets[members] / oriel_type_size(c->type);
    scratch_close(&scratch);
}

/* A binomial tree. */
static void broadcast(const struct oriel_collective *c, size_t bytes) {
    int members = c->team->members.size, place = neighbour(c->team, -c->root), reach = 1;
    while (reach < members && !(place & reach)) reach *= 2;
    if (place != 0)
        exchange(&c->call, c->team, no_leg,
                 (struct leg){neighbour(c->team, -reach), c->dest, bytes});
    const void *data = place == 0 ? c->source : c->dest;
    for (reach /= 2; reach > 0; reach /= 2)
        if (place + reach < members)
            exchange(&c->call, c->team, (struct leg){neighbour(c->team, reach), data, bytes},
                     no_leg);
    if (place == 0 && !c->team->active_set) copy_unless_same(c->dest, c->source, bytes);
}

static void alltoall(const struct oriel_collective *c, size_t block) {
    size_t size = oriel_type_size(c->type);
    bool strided = c->dest_stride > 1 || c->source_stride > 1;
    struct scratch scratch;
    char *packed = scratch_open(&scratch, &c->call, strided ? 2 * block : 0);
    for (int distance = c->team->members.size - 1; distance >= 0; distance--) {
        int to = neighbour(c->team, distance), from = neighbour(c->team, -distance);
        const char *source = (const char *)c->source + (size_t)to * block * c->source_stride;
        char *dest = (char *)c->dest + (size_t)from * block * c->dest_stride;
        const char *out = strided ? packed : source;
        char *in = strided ? packed + block : dest;
        if (strided)
            oriel_direct_copy_strided(packed, size, source, c->source_stride * size, size,
                                      c->count);
        if (distance == 0)
            memmove(in, out, block);
        else
            exchange(&c->call, c->team, (struct leg){to, out, block},
                     (struct leg){from, in, block});
        if (strided)
            oriel_direct_copy_strided(dest, c->dest_stride * size, in, size, size, c->count);
    }
    scratch_close(&scratch);
}

/* Recursive doubling. The members beyond a power of two hand their data to a partner first. Both
 * sides of an exchange put the lower member's operand on the left, so both get the same bits. */
static void reduce_small(const struct oriel_collective *c, size_t bytes, char *theirs) {
    oriel_combine_fn *combine = oriel_combiner(c->reduction, c->type);
    int me = c->team->rank, members = c->team->members.size;
    int core = 1 << (31 - __builtin_clz((unsigned)members));
    const void *mine = c->source;
    if (me >= core) {
        exchange(&c->call, c->team, (struct leg){me - core, mine, bytes}, no_leg);
        exchange(&c->call, c->team, no_leg, (struct leg){me - core, c->dest, bytes});
        return;
    }
    if (me + core < members) {
        exchange(&c->call, c->team, no_leg, (struct leg){me + core, theirs, bytes});
        combine(c->dest, mine, theirs, c->count);
        mine = c->dest;
    }
    for (int bit = 1; bit < core; bit *= 2, mine = c->dest) {
        exchange(&c->call, c->team, (struct leg){me ^ bit, mine, bytes},
                 (struct leg){me ^ bit, theirs, bytes});
        combine(c->dest, me & bit ? theirs : mine, me & bit ? mine : theirs, c->count);
    }
    copy_unless_same(c->dest, mine, bytes);
    if (me + core < members)
        exchange(&c->call, c->team, (struct leg){me + core, c->dest, bytes}, no_leg);
}

/* Each share goes once round the ring, growing, and ends complete at its own member. */
static void reduce_large(const struct oriel_collective *c, char *theirs) {
    oriel_combine_fn *combine = oriel_combiner(c->reduction, c->type);
    size_t members = (size_t)c->team->members.size, size = oriel_type_size(c->type);
    size_t *offsets = oriel_allocate(members + 1, sizeof *offsets);
    for (size_t i = 0; i < members; i++)
        offsets[i + 1] = offsets[i] + (c->count / members + (i < c->count % members)) * size;
    char *dest = c->dest;
    const char *source = c->source;
    for (int step = 1; step < (int)members; step++) {
        int out = neighbour(c->team, -step), in = neighbour(c->team, -step - 1);
        size_t in_bytes = offsets[in + 1] - offsets[in];
        char *landing = dest == source ? theirs : dest + offsets[in];
        exchange(&c->call, c->team,
                 (struct leg){neighbour(c->team, 1), (step == 1 ? source : dest) + offsets[out],
                              offsets[out + 1] - offsets[out]},
                 (struct leg){neighbour(c->team, -1), landing, in_bytes});
        combine(dest + offsets[in], landing, source + offsets[in], in_bytes / size);
    }
    oriel_message_gather(&c->call, c->team, dest, NULL, 0, offsets);
    free(offsets);
}

static void reduce(const struct oriel_collective *c, size_t bytes) {
    size_t members = (size_t)c->team->members.size;
    bool large = members > 1 && bytes / members >= RING_SHARE_BYTES;
    size_t share = c->dest == c->source ? bytes / members + oriel_type_size(c->type) : 0;
    struct scratch scratch;
    char *theirs = scratch_open(&scratch, &c->call, large ? share : bytes);
    if (large)
        reduce_large(c, theirs);
    else
        reduce_small(c, bytes, theirs);
    scratch_close(&scratch);
}

/* Each round doubles the run of members, ending at itself, that a PE has summed. */
static void scan(const struct oriel_collective *c, size_t bytes) {
    oriel_combine_fn *combine = oriel_combiner(c->reduction, c->type);
    bool exclusive = c->op == ORIEL_EXSCAN;
    int me = c->team->rank, members = c->team->members.size;
    struct scratch scratch;
    char *theirs = scratch_open(&scratch, &c->call, exclusive ? 2 * bytes : bytes);
    char *through = exclusive ? theirs + bytes : c->dest;
    copy_unless_same(through, c->source, bytes);
    if (exclusive && me == 0) memset(c->dest, 0, bytes);
    for (int distance = 1; distance < members; distance *= 2) {
        exchange(&c->call, c->team,
                 me + distance < members ? (struct leg){me + distance, through, bytes} : no_leg,
                 me >= distance ? (struct leg){me - distance, theirs, bytes} : no_leg);
        if (me < distance) continue;
        combine(through, theirs, through, c->count);
        if (exclusive && distance == 1) memcpy(c->dest, theirs, bytes);
        if (exclusive && distance > 1) combine(c->dest, theirs, c->dest, c->count);
    }
    scratch_close(&scratch);
}

void oriel_message_collective(struct oriel_collective *c) {
    size_t bytes = c->count * oriel_type_size(c->type);
    switch (c->op) {
    case ORIEL_BROADCAST: broadcast(c, bytes); break;
    case ORIEL_COLLECT: collect(c, bytes); break;
    case ORIEL_FCOLLECT:
        oriel_message_gather(&c->call, c->team, c->dest, c->source, bytes, NULL);
        c->collected = c->count * (size_t)c->team->members.size;
        break;
    case ORIEL_ALLTOALL: alltoall(c, bytes); break;
    case ORIEL_REDUCE: reduce(c, bytes); break;
    default: scan(c, bytes);
    }
}
