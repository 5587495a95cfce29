/* Between the recorder and one keeper: a socket for messages, and shared memory for figures. */
#pragma once

#include "base/units.h"
#include "model/ids.h"

#include <stdatomic.h>
#include <sys/types.h>

enum message_kind {
    /* To the keeper. */
    MESSAGE_STOP,
    MESSAGE_SIGNAL, /* number */

    /* From it. An empty path means that there is no such file. */
    MESSAGE_TRACE_PATH,
    MESSAGE_COUNTERS_PATH,
    MESSAGE_FORMER_PATH,
    MESSAGE_STARTED, /* the process and its name */
    MESSAGE_WARNING,
    MESSAGE_FAILURE,
    MESSAGE_LEFT_RUNNING,
    MESSAGE_OVER, /* the exit status */
};

struct message {
    enum message_kind kind;
    int number;
    char text[8 * 1024];
};

/* The text may be NULL. Nobody need be listening, and this never waits. */
void link_send(int socket, enum message_kind kind, int number, const char *text);

enum link_state {
    LINK_QUIET,
    LINK_MESSAGE,
    LINK_CLOSED,
};

enum link_state link_receive(int socket, struct message *message);

struct gauges {
    _Atomic int64_t allocations;
    _Atomic int64_t live_bytes;
    _Atomic int64_t file_bytes;
};

struct board {
    _Atomic instant epoch;  /* when the first recording began, on the monotonic clock; or 0 */
    struct gauges gauges[]; /* for each keeper */
};
