#include "otf2_records.h"

#include "readers/otf2/relay.h"
#include "wrap.h"

#include <string.h>

/* A letter for each field, so that a record holds only what the child could send. */
static const struct shape {
    const char *name;
    const char *fields;
} shapes[] = {
    [RECORD_FAULT] = { "fault", "" },
    [RECORD_DONE] = { "done", "" },
    [RECORD_STRING] = { "string", "i" },
    [RECORD_CLOCK] = { "clock", "LLL" },
    [RECORD_HOST] = { "host", "ii" },
    [RECORD_GROUP] = { "group", "iii" },
    [RECORD_LOCATION] = { "location", "Li3iL" },
    [RECORD_REGION] = { "region", "iiii" },
    [RECORD_SOURCE] = { "source", "iii" },
    [RECORD_CONTEXT] = { "context", "iiii" },
    [RECORD_ATTRIBUTE] = { "attribute", "ii" },
    [RECORD_MEMBER] = { "member", "iii3BL" },
    [RECORD_CLASS] = { "class", "i2ii" },
    [RECORD_INSTANCE] = { "instance", "ii4L" },
    [RECORD_BEGIN] = { "begin", "2" },
    [RECORD_ENTER] = { "enter", "Li" },
    [RECORD_LEAVE] = { "leave", "Li" },
    [RECORD_CONTEXT_ENTER] = { "in", "Li" },
    [RECORD_CONTEXT_LEAVE] = { "out", "Li" },
    [RECORD_CONTEXT_SAMPLE] = { "sample", "Li" },
    [RECORD_ALLOCATED] = { "allocated", "LL" },
    [RECORD_FREED] = { "freed", "LL" },
    [RECORD_READING] = { "reading", "Li43L" },
    [RECORD_COMMAND_WORD] = { "word", "Li" },
    [RECORD_OTHER_EVENT] = { "other", "L" },
};

static struct span unread;
static bool is_in_events;

void otf2_records_play(struct span lines)
{
    unread = lines;
}

/* L has 64 bits and i has 32, B is a base, and a digit counts the values of an enum. */
static uint64_t fit(uint64_t number, char field)
{
    if (field == 'L')
        return number;
    if (field == 'i')
        return (uint32_t)number;
    if (field == 'B')
        return number == 2 ? 2 : 10;
    return number % (uint64_t)(field - '0');
}

static bool parse_record(struct span line, struct record *record)
{
    enum record_kind kind = 0;
    while (kind < COUNT_OF(shapes) && !span_starts_with(line, shapes[kind].name))
        kind++;
    if (kind == COUNT_OF(shapes) || (kind > RECORD_DONE && is_in_events != (kind >= RECORD_BEGIN)))
        return false;

    char *text = span_copy(line);
    char *cursor = text + strlen(shapes[kind].name);
    record->kind = kind;
    record->field_count = strlen(shapes[kind].fields);
    for (size_t i = 0; i < record->field_count; i++)
        record->fields[i] = fit(strtoull(cursor, &cursor, 10), shapes[kind].fields[i]);
    record->text = span_trim((struct span){ line.start + (cursor - text), strlen(cursor) });
    free(text);
    return true;
}

WRAP(bool, relay_start,
     (struct relay * relay, const struct relay_job *job, struct progress *progress,
      struct error *error))
{
    (void)relay;
    (void)progress;
    (void)error;
    is_in_events = job->location_count > 0;
    return true;
}

WRAP(bool, relay_next, (struct relay * relay, struct record *record))
{
    (void)relay;
    for (struct span line; span_next_line(&unread, &line);)
        if (parse_record(line, record))
            return true;
    return false;
}

WRAP(void, relay_stop, (struct relay * relay))
{
    (void)relay;
}
