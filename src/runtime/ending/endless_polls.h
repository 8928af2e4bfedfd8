/* Once another PE has exited, finds out whether this one polls in a loop that it cannot end by
 * itself. It then counts as blocked. */
#ifndef ORIEL_RUNTIME_ENDING_ENDLESS_POLLS_H
#define ORIEL_RUNTIME_ENDING_ENDLESS_POLLS_H

/* Any thread may call this, and more than once. */
void oriel_endless_polls_watch(void);

/* For when this PE has exited too. */
void oriel_endless_polls_stop(void);

#endif
