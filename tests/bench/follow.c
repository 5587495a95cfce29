/* Measures, in CPU time, what an update of a followed trace costs, and what a quiet one does. */
#include "analysis/engine/engine.h"
#include "analysis/engine/feed.h"
#include "analysis/time/series.h"
#include "readers/load.h"

#include <poll.h>
#include <time.h>
#include <unistd.h>

enum {
    KINDS = 2000,
    EVENTS_PER_TICK = 1000,
    UPDATES = 20,
    CHART_BUCKETS = 48,
    SPARKLINE_BUCKETS = 192,
    QUIET_SECONDS = 5,
    GOAL_RATIO = 2,
    GOAL_PERCENT = 2,
};

struct run {
    FILE *out;
    struct feed *feed;
    unsigned ticks;
    unsigned seed;
};

struct update_cost {
    double tree;
    double chart;
    double sparklines;
    double hidden_chart; /* under a hide rule */
};

static double cpu_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void write_header(FILE *out)
{
    fputs("v 10400 3\nX app\nI 1000 1000\ns 3 app\n", out);
    for (unsigned kind = 1; kind <= KINDS; kind++)
        fprintf(out, "s 5 f%04u\ni %x 1 %x\nt %x %x\na %x %x\n", kind, kind, kind + 1, kind,
                kind / 4, kind, kind);
}

/* Each tick leaks a block, and the resident size changes in every tenth. */
static void write_until(struct run *run, unsigned ticks)
{
    while (run->ticks < ticks) {
        for (unsigned i = 0; i < EVENTS_PER_TICK / 2; i++) {
            unsigned kind = (unsigned)rand_r(&run->seed) % KINDS;
            fprintf(run->out, "+ %x\n- %x\n", kind, kind);
        }
        run->ticks++;
        fprintf(run->out, "+ 7\nR %x\nc %x\n", run->ticks / 10, run->ticks);
    }
    fflush(run->out);
}

static struct source *catch_up(struct run *run)
{
    for (;;) {
        feed_ask(run->feed);
        poll(&(struct pollfd){ .fd = feed_descriptor(run->feed), .events = POLLIN }, 1, -1);
        struct source *source = feed_take(run->feed);
        struct feed_status status = feed_status(run->feed);
        if (status.state > FEED_LIVE) {
            fprintf(stderr, "following stopped: %s\n", status.error.message);
            exit(EXIT_FAILURE);
        }
        if (source && status.time > run->ticks * NANOSECONDS_PER_MILLISECOND)
            return source;
        shared_release(source);
    }
}

static double measure_hidden_chart(const struct result *result)
{
    struct error error;
    struct query query = query_copy(&result->query);
    rule_list_add(&query.rules, "hide:f0008", RULE_FROM_OPTION);
    struct result *hidden = result_vary(result, &query, NULL, &error);

    int64_t values[CHART_BUCKETS];
    struct time_range whole = { 0, trace_duration(result->trace) };
    double start = cpu_milliseconds();
    series_of_whole(hidden, series_heap_metric(result->trace), whole, CHART_BUCKETS, values, NULL);
    double spent = cpu_milliseconds() - start;
    result_free(hidden);
    query_free(&query);
    return spent;
}

static struct update_cost measure_updates(struct run *run, struct query *query, unsigned events)
{
    write_until(run, events / EVENTS_PER_TICK);
    struct source *source = catch_up(run);
    source_complete_query(source, query);
    shared_release(source);

    struct engine *engine = engine_new();
    struct update_cost cost = { 0 };
    for (int i = 0; i < UPDATES; i++) {
        write_until(run, run->ticks + 1);
        double start = cpu_milliseconds();
        struct error error;
        source = catch_up(run);
        struct result *result = engine_run(engine, source, query, NULL, &error);
        double has_tree = cpu_milliseconds();

        int64_t values[SPARKLINE_BUCKETS];
        struct time_range whole = { 0, trace_duration(source->trace) };
        series_of_whole(result, series_heap_metric(source->trace), whole, CHART_BUCKETS, values,
                        NULL);
        double has_chart = cpu_milliseconds();
        series_of_nodes(result, &(node_id){ ROOT_NODE }, 1, SPARKLINE_BUCKETS, values, NULL);

        cost.sparklines += (cpu_milliseconds() - has_chart) / UPDATES;
        cost.chart += (has_chart - has_tree) / UPDATES;
        cost.tree += (has_tree - start) / UPDATES;

        /* The first is that of a new rule, which replays the whole log. */
        double hidden_chart = measure_hidden_chart(result);
        cost.hidden_chart += i > 0 ? hidden_chart / (UPDATES - 1) : 0;
        result_free(result);
        shared_release(source);
    }
    shared_release(engine);
    printf("an update after %3u million events: %.1f ms; then, while idle, the chart %.1f ms, "
           "or %.1f ms under a hide rule, and "
           "the sparklines %.1f ms\n",
           events / 1000000, cost.tree, cost.chart, cost.hidden_chart, cost.sparklines);
    return cost;
}

static bool judge(const char *figure, double value, int goal)
{
    printf("%s: %.2f   goal < %d  %s\n", figure, value, goal, value < goal ? "met" : "MISSED");
    return value < goal;
}

int main(int count, char **arguments)
{
    struct run run = { .out = count == 2 ? fopen(arguments[1], "w") : NULL };
    if (!run.out) {
        fputs("usage: follow SCRATCH_FILE\n", stderr);
        return EXIT_FAILURE;
    }
    write_header(run.out);
    struct query query = { 0 };
    string_list_add(&query.files, arguments[1]);
    run.feed =
        feed_open(&query, (struct feed_options){ trace_load, trace_follow, .follows = true });
    double early = measure_updates(&run, &query, 1000 * 1000).tree;
    double late = measure_updates(&run, &query, 100 * 1000 * 1000).tree;

    feed_ask(run.feed);
    double start = cpu_milliseconds();
    sleep(QUIET_SECONDS);
    double percent = (cpu_milliseconds() - start) / (QUIET_SECONDS * 10);
    feed_close(run.feed);
    query_free(&query);
    fclose(run.out);
    unlink(arguments[1]);

    bool is_met = judge("the late update against the early one", late / early, GOAL_RATIO);
    is_met &= judge("following a quiet file, in percent of a core", percent, GOAL_PERCENT);
    return is_met ? EXIT_SUCCESS : EXIT_FAILURE;
}
