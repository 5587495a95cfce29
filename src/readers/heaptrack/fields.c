#include "../words.h"
#include "heaptrack.h"

bool take_hex(struct span *fields, uint64_t *value)
{
    struct span rest = *fields;
    if (!word_to_unsigned(take_first_word(&rest), 16, value))
        return false;
    *fields = rest;
    return true;
}

bool take_all_hex(struct span fields, uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!take_hex(&fields, &values[i]))
            return false;
    return span_trim(fields).length == 0;
}

bool heaptrack_damaged(struct heaptrack *reader, const char *cause)
{
    damage_note(&reader->damage, reader->input->line, cause);
    return true;
}
