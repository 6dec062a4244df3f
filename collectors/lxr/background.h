/* The background thread. Between pauses it applies decrements, and marks and sweeps for the backup trace. Decrements
 * come first whenever any are waiting, as they free memory soonest. */
#ifndef LXR_BACKGROUND_H
#define LXR_BACKGROUND_H

void background_initialize(void);

/* At the end of a pause: wakes the thread, if there is work for it. */
void background_wake(void);

#endif
