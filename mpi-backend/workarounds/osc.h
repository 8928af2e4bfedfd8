/* Open MPI's choice of a one-sided component (osc), before MPI_Init. */
#ifndef ORIEL_MPI_BACKEND_WORKAROUNDS_OSC_H
#define ORIEL_MPI_BACKEND_WORKAROUNDS_OSC_H

#include <stdbool.h>

/* Whether neither the user nor the site has made a choice that Oriel should keep. */
bool oriel_osc_is_default(bool one_host);

/* Sets OMPI_MCA_osc, unless it is set. */
void oriel_osc_choose(void);

/* Whether osc/ucx would decline for want of a device, and no setting of anyone's concerns it. */
bool oriel_osc_ucx_is_unusable(void);

/* Sets OMPI_MCA_osc to all other components, unless it is set. */
void oriel_osc_leave_out_ucx(void);

/* Whether osc/pt2pt may carry the traffic. Without UCX that shows only after MPI has started, when
 * it is too late to ask for a thread level that pt2pt accepts. */
bool oriel_osc_is_pt2pt(void);

#endif
