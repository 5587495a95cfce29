#include "explorer.h"

#include "analysis/time/time_range.h"

/* heaptrack gives an event the time of its last tick, which can be this old on a busy machine. */
#define MARK_MARGIN (100 * NANOSECONDS_PER_MILLISECOND)

enum {
    REST_PER_CHARTING = 19 /* so that charts take at most a twentieth of the time */
};

void awaited_free(struct awaited *awaited)
{
    track_filter_free(&awaited->tracks);
    free(awaited->metric);
    free(awaited->subtree);
    free(awaited->time);
    free(awaited->reason);
    *awaited = (struct awaited){ 0 };
}

void live_free(struct live *live)
{
    awaited_free(&live->awaited);
    free(live->fault);
}

/* Moves out of a query whatever later data may be needed for. */
static struct awaited defer(struct query *query, const struct trace *trace, const char *reason)
{
    struct awaited awaited = { .subtree = query->subtree,
                               .time = query->time,
                               .tracks = query->tracks,
                               .reason = string_copy(reason) };
    query->subtree = query->time = NULL;
    query->tracks = (struct track_filter){ 0 };

    struct error ignored;
    if (trace_require_metric(trace, query->metric, &ignored) == NO_ID) {
        awaited.metric = query->metric;
        query->metric = string_copy(trace->metrics.items[trace->default_metric].name);
    }
    return awaited;
}

struct result *live_first_result(struct source *source, const struct query *query,
                                 struct awaited *awaited, struct progress *progress,
                                 struct error *error)
{
    struct engine *engine = engine_new();
    struct query asked = query_copy(query);

    /* The default is the first metric with costs, but the leaks may be yet to come. */
    metric_id leaked = trace_metric_of_kind(source->trace, METRIC_LEAK);
    if (awaited && !asked.metric && leaked != NO_ID)
        asked.metric = string_copy(source->trace->metrics.items[leaked].name);
    source_complete_query(source, &asked);

    struct result *result = engine_run(engine, source, &asked, progress, error);
    if (!result && awaited) {
        *awaited = defer(&asked, source->trace, error->message);
        result = engine_run(engine, source, &asked, progress, error);
        if (!result)
            awaited_free(awaited);
    }
    query_free(&asked);
    shared_release(engine);
    return result;
}

/* All but the subtree, which is a path in one shape of the tree. */
static void narrow(struct query *query, const struct awaited *awaited)
{
    if (!track_filter_is_empty(&awaited->tracks)) {
        track_filter_free(&query->tracks);
        query->tracks = track_filter_copy(&awaited->tracks);
    }
    if (awaited->metric)
        string_replace(&query->metric, string_copy(awaited->metric));
    if (awaited->time)
        string_replace(&query->time, string_copy(awaited->time));
}

bool live_adopt_awaited(struct explorer *explorer, struct error *error)
{
    struct awaited *awaited = &explorer->live.awaited;
    struct query query = query_copy(explorer_query(explorer));
    narrow(&query, awaited);
    if (awaited->subtree)
        string_replace(&query.subtree, string_copy(awaited->subtree));
    if (!explorer_preview(explorer, &query, error))
        return false;

    /* After a plain load, every step would have had what the command line asked for. */
    bool is_reading = explorer->live.state == LIVE_READING;
    explorer_adopt_preview(explorer, is_reading);
    if (is_reading)
        ARRAY_EACH (step, explorer->undo)
            narrow(step, awaited);
    awaited_free(awaited);
    return true;
}

static void ask_awaited(struct explorer *explorer)
{
    struct error error;
    if (!live_adopt_awaited(explorer, &error) && !live_is_growing(&explorer->live) &&
        !progress_is_cancelled(explorer->progress)) {
        explorer_tell(explorer, ROLE_WARNING, "The trace has ended, and %s", error.message);
        awaited_free(&explorer->live.awaited);
    }
}

/* Events come late but never early, so each source bounds the start of the program's clock. */
void live_note_clock(struct live *live, const struct trace *trace)
{
    int64_t bound = clock_nanoseconds() - trace_duration(trace);
    if (live->program && (live->started_by == 0 || bound < live->started_by))
        live->started_by = bound;
}

