#include "file_names.h"

#include "../series/names.h"

#include <string.h>

bool jemalloc_read_file_name(struct span name, struct heap_moment *moment)
{
    int64_t of_cause;
    bool is_known =
        span_take_suffix(&name, ".heap") &&
        (span_take_suffix(&name, ".f") || name_take_number(&name, ".i", &of_cause) ||
         name_take_number(&name, ".m", &of_cause) || name_take_number(&name, ".u", &of_cause)) &&
        name_take_number(&name, ".", &moment->sequence) &&
        name_take_number(&name, ".", &moment->process);
    moment->owner = hash_bytes(name.start, name.length);
    return is_known;
}

bool tcmalloc_read_file_name(struct span name, struct heap_moment *moment)
{
    if (!span_take_suffix(&name, ".heap"))
        return false;
    size_t length = name.length;
    if (!name_take_number(&name, ".", &moment->sequence) || length - name.length < strlen(".0001"))
        return false;

    moment->owner = hash_bytes(name.start, name.length);
    int64_t process;
    moment->process = name_take_number(&name, "_", &process) ? process : 0;
    return true;
}

bool go_read_file_name(struct span name, struct heap_moment *moment)
{
    (void)name;
    (void)moment;
    return false;
}
