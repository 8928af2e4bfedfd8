#include "tools/simulate/predict/collectives.h"

#include "collectives/host_pairs.h"
#include "collectives/network.h"
#include "tools/common/runtime.h"
#include "tools/simulate/predict/cluster.h"
#include "tools/simulate/predict/figures.h"

#include <stdlib.h>

enum { HOST_ROUND_NS = 150, SYNCS_A_SPLIT = 3 };

static int *members, member_count;

/* The group's hosts, in the order of their first members. */
struct layout {
    int hosts, own_host, root_host;
    int most_mates;
    uint64_t *ready_ns, last_ready_ns; /* when each host's members have all come */
};

void oriel_collective_begins(const struct oriel_group *group) {
    free(members);
    member_count = group->members.size;
    members = oriel_allocate((size_t)member_count, sizeof *members);
    for (int rank = 0; rank < member_count; rank++) members[rank] = oriel_group_member(group, rank);
}

static struct layout find_layout(int root) {
    struct host {
        int number, mates;
    } *hosts = oriel_allocate((size_t)oriel_runtime.job->npes, sizeof *hosts);
    struct layout layout = {.ready_ns = oriel_allocate((size_t)member_count, sizeof(uint64_t))};
    for (int rank = 0; rank < member_count; rank++) {
        const struct oriel_simulated_pe *member = &oriel_cluster[members[rank]];
        struct host *host = &hosts[member->host];
        if (host->mates++ == 0) host->number = layout.hosts++;
        if (host->mates > layout.most_mates) layout.most_mates = host->mates;
        if (members[rank] == oriel_runtime.job->pe) layout.own_host = host->number;
        if (rank == root) layout.root_host = host->number;
        layout.ready_ns[host->number] =
            oriel_later(layout.ready_ns[host->number], member->ready_ns);
        layout.last_ready_ns = oriel_later(layout.last_ready_ns, member->ready_ns);
    }
    free(hosts);
    return layout;
}

static int rounds_for(int count) { return count > 1 ? 32 - __builtin_clz((unsigned)count - 1) : 0; }

static double link_ns(double bytes) {
    const struct oriel_figures *f = &oriel_figures;
    return bytes / (f->rdma || f->bandwidth < f->copy ? f->bandwidth : f->copy);
}

/* In a round of an exchange, a CPU without RDMA copies both what it sends and what it receives. */
static double exchange_ns(double bytes) {
    double copies_ns = oriel_figures.rdma ? 0 : 2 * bytes / oriel_figures.copy;
    return copies_ns > link_ns(bytes) ? copies_ns : link_ns(bytes);
}

/* Both in a dissemination and in a binomial tree, word from a host takes one hop for each bit of
 * its distance. */
static uint64_t heard_from(const struct layout *layout, int host, double hop_ns) {
    int distance = layout->own_host - host + (layout->own_host < host ? layout->hosts : 0);
    return layout->ready_ns[host] + oriel_whole_ns(__builtin_popcount((unsigned)distance) * hop_ns);
}

static uint64_t heard_from_all(const struct layout *layout) {
    uint64_t end_ns = 0;
    for (int host = 0; host < layout->hosts; host++)
        end_ns = oriel_later(end_ns, heard_from(layout, host, oriel_figures.latency));
    return end_ns;
}

/* What a reduction takes beyond a barrier. */
static double reduce_ns(int hosts, double bytes) {
    double latency = oriel_figures.latency, shares = bytes * (hosts - 1) / hosts;
    int rounds = rounds_for(hosts), more = (hosts & (hosts - 1)) != 0;
    double in_shares_ns = 2 * exchange_ns(shares) + shares / oriel_figures.memory;
    if (bytes / hosts >= ORIEL_RING_SHARE_BYTES) return (hosts - 1) * latency + in_shares_ns;
    if (bytes >= ORIEL_HALVING_BYTES) return 2 * rounds * latency + in_shares_ns;
    return more * latency + (rounds + more) * (exchange_ns(bytes) + bytes / oriel_figures.memory);
}

