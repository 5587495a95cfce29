/* What joining several runs needs, beyond what a diff does. */
#include "steps.h"

static bool base_names_differ(const struct trace *trace)
{
    struct string_table names;
    string_table_init(&names);
    ARRAY_EACH (recording, trace->recordings)
        if (!recording->is_base)
            string_table_intern(&names, span_of(text_base_name(recording_name(recording))));
    bool differ = names.starts.count - 1 == trace_merged_count(trace); /* less the empty string */
    string_table_free(&names);
    return differ;
}

static void label_with_file(struct trace *trace, struct track *track, const char *file)
{
    const char *own = trace_text(trace, track->label);
    char *label = string_format("%s%s%s", file, *own ? ": " : "", own);
    track->label = string_table_intern(&trace->strings, span_of(label));
    free(label);
}

void merge_name_tracks(struct trace *joined)
{
    bool omits_directories = base_names_differ(joined);
    int64_t next_process = 0;
    ARRAY_EACH (recording, joined->recordings) {
        if (recording->is_base)
            continue;

        const char *path = recording_name(recording);
        bool takes_number = false;
        for (uint32_t i = 0; i < recording->track_count; i++) {
            struct track *track = &joined->tracks.items[recording->first_track + i];
            if (track->process == NO_PROCESS || track->label == NO_STRING)
                label_with_file(joined, track, omits_directories ? text_base_name(path) : path);
            if (track->process == NO_PROCESS) {
                track->process = next_process;
                takes_number = true;
            }
        }
        next_process += takes_number;
    }
}

/* One counter going from one value to another. */
struct step {
    instant time;
    union counter_value from;
    union counter_value to;
};

typedef ARRAY(struct step) step_list;

static int compare_steps(const void *left, const void *right)
{
    return COMPARE(((const struct step *)left)->time, ((const struct step *)right)->time);
}

static void list_steps(const struct counter *counter, step_list *steps)
{
    union counter_value value = { 0 };
    ARRAY_EACH (run, counter->runs) {
        ARRAY_PUSH(*steps, (struct step){ run->start, value, run->value });
        value = run->value;
    }
}

static void add_steps(struct counter *sum, const step_list *steps)
{
    union counter_value value = { 0 };
    for (size_t i = 0; i < steps->count; i++) {
        const struct step *step = &steps->items[i];
        if (sum->type == COUNTER_REAL)
            value.as_real += step->to.as_real - step->from.as_real;
        else
            value.as_unsigned += step->to.as_unsigned - step->from.as_unsigned;
        if (i + 1 == steps->count || step[1].time != step->time)
            counter_add_sample(sum, step->time, value);
    }
}

static bool are_alike(const struct counter *left, const struct counter *right)
{
    return text_equals(left->name, right->name) && left->type == right->type &&
           text_equals(left->unit.name, right->unit.name) &&
           left->unit.decimals == right->unit.decimals;
}

/* The counters that are added to it leave the table. */
static void sum_into(struct trace *trace, size_t first)
{
    struct counter *sum = &trace->counters.items[first];
    struct counter own = *sum;
    step_list steps = { 0 };
    size_t kept = first + 1;
    for (size_t i = first + 1; i < trace->counters.count; i++) {
        struct counter *other = &trace->counters.items[i];
        if (!are_alike(sum, other)) {
            trace->counters.items[kept++] = *other;
            continue;
        }
        list_steps(other, &steps);
        own.sample_count += other->sample_count;
        own.last_sample = MAX(own.last_sample, other->last_sample);
        counter_free(other);
    }
    trace->counters.count = kept;
    if (steps.count == 0)
        return;

    list_steps(sum, &steps);
    ARRAY_SORT(steps, compare_steps);
    sum->runs.count = 0;
    add_steps(sum, &steps);
    sum->sample_count = own.sample_count;
    sum->last_sample = own.last_sample;
    ARRAY_FREE(steps);
}

void merge_sum_counters(struct trace *joined)
{
    for (size_t first = 0; first < joined->counters.count; first++)
        sum_into(joined, first);
}
