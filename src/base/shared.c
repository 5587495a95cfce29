#include "base/shared.h"

#include "base/memory.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Stands before the value. */
struct header {
    _Alignas(max_align_t) stamp stamp;
    size_t users;
    void (*clear)(void *value);
};

stamp stamp_next(void)
{
    static _Atomic stamp last;
    return ++last;
}

void *shared_new(size_t size, void (*clear)(void *value))
{
    struct header *header = memory_zeroed(1, sizeof *header + size);
    *header = (struct header){ .stamp = stamp_next(), .users = 1, .clear = clear };
    return header + 1;
}

void *shared_hold(void *value)
{
    if (value)
        ((struct header *)value)[-1].users++;
    return value;
}

void shared_release(void *value)
{
    if (!value)
        return;
    struct header *header = (struct header *)value - 1;
    assert(header->users > 0);
    if (--header->users > 0)
        return;
    header->clear(value);
    free(header);
}

stamp shared_stamp(const void *value)
{
    return ((const struct header *)value)[-1].stamp;
}
