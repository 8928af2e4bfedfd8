#include "collectives/network.h"

#include "base/errors.h"
#include "base/limits.h"
#include "base/segments.h"
#include "base/wait.h"
#include "collectives/combine.h"
#include "collectives/pacing.h"
#include "direct/access.h"
#include "mpi-backend/messages.h"

#include <stdlib.h>

enum { NOBODY = -1, SMALL_BYTES = 1024 };

/* One direction of an exchange. */
struct buffer {
    int rank;
    const void *data;
    size_t bytes;
};

static const struct buffer nothing = {NOBODY, NULL, 0};

struct exchange {
    bool sending, receiving;
    struct oriel_request send, receive;
    struct oriel_arrival arrival;
    struct oriel_member_wait sender, receiver;
};

static bool exchanged(void *state) {
    struct exchange *e = state;
    if (e->receiving && oriel_mpi_test(&e->receive, &e->arrival)) e->receiving = false;
    if (e->receiving) return oriel_member_not_ready(&e->sender);
    return !e->sending || oriel_mpi_test(&e->send, NULL) || oriel_member_not_ready(&e->receiver);
}

static size_t next_piece(struct buffer *buffer, const void **data) {
    size_t most = oriel_limit(ORIEL_MAX_MESSAGE, 4096);
    size_t bytes = buffer->bytes < most ? buffer->bytes : most;
    *data = buffer->data;
    buffer->bytes -= bytes;
    if (buffer->bytes == 0)
        buffer->rank = NOBODY;
    else
        buffer->data = (const char *)buffer->data + bytes;
    return bytes;
}

/* `one_way` says that the collective can end for this PE before the receiver of `out` has begun. */
static void send_and_receive(const struct oriel_call *call, const struct oriel_group *group,
                             struct buffer out, struct buffer in, bool one_way) {
    while (out.rank != NOBODY || in.rank != NOBODY) {
        struct exchange e = {.sending = out.rank != NOBODY,
                             .receiving = in.rank != NOBODY,
                             .sender = {.call = call, .group = group, .rank = in.rank},
                             .receiver = {.call = call, .group = group, .rank = out.rank}};
        const void *data = NULL;
        size_t expected = 0;
        /* If a message is too long for its buffer, MPICH 4.0 aborts with a message of its own.
         * Small ones are received into this larger buffer, so that Oriel can report a wrong
         * count. */
        char oversized[SMALL_BYTES];
        if (e.sending) {
            int pe = oriel_group_member(group, out.rank);
            size_t bytes = next_piece(&out, &data);
            bool waits = one_way && oriel_pacing_must_wait(pe, bytes);
            e.send =
                (waits ? oriel_mpi_send_synchronous : oriel_mpi_send)(data, bytes, pe, group->tag);
        }
        if (e.receiving) {
            int pe = oriel_group_member(group, in.rank);
            expected = next_piece(&in, &data);
            e.receive = expected < sizeof oversized
                            ? oriel_mpi_receive(oversized, sizeof oversized, pe, group->tag)
                            : oriel_mpi_receive((void *)data, expected, pe, group->tag);
        }
        oriel_wait_for_mpi(call, exchanged, &e);
        if (e.arrival.bytes != expected)
            oriel_fail(call->site,
                       "this PE expects %zu bytes from PE %d, which gave %s; all PEs must make the "
                       "same collective call with the same count",
                       expected, e.arrival.pe, e.arrival.bytes < expected ? "fewer" : "more");
        if (expected > 0 && expected < sizeof oversized) memcpy((void *)data, oversized, expected);
    }
}

static void exchange(const struct oriel_call *call, const struct oriel_group *group,
                     struct buffer out, struct buffer in) {
    send_and_receive(call, group, out, in, false);
}

void oriel_network_exchange(const struct oriel_call *call, const struct oriel_group *group,
                            int rank, const void *out, void *in, size_t bytes) {
    exchange(call, group, (struct buffer){rank, out, bytes}, (struct buffer){rank, in, bytes});
}

static void exchange_one_way(const struct oriel_collective *c, struct buffer out,
                             struct buffer in) {
    send_and_receive(&c->call, c->group, out, in, true);
}

