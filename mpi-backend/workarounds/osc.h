/* Open MPI's choice of a one-sided component (osc), before MPI_Init. */
#ifndef ORIEL_MPI_BACKEND_WORKAROUNDS_OSC_H
#define ORIEL_MPI_BACKEND_WORKAROUNDS_OSC_H

#include <stdbool.h>

/* Whether neither the user nor the site has made a choice that Oriel should keep. */
bool oriel_osc_is_default(bool one_host);

/* Sets OMPI_MCA_osc, unless it is set. */
void oriel_osc_choose(void);

/* Whether this host has no RDMA device. */
bool oriel_osc_lacks_rdma(void);

/* Whether osc/ucx would decline for want of a device, and no setting of anyone's concerns it. */
bool oriel_osc_ucx_is_unusable(void);

/* Sets OMPI_MCA_osc to all other components, unless it is set. */
void oriel_osc_leave_out_ucx(void);

/* Whether the choice in force leaves osc/pt2pt to carry the traffic. */
bool oriel_osc_is_pt2pt(void);

#endif
