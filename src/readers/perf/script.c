/* The text of `perf script`: for each sample a header line, and then its frames. */
#include "../snapshots.h"
#include "../words.h"
#include "chain.h"
#include "ledger.h"

#include <inttypes.h>

enum {
    EVENT_LIMIT = 1024 /* each costs memory for every stack */
};

enum script_state {
    BETWEEN_SAMPLES,
    IN_SAMPLE,
    AFTER_SAMPLE, /* past a blank line, which may yet prove to be a stray one */
};

struct script {
    struct input *input;
    struct builder *builder;
    bool is_own; /* we ran perf, and asked for its records of loaded files */
    struct perf_layout layout;
    struct ledger ledger;
    struct damage damage;

    struct event_table events;
    struct id_map track_of_ids;

    enum script_state state;
    struct perf_sample sample;
    track_id track;
    struct chain chain;
    bool has_frame_in_header; /* which gives way to a call chain, if one follows */
    bool has_named_frames;    /* so that an address alone is no frame */
};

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
            header->has_thread ? header->thread : (int64_t)builder_trace(builder)->tracks.count;
        track = builder_add_track(builder,
                                  (struct track){ .process = header->process, .thread = thread });
        id_map_set(&script->track_of_ids, key, track);
    }
    builder_revise_track(builder, track, name);
    return track;
}

static void end_sample(struct script *script)
{
    if (script->state == BETWEEN_SAMPLES)
        return;
    script->state = BETWEEN_SAMPLES;

    stack_id stack = chain_take_stack(&script->chain);
    script->sample.site = builder_site(
        script->builder, (struct site){ .stack = stack, .track = script->track, .type = NO_ID });
    ledger_add(&script->ledger, &script->sample);
}

static void note_damage(struct script *script, const char *cause)
{
    damage_note(&script->damage, script->input->line, cause);
}

static void begin_sample(struct script *script, const struct perf_header *header)
{
    end_sample(script);
    struct event event =
        event_table_intern(&script->events, script->builder, header->event, header->has_period);
    if (header->time < -NANOSECONDS_PER_SECOND && !event.is_off_cpu) {
        note_damage(script, "its time lies centuries ahead");
        return;
    }
    if (header->has_period != (event.own.period != NO_ID))
        note_damage(script, "only some samples of this event have a period");

    script->state = IN_SAMPLE;
    script->track = track_of(script, header);
    script->sample = (struct perf_sample){
        .event = event,
        .time = header->time,
        .period = header->has_period ? header->period : 1,
    };

    struct perf_frame_line frame;
    script->has_frame_in_header =
        header->tail.length > 0 && perf_find_frame_in_tail(header->tail, &frame);
    if (script->has_frame_in_header)
        chain_add_alone(&script->chain, &frame, header->process);
}

/* It costs nothing, but its time may be a step. */
static void read_side_record(struct script *script, struct span line)
{
    end_sample(script);
    if (script->is_own && places_read_load(&script->chain.places, script->builder, line))
        return;
    struct perf_header header;
    if (perf_parse_header(line, &header) && header.has_time)
        ledger_pass_time(&script->ledger, header.time);
}

