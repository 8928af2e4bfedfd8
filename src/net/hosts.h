/* Which PEs can apply records for each other. Here a host is a set of PEs that map all of each
 * other's symmetric memory, so a PE that shares none is a host by itself. */
#ifndef ORIEL_NET_HOSTS_H
#define ORIEL_NET_HOSTS_H

#include <stdint.h>

/* A record names its PE in one byte, so a machine with more PEs counts as several hosts. */
enum { ORIEL_MOST_MATES = 255 };

extern __attribute__((visibility("hidden"))) struct oriel_hosts {
    int lowest; /* the first PE of this PE's host */
    int count;  /* of the hosts that have more than one PE */
    struct oriel_host_member {
        int host;      /* numbers those hosts; -1 for a PE that is alone */
        int next;      /* links the host's PEs in a ring */
        uint8_t mate;  /* its number on the host, from 1 */
        uint8_t mates; /* how many PEs the host has */
    } * by_pe;
    /* By mate and segment: where the memory of this PE's host lies. Mate 0 is this PE. */
    char *bases[ORIEL_MOST_MATES + 1][2];
} oriel_hosts;

/* Finds this PE's host. Records may come from then on. */
void oriel_hosts_start(void);

/* Takes every PE's `lowest`. Until then, each PE counts as alone. */
void oriel_hosts_learn(const int *lowest_by_pe);

void oriel_hosts_stop(void);

#endif
