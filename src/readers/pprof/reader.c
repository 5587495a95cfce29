/* The top level of a profile. */
#include "pprof.h"

bool pprof_fail(const struct pprof *pprof, const char *place, const char *cause)
{
    return error_set(pprof->error,
                     "byte %td of the pprof data: %s; the file is damaged or cut off, so copy or "
                     "record it again",
                     place - pprof->file.start, cause);
}

bool pprof_string(const struct pprof *pprof, struct span place, uint64_t index, string_id *string)
{
    bool exists = index < pprof->strings.count;
    *string = exists ? pprof->strings.items[index] : NO_STRING;
    return exists || pprof->is_cut_off ||
           pprof_fail(pprof, place.start, "it refers to a string that is not in the file");
}

static bool file_field(struct pprof *pprof, const struct wire_field *field)
{
    if (!pprof_field_fits(field))
        return false;
    if (field->number == PROFILE_COMMENT)
        return wire_append_numbers(field, &pprof->comments);

    if (field->number == PROFILE_STRING)
        ARRAY_PUSH(pprof->strings, builder_string(pprof->builder, field->bytes));
    else if (field->number <= PROFILE_FUNCTION && field->number != PROFILE_SAMPLE)
        ARRAY_PUSH(pprof->messages[field->number], field->bytes);
    else if (field->number < PROFILE_FIELDS)
        pprof->numbers[field->number] = field->value;
    return true;
}

/* Leaves `file` at the fields that are whole. */
static bool sort_fields(struct pprof *pprof)
{
    struct wire wire = wire_open(pprof->file);
    const char *place = wire.cursor;
    for (struct wire_field field; wire_next(&wire, &field); place = wire.cursor)
        if (!file_field(pprof, &field))
            return pprof_fail(pprof, place, "a field has the wrong type");
    if (wire.fault == WIRE_MALFORMED)
        return pprof_fail(pprof, place, "no field can start like this");

    pprof->is_cut_off |= wire.fault == WIRE_CUT_OFF;
    pprof->file = span_between(pprof->file.start, place);
    if (pprof->strings.count > 0 && pprof->strings.items[0] != NO_STRING)
        return pprof_fail(pprof, pprof->file.start, "the first string is not the empty one");
    return true;
}

/* Takes back what an export left in the comments. */
static bool read_notes(const struct pprof *pprof)
{
    struct builder *builder = pprof->builder;
    ARRAY_EACH (index, pprof->comments) {
        string_id comment;
        if (!pprof_string(pprof, pprof->file, *index, &comment))
            return false;

        const char *text = builder_text(builder, comment);
        if (take_incomplete_note(span_of(text), builder))
            continue;
        if (text_starts_with(text, PPROF_NOTE_WARNING))
            builder_warn(builder, "%.2000s", text + sizeof PPROF_NOTE_WARNING - 1);
        else if (text_starts_with(text, PPROF_NOTE_COMMAND) && !builder_recording(builder)->command)
            builder_set_command(builder, string_copy(text + sizeof PPROF_NOTE_COMMAND - 1));
    }
    return true;
}

/* A heap profile tells its time, but not its process. One with a duration is a difference. */
static void note_moment(const struct pprof *pprof)
{
    uint64_t time = pprof->numbers[PROFILE_TIME];
    bool is_of_heap = trace_metric_of_kind(builder_trace(pprof->builder), METRIC_LEAK) != NO_ID;
    struct heap_moment moment = {
        .is_snapshot = is_of_heap && pprof->numbers[PROFILE_DURATION] == 0,
        .time = time < COST_LIMIT ? (int64_t)time : 0,
    };
    builder_set_moment(pprof->builder, moment);

    uint64_t period = pprof->numbers[PROFILE_PERIOD];
    if (is_of_heap && period > 1 && period < COST_LIMIT)
        builder_set_sampling_period(pprof->builder, (int64_t)period);
}

static void pprof_free(struct pprof *pprof)
{
    for (size_t i = 0; i < COUNT_OF(pprof->messages); i++)
        ARRAY_FREE(pprof->messages[i]);
    ARRAY_FREE(pprof->comments);
    ARRAY_FREE(pprof->strings);
    ARRAY_FREE(pprof->exponents);
    ARRAY_FREE(pprof->locations);
    id_map_free(&pprof->location_index);
    ARRAY_FREE(pprof->tags);
    id_map_free(&pprof->tag_trie);
    ARRAY_FREE(pprof->track_of_node);
}

static bool read_profile(struct input *input, struct builder *builder, struct error *error)
{
    struct span file = input_peek(input, (size_t)PPROF_SIZE_LIMIT + 1);
    if (file.length > PPROF_SIZE_LIMIT)
        return error_set(error,
                         "its pprof data is larger than the limit of %d GiB; record a shorter run",
                         PPROF_SIZE_LIMIT >> 30);
    if (!input_check(input, error))
        return false;

    struct pprof pprof = {
        .builder = builder,
        .error = error,
        .file = file,
        .is_cut_off = input->ending != INPUT_COMPLETE,
    };
    bool is_read = sort_fields(&pprof) && read_notes(&pprof) && pprof_read_metrics(&pprof) &&
                   pprof_read_code(&pprof) && pprof_read_samples(&pprof);
    builder_extend(builder, (int64_t)pprof.numbers[PROFILE_DURATION]);
    note_moment(&pprof);
    input->has_partial_line = pprof.is_cut_off;
    pprof_free(&pprof);
    return is_read;
}

const struct reader pprof_reader = {
    .name = "pprof",
    .recognise = pprof_recognise,
    .read = read_profile,
};
