/* What wakes the main loop besides keys: signals and the worker, as bytes on one pipe. */
#pragma once

#include <stdbool.h>

/* Any other event is a signal's number. */
enum {
    EVENT_WORK_DONE = 0
};

/* Starts catching signals, and returns the descriptor to poll. */
int events_open(void);
void events_close(void);

/* Safe in any thread and in a signal handler. */
void events_post(int event);

/* False when none is waiting. */
bool events_take(int *event);

/* Sends a signal to the process as if it were not caught. Returns if that only stops it. */
void events_raise_uncaught(int number);
