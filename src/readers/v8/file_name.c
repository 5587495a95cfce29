/* Node's name for a snapshot: Heap.DATE.TIME.PID.THREAD.NUMBER.heapsnapshot. */
#include "../series/names.h"
#include "snapshot.h"

#include <time.h>

/* It is the local time of a place that we do not know, which serves for differences. */
static int64_t nanoseconds_of(int date, int time)
{
    struct tm parts = {
        .tm_year = date / 10000 - 1900,
        .tm_mon = date / 100 % 100 - 1,
        .tm_mday = date % 100,
        .tm_hour = time / 10000,
        .tm_min = time / 100 % 100,
        .tm_sec = time % 100,
    };
    return timegm(&parts) * NANOSECONDS_PER_SECOND;
}

bool snapshot_read_file_name(struct span name, struct heap_moment *moment)
{
    int64_t date;
    int64_t time;
    bool is_nodes = span_take_suffix(&name, ".heapsnapshot") &&
                    name_take_number(&name, ".", &moment->sequence) &&
                    name_take_number(&name, ".", &moment->thread) &&
                    name_take_number(&name, ".", &moment->process) &&
                    name_take_number(&name, ".", &time) &&
                    name_take_number(&name, "Heap.", &date) && date >= 19710101 &&
                    date < 21000101 && time < 240000;
    if (is_nodes) {
        moment->owner = hash_bytes(name.start, name.length);
        moment->time = nanoseconds_of((int)date, (int)time);
    }
    return is_nodes;
}
