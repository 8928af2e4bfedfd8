/* When a thread exits, osc/ucx destroys its connections under no lock, although another thread's
 * flush may be using them. So a thread's exit and the calls that flush take turns. */
#ifndef ORIEL_MPI_BACKEND_WORKAROUNDS_THREAD_EXITS_H
#define ORIEL_MPI_BACKEND_WORKAROUNDS_THREAD_EXITS_H

/* Call it before MPI starts: a thread runs the destructors of older keys first. */
void oriel_thread_exits_prepare(void);

/* The calling thread has used a window, so its exit must wait its turn. */
void oriel_thread_exits_watch(void);

/* Around a call that may flush. These do not nest. */
void oriel_thread_exits_hold(void);
void oriel_thread_exits_allow(void);

#endif
