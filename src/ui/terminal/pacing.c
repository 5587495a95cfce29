#include "pacing.h"

#include "base/progress.h"
#include "base/units.h"
#include "terminal.h"

enum {
    PATIENCE_MILLISECONDS = 5000
};

static const char REQUEST[] = "\033[5n";

static void renew_patience(struct pacing *pacing)
{
    pacing->give_up_at = clock_nanoseconds() + PATIENCE_MILLISECONDS * NANOSECONDS_PER_MILLISECOND;
}

/* The first request goes ahead of its screen, so the reply precedes any key typed at it. */
void pacing_before_screen(struct pacing *pacing)
{
    if (!pacing->should_probe || pacing->may_have_rival)
        return;
    terminal_send(REQUEST);
    pacing->should_probe = false;
}

void pacing_after_screen(struct pacing *pacing)
{
    if (!pacing->gets_receipts)
        return;
    terminal_send(REQUEST);
    if (pacing->awaited++ == 0)
        renew_patience(pacing);
}

void pacing_take_receipt(struct pacing *pacing)
{
    pacing->gets_receipts = true;
    if (pacing->awaited > 0)
        pacing->awaited--;
    renew_patience(pacing);
}

/* A rival that lost the race for a reply would sleep in its read, and take the next key. */
void pacing_take_key(struct pacing *pacing)
{
    pacing->may_have_rival = false;
}

int pacing_delay(struct pacing *pacing, int allowed)
{
    if (pacing->awaited <= allowed)
        return 0;
    int64_t delay = (pacing->give_up_at - clock_nanoseconds()) / NANOSECONDS_PER_MILLISECOND;
    if (delay > 0)
        return (int)delay;
    pacing->gets_receipts = false;
    pacing->awaited = 0;
    return 0;
}
