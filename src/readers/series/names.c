#include "names.h"

#include "base/words.h"

#include <string.h>

enum {
    MOST_DIGITS = 18
};

bool name_take_number(struct span *name, const char *before, int64_t *number)
{
    struct span rest = *name;
    struct span digits = take_last_digits(&rest);
    if (digits.length > MOST_DIGITS || !word_to_number(digits, number) ||
        !span_take_suffix(&rest, before))
        return false;
    *name = rest;
    return true;
}

bool moment_of_name(const struct reader *reader, const char *name, struct heap_moment *moment)
{
    struct span stem = span_of(name);
    if (!span_take_suffix(&stem, ".gz"))
        span_take_suffix(&stem, ".zst");
    return reader->read_name && reader->read_name(stem, moment);
}

/* Process numbers repeat from host to host, so each folder has its own. */
static uint64_t hash_folder(const char *path)
{
    char *folder = string_format("%.*s.", (int)(text_base_name(path) - path), path);
    char *whole = realpath(folder, NULL);
    uint64_t hash = whole ? hash_bytes(whole, strlen(whole)) : 0;
    free(whole);
    free(folder);
    return hash;
}

void moment_note(const struct reader *reader, struct builder *builder)
{
    if (!reader->read_name)
        return;

    const char *path = builder_recording(builder)->path;
    struct heap_moment moment = { 0 };
    if (moment_of_name(reader, text_base_name(path), &moment)) {
        uint64_t heap = hash_mix((uint64_t)moment.process, (uint64_t)moment.thread);
        moment.owner = hash_mix(hash_mix(moment.owner, heap), hash_folder(path)) | 1;
    } else {
        moment = (struct heap_moment){ 0 };
    }
    moment.is_snapshot = true;
    builder_set_moment(builder, moment);
}
