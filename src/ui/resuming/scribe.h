/* Writes the newest of a run of texts on a thread of its own, so that no key waits for a disk. */
#pragma once

#include "base/error.h"

struct scribe;

/* Runs on the scribe's thread, at most once a second. The tag is that of the text. */
typedef bool scribe_work(void *context, const char *text, int tag, struct error *error);

struct scribe *scribe_start(scribe_work *work, void *context);

/* Takes over the text, in place of any that is still waiting. */
void scribe_hand(struct scribe *scribe, char *text, int tag);

/* False, with the cause, if the latest writing failed. */
bool scribe_check(struct scribe *scribe, struct error *error);

/* Writes what is waiting first. */
void scribe_stop(struct scribe *scribe);
