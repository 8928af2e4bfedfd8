/* A process ends with 0 when its last thread does, as after `main` has called pthread_exit. But
 * MPI's threads and Oriel's own would run on for ever. So once the thread that loaded the library
 * has ended, another one waits for the program's remaining threads, and then calls exit. */
#ifndef ORIEL_RUNTIME_ENDING_LAST_THREAD_H
#define ORIEL_RUNTIME_ENDING_LAST_THREAD_H

/* As the library is loaded. */
void oriel_watch_last_thread(void);

#endif