/* A host's members take turns with small blocks, and each sends its own large ones. */
static double alltoall_ns(const struct layout *layout, size_t block) {
    int mates = layout->most_mates, others = member_count - mates;
    if (layout->hosts < 2) return 0;
    bool packs =
        block <= ORIEL_BYTES_WORTH_A_MESSAGE / oriel_members_a_carrier(member_count, layout->hosts);
    int steps = packs ? (layout->hosts - 2) / mates + 1 : others;
    double own_ns = exchange_ns((double)others * (double)block);
    double shared_ns = (double)mates * others * (double)block / oriel_figures.bandwidth;
    return steps * oriel_figures.latency + (own_ns > shared_ns ? own_ns : shared_ns);
}

/* Every member takes part in each round, and so host-mates share their link. */
static double scan_ns(const struct layout *layout, double bytes) {
    int rounds = layout->hosts > 1 ? rounds_for(member_count) : 0;
    double total_ns = 0;
    for (int round = 0; round < rounds; round++) {
        int senders = 1 << round < layout->most_mates ? 1 << round : layout->most_mates;
        total_ns += oriel_figures.latency + link_ns(senders * bytes);
    }
    return total_ns + rounds_for(member_count) * bytes / oriel_figures.memory;
}

static uint64_t end_of(const struct oriel_collective *c, const struct layout *layout) {
    size_t size = c->op == ORIEL_SYNC || c->op == ORIEL_BARRIER ? 0 : oriel_type_size(c->type);
    double bytes = (double)(c->count * size), memory = oriel_figures.memory;
    double all = c->op == ORIEL_COLLECT ? (double)(c->collected * size) : bytes * member_count;
    int hosts = layout->hosts;
    switch (c->op) {
    case ORIEL_BROADCAST:
        return oriel_later(layout->ready_ns[layout->own_host],
                           heard_from(layout, layout->root_host, oriel_figures.latency) +
                               oriel_whole_ns(rounds_for(hosts) * link_ns(bytes))) +
               oriel_whole_ns(bytes / memory);
    case ORIEL_REDUCE:
        return heard_from_all(layout) +
               oriel_whole_ns(reduce_ns(hosts, bytes) +
                              (layout->most_mates > 1) * 2 * bytes / memory);
    case ORIEL_COLLECT:
    case ORIEL_FCOLLECT: {
        double sizes_ns = c->op == ORIEL_COLLECT ? rounds_for(hosts) * oriel_figures.latency : 0;
        return heard_from_all(layout) +
               oriel_whole_ns(sizes_ns + exchange_ns(all * (hosts - 1) / hosts) + all / memory);
    }
    case ORIEL_ALLTOALL:
        return layout->last_ready_ns +
               oriel_whole_ns(alltoall_ns(layout, c->count * size) + all / hosts / memory);
    case ORIEL_INSCAN:
    case ORIEL_EXSCAN: return layout->last_ready_ns + oriel_whole_ns(scan_ns(layout, bytes));
    default: return heard_from_all(layout);
    }
}

uint64_t oriel_collective_end_ns(const struct oriel_call *call) {
    const struct oriel_collective *c = (const void *)call;
    bool has_data = call->kind == ORIEL_CALL_COLLECTIVE;
    struct layout layout = find_layout(has_data && c->op == ORIEL_BROADCAST ? c->root : 0);
    uint64_t end_ns = has_data ? end_of(c, &layout) : heard_from_all(&layout);
    if (call->kind == ORIEL_CALL_TEAM)
        end_ns +=
            oriel_whole_ns((SYNCS_A_SPLIT - 1) * rounds_for(layout.hosts) * oriel_figures.latency);
    free(layout.ready_ns);
    return end_ns + (uint64_t)rounds_for(layout.most_mates) * HOST_ROUND_NS;
}
