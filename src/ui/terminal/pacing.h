/*
 * Keeps screens from queueing up on a slow link. SSH takes megabytes without blocking a write, so
 * only the terminal can tell how far behind it is. Each screen is followed by a request for the
 * terminal's status, whose reply is a receipt. A terminal that sends none is never waited for.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PACING_RECEIPT "\033[0n"

struct pacing {
    bool should_probe;   /* to learn whether it replies */
    bool may_have_rival; /* for the reply: ssh, in a pipeline, reads the terminal until it ends */
    bool gets_receipts;
    int awaited;        /* screens that have no receipt yet */
    int64_t give_up_at; /* when those receipts count as lost */
};

void pacing_before_screen(struct pacing *pacing);
void pacing_after_screen(struct pacing *pacing);
void pacing_take_receipt(struct pacing *pacing);
void pacing_take_key(struct pacing *pacing);

/* The milliseconds to wait for a receipt, or 0 if no more than `allowed` screens are on the way. */
int pacing_delay(struct pacing *pacing, int allowed);