/* A quiet program is seconds ahead of its trace. This errs early, so that no growth is missed. */
static instant present_moment(const struct live *live, const struct trace *trace)
{
    instant elapsed = live->started_by == 0 ? 0 : clock_nanoseconds() - live->started_by;
    return MAX(trace_duration(trace), (elapsed / MARK_MARGIN - 1) * MARK_MARGIN);
}

/* Every event so far comes before the mark, and a range must not be empty: so it waits. */
static void set_mark(struct explorer *explorer)
{
    const struct trace *trace = explorer->result->trace;
    const struct unit *axis = time_axis(trace);
    instant now = present_moment(&explorer->live, trace);
    struct awaited *awaited = &explorer->live.awaited;
    string_replace(&awaited->time, string_format("%s..", format_typed(axis, now).text));
    string_replace(&awaited->reason, string_format("what comes after the mark at %s",
                                                   format_with_unit(axis, now).text));
    explorer->live.wants_mark = false;
}

bool live_advance(struct explorer *explorer, struct source *source, enum live_state state)
{
    struct error error;
    if (source != explorer->adopted->source && !explorer_renew(explorer, source, &error)) {
        if (progress_is_cancelled(explorer->progress))
            return false;
        explorer_tell(explorer, ROLE_WARNING, "Not updated: %s", error.message);
    }

    explorer->live.state = state;
    live_note_clock(&explorer->live, source->trace);
    if (explorer->live.wants_mark)
        set_mark(explorer);

    /* A prompt is about the query and the row that it was opened on. */
    if (explorer_has_prompt(explorer))
        return true;
    if (explorer->live.awaited.reason)
        ask_awaited(explorer);

    /* Late names must not move someone who is already at work on a finished trace. */
    if (live_is_growing(&explorer->live) || explorer->undo.count == 0)
        explorer_follow_hot_path(explorer);
    return true;
}

void live_note_charting(struct live *live, int64_t start, int64_t end)
{
    live->charts_due = end + (end - start) * REST_PER_CHARTING;
}

bool live_must_rest_charts(const struct live *live, int64_t now)
{
    return live_is_followed(live) && now < live->charts_due;
}

static bool is_followed_or_tell(struct explorer *explorer)
{
    if (explorer->live.state == LIVE_OFF || explorer->live.state == LIVE_READING)
        explorer_tell(explorer, ROLE_PLAIN,
                      "This trace is not live; see --follow and record --live");
    else if (explorer->live.state == LIVE_ENDED)
        explorer_tell(explorer, ROLE_PLAIN, "The trace has ended");
    return live_is_followed(&explorer->live);
}

void live_toggle_pause(struct explorer *explorer)
{
    explorer->live.is_paused = is_followed_or_tell(explorer) && !explorer->live.is_paused;
}

void live_mark(struct explorer *explorer)
{
    struct error error;
    if (!is_followed_or_tell(explorer))
        return;
    if (!time_require_metric(explorer->result->trace, explorer->result->metric, &error)) {
        explorer_tell(explorer, ROLE_WARNING, "No mark: %s", error.message);
        return;
    }
    explorer->live.wants_mark = true;
    explorer->live.is_paused = false;
}

static void answer_quit(struct explorer *explorer, key_code key)
{
    if (key == 's' || key == 'l') {
        explorer->live.program->should_stop = key == 's';
        explorer->wants_to_quit = true;
    } else if (key == 'n') {
        prompt_close(&explorer->prompt);
    }
}

void live_quit(struct explorer *explorer)
{
    static const struct prompt_kind question = { .on_answer = answer_quit };
    const struct ui_program *program = explorer->live.program;
    if (program && program->is_ours && !program->is_over(program->recorder))
        prompt_open(&explorer->prompt, &question, NULL,
                    "Quit, and the program? (s stop it, l leave it recording, n stay) ", "");
    else
        explorer->wants_to_quit = true;
}
