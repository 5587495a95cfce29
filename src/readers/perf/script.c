/* The text of `perf script`: for each sample a header line, and then its frames. */
#include "../reader.h"
#include "../words.h"
#include "chain.h"
#include "model/sample_log.h"

#include <inttypes.h>

enum {
    EVENT_LIMIT = 1024 /* each costs memory for every stack */
};

struct event {
    metric_id samples;
    metric_id period; /* NO_ID where perf printed none */
};

struct sample {
    struct event event;
    track_id track;
    instant time;
    int64_t period;
    bool has_frame_in_header; /* which gives way to a call chain, if one follows */
};

enum place {
    BETWEEN_SAMPLES,
    IN_SAMPLE,
    AFTER_SAMPLE, /* past a blank line, which may yet prove to be a stray one */
};

struct script {
    struct input *input;
    struct builder *builder;
    struct perf_layout layout;
    struct sample_log *log; /* NULL without times */
    struct damage damage;

    ARRAY(struct event) events;
    struct id_map event_of_name;
    struct id_map track_of_ids;

    enum place place;
    struct sample sample;
    struct chain chain;
};

static bool is_clock(const char *event)
{
    return text_starts_with(event, "cpu-clock") || text_starts_with(event, "task-clock");
}

/* The period comes first, since perf's own reports rank by it. */
static struct event add_event(struct builder *builder, const char *name, bool has_period)
{
    struct event event = { .period = NO_ID };
    if (has_period)
        event.period =
            builder_add_metric(builder, *name ? name : "period",
                               is_clock(name) ? UNIT_NANOSECONDS : UNIT_COUNT, METRIC_SUM);
    char *samples = string_format("%s%ssamples", name, *name ? "-" : "");
    event.samples = builder_add_metric(builder, samples, UNIT_COUNT, METRIC_SUM);
    free(samples);
    return event;
}

static struct event event_of(struct script *script, const struct perf_header *header)
{
    struct builder *builder = script->builder;
    string_id name = header->event.length > 0 ? builder_string(builder, header->event) : NO_STRING;
    uint32_t index = id_map_get(&script->event_of_name, name);
    if (index == NO_ID) {
        index = (uint32_t)script->events.count;
        id_map_set(&script->event_of_name, name, index);
        ARRAY_PUSH(script->events,
                   add_event(builder, trace_text(builder->trace, name), header->has_period));
    }
    return script->events.items[index];
}

/* A thread is renamed as it runs, and its last name says most. Without ids, names must do. */
static track_id track_of(struct script *script, const struct perf_header *header)
{
    struct builder *builder = script->builder;
    string_id name = builder_string(builder, header->thread_name);
    uint64_t key = header->has_thread ? (uint64_t)header->process << 32 | (uint32_t)header->thread
                                      : (uint64_t)1 << 63 | name;
    track_id track = id_map_get(&script->track_of_ids, key);
    if (track == NO_ID) {
        int64_t thread =
            header->has_thread ? header->thread : (int64_t)builder->trace->tracks.count;
        track = builder_add_track(builder,
                                  (struct track){ .process = header->process, .thread = thread });
        id_map_set(&script->track_of_ids, key, track);
    }
    builder->trace->tracks.items[track].label = name;
    return track;
}

static void charge(struct script *script, site_id site, metric_id metric, int64_t amount)
{
    instant time = script->sample.time;
    struct activity activity = {
        .site = site, .metric = metric, .from = time, .to = time, .amount = amount
    };
    if (script->log)
        sample_log_add(script->log, script->builder, activity);
    else
        builder_add_cost(script->builder, metric, site, amount);
}

static void end_sample(struct script *script)
{
    if (script->place == BETWEEN_SAMPLES)
        return;
    script->place = BETWEEN_SAMPLES;

    const struct sample *sample = &script->sample;
    stack_id stack = chain_take_stack(&script->chain);
    site_id site = builder_site(
        script->builder, (struct site){ .stack = stack, .track = sample->track, .type = NO_ID });
    charge(script, site, sample->event.samples, 1);
    if (sample->event.period != NO_ID)
        charge(script, site, sample->event.period, sample->period);
}

static void note_damage(struct script *script, const char *cause)
{
    damage_note(&script->damage, script->input->line, cause);
}

static void begin_sample(struct script *script, const struct perf_header *header)
{
    end_sample(script);
    script->place = IN_SAMPLE;
    script->sample = (struct sample){
        .event = event_of(script, header),
        .track = track_of(script, header),
        .time = header->time,
        .period = header->has_period ? header->period : 1,
    };
    if (header->has_period != (script->sample.event.period != NO_ID))
        note_damage(script, "only some samples of this event have a period");

    struct perf_frame_line frame;
    if (header->tail.length > 0 && perf_find_frame_in_tail(header->tail, &frame)) {
        chain_add(&script->chain, &frame);
        script->sample.has_frame_in_header = true;
    }
}