static bool read_header(struct script *script, struct span line)
{
    struct perf_header header;
    if (!perf_parse_header(line, &header))
        return false;

    /* `-F +metric` repeats the header before each figure that it derives. */
    if (span_equals(header.event, "metric"))
        return true;

    struct perf_layout layout = perf_layout_of(&header);
    if (layout.has_time == script->layout.has_time &&
        layout.has_event == script->layout.has_event) {
        /* With neither, it is any line that ends in a number, as a frame's may. */
        if (!layout.has_time && !layout.has_event && script->state == IN_SAMPLE)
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
    if (script->state == BETWEEN_SAMPLES) {
        note_damage(script, "a frame outside any sample");
        return true;
    }

    if (script->has_frame_in_header)
        script->chain.links.count = 0;
    script->has_frame_in_header = false;
    script->has_named_frames = frame.code.length > 0;
    script->state = IN_SAMPLE;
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

static void end_chain(struct script *script)
{
    if (script->state == IN_SAMPLE)
        script->state = AFTER_SAMPLE;
}

/* After a call chain, the extra fields stand where its blank line would. */
static bool read_extras(struct script *script, struct span line)
{
    uint64_t address;
    if (perf_without_extras(line).length > 0 ||
        (!script->has_named_frames && word_to_unsigned(span_trim(line), 16, &address)))
        return false;
    end_chain(script);
    return true;
}

/* Indentation proves little: headers may have it, and pasted frames may not. */
static void read_line(struct script *script, struct span line)
{
    if (line.length > 0 && line.start[0] == '\t' && read_frame(script, line))
        return;

    struct span text = span_trim(line);
    if (text.length == 0) {
        end_chain(script);
    } else if (text.start[0] == '#' && perf_is_comment(line)) {
        if (span_take_prefix(&text, "# cmdline : "))
            builder_set_command(script->builder, span_copy(text));
    } else if (perf_is_quoted_source(line)) {
        end_sample(script);
    } else if (perf_is_side_record(text)) {
        read_side_record(script, line);
    } else if (!read_header(script, line) && !read_extras(script, line) &&
               !read_frame(script, line) && !read_source_line(script, line) &&
               !perf_is_branch_listing(line) && text.start[0] != '#') {
        /* If this was a header, its frames must not join the sample before. */
        if (script->state == AFTER_SAMPLE)
            end_sample(script);
        note_damage(script, "neither a sample nor a frame");
    }
}

/* Whether a last line that lacks its line feed has lost nothing else. */
static bool is_whole(struct span line)
{
    struct span text = perf_without_extras(line);
    return span_trim(perf_before_lists(line)).length == 0 || perf_is_quoted_source(line) ||
           perf_is_comment(line) ||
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
        if (script->events.events.count > EVENT_LIMIT)
            return error_set(error, "it has more than the limit of %d events; record fewer",
                             EVENT_LIMIT);
    }
    end_sample(script);
    return script->events.events.count > 0 ||
           error_set(error, "it holds no whole sample; record for longer, or more often with "
                            "'perf record -F 999 -g'");
}

/* Ending a sample only reads the links of its chain, so the copy may share them. */
static void finish_snapshot(void *context, struct builder *fork)
{
    struct script script = *(const struct script *)context;
    script.builder = script.chain.builder = fork;
    script.ledger = ledger_fork(&script.ledger, fork);
    ARRAY_UNSHARE(script.chain.run);
    end_sample(&script);
    ledger_finish(&script.ledger);
    damage_report(&script.damage, fork);
    ARRAY_FREE(script.chain.run);
}

static bool read_text(struct input *input, struct builder *builder, bool is_own,
                      struct error *error)
{
    struct script script = { .input = input, .builder = builder, .is_own = is_own };
    perf_find_layout(input_start(input, RECOGNITION_LENGTH), &script.layout);
    ledger_init(&script.ledger, builder, script.layout.has_time);
    chain_init(&script.chain, builder);
    snapshots_offer(input, finish_snapshot, &script);

    bool is_read = read_lines(&script, error);
    ledger_finish(&script.ledger);
    damage_report(&script.damage, builder);

    chain_free(&script.chain);
    event_table_free(&script.events);
    id_map_free(&script.track_of_ids);
    return is_read;
}

static bool read_script(struct input *input, struct builder *builder, struct error *error)
{
    return read_text(input, builder, false, error);
}

bool perf_read_own_script(struct input *input, struct builder *builder, struct error *error)
{
    return read_text(input, builder, true, error);
}

static enum certainty recognise_script(struct span start)
{
    struct perf_layout layout;
    return certain_if(perf_find_layout(start, &layout), CERTAINTY_RECORD);
}

const struct reader perf_script_reader = {
    .name = "perf script",
    .recognise = recognise_script,
    .read = read_script,
    .gives_snapshots = true,
};