/* The member `distance` places after this PE, round the group. */
static int neighbour(const struct oriel_group *group, int distance) {
    return (group->rank + distance + group->members.size) % group->members.size;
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

void oriel_network_sync(const struct oriel_call *call, const struct oriel_group *group) {
    for (int distance = 1; distance < group->members.size; distance *= 2)
        exchange(call, group, (struct buffer){neighbour(group, distance), NULL, 0},
                 (struct buffer){neighbour(group, -distance), NULL, 0});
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

/* The data of `count` members from `first`: the part before the end of the group, or the part that
 * wraps round it. */
static struct buffer run_of(const struct layout *layout, int rank, int first, int count,
                            bool wrapped) {
    int end = first + count, over = end > layout->members ? end - layout->members : 0;
    size_t from = offset_of(layout, wrapped ? 0 : first);
    size_t to = offset_of(layout, wrapped ? over : end - over);
    return to > from ? (struct buffer){rank, layout->all + from, to - from} : nothing;
}

/* Bruck's algorithm. A PE holds the data of consecutive members, starting with itself, and each
 * round doubles their number. */
void oriel_network_gather(const struct oriel_call *call, const struct oriel_group *group, char *all,
                          const void *mine, size_t bytes, const size_t *offsets) {
    struct layout layout = {all, bytes, offsets, group->members.size};
    if (bytes > 0) copy_unless_same(all + offset_of(&layout, group->rank), mine, bytes);
    for (int held = 1; held < layout.members; held *= 2) {
        int count = held < layout.members - held ? held : layout.members - held;
        int to = neighbour(group, -held), from = neighbour(group, held);
        for (int wrapped = 0; wrapped < 2; wrapped++)
            exchange(call, group, run_of(&layout, to, group->rank, count, wrapped),
                     run_of(&layout, from, from, count, wrapped));
    }
}

static void collect(struct oriel_collective *c, size_t bytes) {
    size_t members = (size_t)c->group->members.size;
    struct scratch scratch;
    size_t *offsets = (void *)scratch_open(&scratch, &c->call, (members + 1) * sizeof *offsets);
    offsets[0] = 0;
    oriel_network_gather(&c->call, c->group, (char *)(offsets + 1), &bytes, sizeof bytes, NULL);
    for (size_t i = 0; i < members; i++) offsets[i + 1] += offsets[i];
    oriel_require_symmetric(c->call.site, "dest", c->dest, offsets[members], ORIEL_WRITE);
    oriel_network_gather(&c->call, c->group, c->dest, c->source, bytes, offsets);
    c->collected = offsets[members] / oriel_type_size(c->type);
    scratch_close(&scratch);
}

/* A binomial tree. */
static void broadcast(const struct oriel_collective *c, size_t bytes) {
    int members = c->group->members.size, place = neighbour(c->group, -c->root), reach = 1;
    while (reach < members && !(place & reach)) reach *= 2;
    if (place != 0)
        exchange(&c->call, c->group, nothing,
                 (struct buffer){neighbour(c->group, -reach), c->dest, bytes});
    const void *data = place == 0 ? c->source : c->dest;
    for (reach /= 2; reach > 0; reach /= 2)
        if (place + reach < members)
            exchange_one_way(c, (struct buffer){neighbour(c->group, reach), data, bytes}, nothing);
    if (place == 0 && !c->sync) copy_unless_same(c->dest, c->source, bytes);
}

static void move_block(const struct oriel_collective *c, struct buffer out, struct buffer in) {
    if (out.rank == c->group->rank)
        memmove((void *)in.data, out.data, out.bytes);
    else
        exchange(&c->call, c->group, out, in);
}

/* The last piece is never a full one, even if that makes it empty. So members with different counts
 * always disagree about the size of some piece. */
static void move_strided_block(const struct oriel_collective *c, int to, const char *source,
                               int from, char *dest) {
    size_t size = oriel_type_size(c->type), most = oriel_network_packed_bytes() / size;
    size_t source_step = c->source_stride * size, dest_step = c->dest_stride * size;
    size_t room = (c->count < most ? c->count : most) * size;
    struct scratch scratch;
    char *out = scratch_open(&scratch, &c->call, 2 * room), *in = out + room;
    for (size_t done = 0; done <= c->count; done += most) {
        size_t count = c->count - done < most ? c->count - done : most;
        oriel_direct_copy_strided(out, size, source + done * source_step, source_step, size, count);
        move_block(c, (struct buffer){to, out, count * size},
                   (struct buffer){from, in, count * size});
        oriel_direct_copy_strided(dest + done * dest_step, dest_step, in, size, size, count);
    }
    scratch_close(&scratch);
}

void oriel_network_exchange_blocks(const struct oriel_collective *c, int to, int from) {
    size_t block = c->count * oriel_type_size(c->type);
    const char *source = (const char *)c->source + (size_t)to * block * c->source_stride;
    char *dest = (char *)c->dest + (size_t)from * block * c->dest_stride;
    if (c->dest_stride > 1 || c->source_stride > 1)
        move_strided_block(c, to, source, from, dest);
    else
        move_block(c, (struct buffer){to, source, block}, (struct buffer){from, dest, block});
}

static void alltoall(const struct oriel_collective *c) {
    for (int distance = c->group->members.size - 1; distance >= 0; distance--)
        oriel_network_exchange_blocks(c, neighbour(c->group, distance),
                                      neighbour(c->group, -distance));
}

/* Recursive doubling. The members beyond a power of two hand their data to a partner first. Both
 * sides of an exchange put the lower member's operand on the left, so both get the same bits. */
static void reduce_by_doubling(const struct oriel_collective *c, size_t bytes, char *theirs) {
    oriel_combine_fn *combine = oriel_combiner(c->reduction, c->type);
    int me = c->group->rank, members = c->group->members.size;
    int power = 1 << (31 - __builtin_clz((unsigned)members));
    const void *mine = c->source;
    if (me >= power) {
        exchange(&c->call, c->group, (struct buffer){me - power, mine, bytes}, nothing);
        exchange(&c->call, c->group, nothing, (struct buffer){me - power, c->dest, bytes});
        return;
    }
    if (me + power < members) {
        exchange(&c->call, c->group, nothing, (struct buffer){me + power, theirs, bytes});
        combine(c->dest, mine, theirs, c->count);
        mine = c->dest;
    }
    for (int bit = 1; bit < power; bit *= 2, mine = c->dest) {
        exchange(&c->call, c->group, (struct buffer){me ^ bit, mine, bytes},
                 (struct buffer){me ^ bit, theirs, bytes});
        combine(c->dest, me & bit ? theirs : mine, me & bit ? mine : theirs, c->count);
    }
    copy_unless_same(c->dest, mine, bytes);
    if (me + power < members)
        exchange(&c->call, c->group, (struct buffer){me + power, c->dest, bytes}, nothing);
}

/* Splits the data into one share for each member. Returns where each starts, and then the end. */
static size_t *split_into_shares(const struct oriel_collective *c) {
    size_t members = (size_t)c->group->members.size, size = oriel_type_size(c->type);
    size_t *offsets = oriel_allocate(members + 1, sizeof *offsets);
    for (size_t i = 0; i < members; i++)
        offsets[i + 1] = offsets[i] + (c->count / members + (i < c->count % members)) * size;
    return offsets;
}

/* A share goes once round the ring, and each member combines its own part into it. The finished
 * shares are then gathered. */
static void reduce_in_ring(const struct oriel_collective *c, char *theirs) {
    oriel_combine_fn *combine = oriel_combiner(c->reduction, c->type);
    size_t members = (size_t)c->group->members.size, size = oriel_type_size(c->type);
    size_t *offsets = split_into_shares(c);
    char *dest = c->dest;
    const char *source = c->source;
    for (int step = 1; step < (int)members; step++) {
        int out = neighbour(c->group, -step), in = neighbour(c->group, -step - 1);
        size_t in_bytes = offsets[in + 1] - offsets[in];
        char *received = dest == source ? theirs : dest + offsets[in];
        exchange(&c->call, c->group,
                 (struct buffer){neighbour(c->group, 1), (step == 1 ? source : dest) + offsets[out],
                                 offsets[out + 1] - offsets[out]},
                 (struct buffer){neighbour(c->group, -1), received, in_bytes});
        combine(dest + offsets[in], received, source + offsets[in], in_bytes / size);
    }
    oriel_network_gather(&c->call, c->group, dest, NULL, 0, offsets);
    free(offsets);
}

/* This sends as few bytes as the ring, but in log n rounds. It is Bruck's gather run backwards: a
 * PE holds partial results for consecutive shares, starting with its own, and each round passes the
 * further half of them on. The finished shares are then gathered. */
static void reduce_by_halving(const struct oriel_collective *c, size_t bytes, char *theirs) {
    oriel_combine_fn *combine = oriel_combiner(c->reduction, c->type);
    int members = c->group->members.size;
    /* A member with a smaller count would wait in these rounds, and now gets an error instead. */
    struct oriel_collective empty = *c;
    empty.count = 0;
    reduce_by_doubling(&empty, 0, theirs);

    size_t *offsets = split_into_shares(c);
    struct layout layout = {c->dest, 0, offsets, members};
    copy_unless_same(c->dest, c->source, bytes);
    for (int kept = 1 << (31 - __builtin_clz((unsigned)members - 1)); kept > 0; kept /= 2) {
        int count = kept < members - kept ? kept : members - kept;
        int to = neighbour(c->group, kept), from = neighbour(c->group, -kept);
        for (int wrapped = 0; wrapped < 2; wrapped++) {
            struct buffer own = run_of(&layout, from, c->group->rank, count, wrapped);
            exchange(&c->call, c->group, run_of(&layout, to, to, count, wrapped),
                     (struct buffer){own.rank, theirs, own.bytes});
            combine((void *)own.data, theirs, own.data, own.bytes / oriel_type_size(c->type));
        }
    }
    oriel_network_gather(&c->call, c->group, c->dest, NULL, 0, offsets);
    free(offsets);
}

static void reduce(const struct oriel_collective *c, size_t bytes) {
    size_t members = (size_t)c->group->members.size;
    bool in_ring = members > 1 && bytes / members >= oriel_limit(ORIEL_RING_SHARE_BYTES, 256);
    size_t share = c->dest == c->source ? bytes / members + oriel_type_size(c->type) : 0;
    struct scratch scratch;
    char *theirs = scratch_open(&scratch, &c->call, in_ring ? share : bytes);
    if (in_ring)
        reduce_in_ring(c, theirs);
    else if (members > 1 && bytes >= oriel_limit(ORIEL_HALVING_BYTES, 1024))
        reduce_by_halving(c, bytes, theirs);
    else
        reduce_by_doubling(c, bytes, theirs);
    scratch_close(&scratch);
}

/* A PE holds the sum over consecutive members, ending with itself, and each round doubles their
 * number. */
static void scan(const struct oriel_collective *c, size_t bytes) {
    oriel_combine_fn *combine = oriel_combiner(c->reduction, c->type);
    bool exclusive = c->op == ORIEL_EXSCAN;
    int me = c->group->rank, members = c->group->members.size;
    struct scratch scratch;
    char *theirs = scratch_open(&scratch, &c->call, exclusive ? 2 * bytes : bytes);
    char *through = exclusive ? theirs + bytes : c->dest;
    copy_unless_same(through, c->source, bytes);
    if (exclusive && me == 0) memset(c->dest, 0, bytes);
    for (int distance = 1; distance < members; distance *= 2) {
        exchange_one_way(
            c, me + distance < members ? (struct buffer){me + distance, through, bytes} : nothing,
            me >= distance ? (struct buffer){me - distance, theirs, bytes} : nothing);
        if (me < distance) continue;
        combine(through, theirs, through, c->count);
        if (exclusive && distance == 1) memcpy(c->dest, theirs, bytes);
        if (exclusive && distance > 1) combine(c->dest, theirs, c->dest, c->count);
    }
    scratch_close(&scratch);
}

void oriel_network_collective(struct oriel_collective *c) {
    size_t bytes = c->count * oriel_type_size(c->type);
    switch (c->op) {
    case ORIEL_BROADCAST: broadcast(c, bytes); break;
    case ORIEL_COLLECT: collect(c, bytes); break;
    case ORIEL_FCOLLECT:
        oriel_network_gather(&c->call, c->group, c->dest, c->source, bytes, NULL);
        c->collected = c->count * (size_t)c->group->members.size;
        break;
    case ORIEL_ALLTOALL: alltoall(c); break;
    case ORIEL_REDUCE: reduce(c, bytes); break;
    default: scan(c, bytes);
    }
}