static bool read_header(struct script *script, struct span line)
{
    struct perf_header header;
    if (!perf_parse_header(line, &header))
        return false;

    struct perf_layout layout = perf_layout_of(&header);
    if (layout.has_time == script->layout.has_time &&
        layout.has_event == script->layout.has_event) {
        /* With neither, it is any line that ends in a number, as a frame's may. */
        if (!layout.has_time && !layout.has_event && script->place == IN_SAMPLE)
            return false;
        begin_sample(script, &header);
        return true;
    }

    if (layout.has_time) {
        end_sample(script);
        note_damage(script, "its columns differ from the first sample's");
    }
    return layout.has_time;
}

static bool read_frame(struct script *script, struct span line)
{
    struct perf_frame_line frame;
    if (!perf_parse_frame(line, &frame))
        return false;
    if (script->place == BETWEEN_SAMPLES) {
        note_damage(script, "a frame outside any sample");
        return true;
    }

    if (script->sample.has_frame_in_header)
        script->chain.links.count = 0;
    script->sample.has_frame_in_header = false;
    script->place = IN_SAMPLE;
    chain_add(&script->chain, &frame);
    return true;
}

static bool read_source_line(struct script *script, struct span line)
{
    struct perf_source_line source;
    if (script->chain.links.count == 0 || !perf_parse_source_line(line, &source))
        return false;
    chain_set_source(&script->chain, &source);
    return true;
}

static void read_comment(struct script *script, struct span comment)
{
    static const char label[] = "# cmdline : ";
    if (span_starts_with(comment, label)) {
        struct span command = span_skip(comment, sizeof label - 1);
        string_replace(&script->builder->recording->command, span_copy(command));
    }
}

/* Indentation proves little: headers may have it, and pasted frames may not. */
static void read_line(struct script *script, struct span line)
{
    if (line.length > 0 && line.start[0] == '\t' && read_frame(script, line))
        return;

    struct span text = span_trim(line);
    if (text.length == 0) {
        if (script->place == IN_SAMPLE)
            script->place = AFTER_SAMPLE;
    } else if (span_equals(text, "#") || span_starts_with(text, "# ")) {
        read_comment(script, text);
    } else if (perf_is_side_record(text)) {
        end_sample(script);
    } else if (!read_header(script, line) && !read_frame(script, line) &&
               !read_source_line(script, line) && text.start[0] != '#') {
        /* If this was a header, its frames must not join the sample before. */
        if (script->place == AFTER_SAMPLE)
            end_sample(script);
        note_damage(script, "neither a sample nor a frame");
    }
}

/* Whether a last line that lacks its line feed has lost nothing else. */
static bool is_whole(struct span line)
{
    struct span text = span_trim(line);
    return text.length == 0 || text.start[0] == '#' ||
           (span_ends_with(text, ")") && perf_parse_code(text).object.length > 0);
}

static bool read_lines(struct script *script, struct error *error)
{
    struct input *input = script->input;
    for (struct span line; input_next_line(input, &line);) {
        if (input->has_partial_line && !is_whole(line))
            break;
        input->has_partial_line = false;
        read_line(script, span_skip_byte_order_mark(line));
        if (!check_stack_depth(script->chain.links.count, error))
            return error_prefix(error, "line %" PRIu64, input->line);
        if (script->events.count > EVENT_LIMIT)
            return error_set(error, "it has more than the limit of %d events; record fewer",
                             EVENT_LIMIT);
    }
    end_sample(script);
    return script->events.count > 0 ||
           error_set(error, "it holds no whole sample; record for longer, or more often with "
                            "'perf record -F 999 -g'");
}

static bool read_script(struct input *input, struct builder *builder, struct error *error)
{
    struct script script = { .input = input, .builder = builder };
    perf_find_layout(input_peek(input, RECOGNITION_LENGTH), &script.layout);
    if (script.layout.has_time)
        script.log = sample_log_new(builder);
    chain_init(&script.chain, builder);

    bool is_read = read_lines(&script, error);
    if (is_read && script.log)
        sample_log_finish(script.log, builder, sample_log_start(script.log));
    damage_report(&script.damage, builder);

    chain_free(&script.chain);
    ARRAY_FREE(script.events);
    id_map_free(&script.event_of_name);
    id_map_free(&script.track_of_ids);
    return is_read;
}

static bool recognises_script(struct span start)
{
    struct perf_layout layout;
    return perf_find_layout(start, &layout);
}

const struct reader perf_script_reader = {
    .name = "perf script",
    .recognises = recognises_script,
    .read = read_script,
};
