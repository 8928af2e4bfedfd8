/* The figures that describe a cluster, and the forms in which ORIEL_PREDICT gives them.
 * docs/prediction.md explains each. */
#ifndef ORIEL_TOOLS_SIMULATE_PREDICT_FIGURES_H
#define ORIEL_TOOLS_SIMULATE_PREDICT_FIGURES_H

#include "base/call.h"

/* Times are in nanoseconds, and rates in bytes a nanosecond. */
struct oriel_figures {
    double latency;      /* of a small message, one way, with the overhead at both ends */
    double bandwidth;    /* of a host's link, in each direction */
    double overhead;     /* CPU time for a message, at each end */
    double copy;         /* the rate at which a CPU sends or receives a message's data */
    double issue, apply; /* CPU time for an operation in a batch, at its origin and its target */
    double interruption; /* what a computing PE loses when its progress thread answers a request */
    double memory;       /* the rate of a copy within a host */
    double atomic;       /* an atomic within a host */
    bool rdma;           /* puts and gets need no software at their target */
};

extern struct oriel_figures oriel_figures;

/* Reads presets, figures or a file of them. Ends the job if any is bad. */
void oriel_figures_read(struct oriel_site site, const char *network);

#endif
