/* Joining traces, and reading them again. */
#include "model/building/builder.h"
#include "model/joining/combine.h"
#include "support/screen.h"
#include "support/test.h"

/* One site, which costs `cost` in the first metric and ten times that in the second. */
static struct trace *trace_with(const char *first, const char *second, int64_t cost)
{
    struct builder *builder = builder_new(first, NULL);
    track_id track = builder_add_track(builder, (struct track){ .process = NO_PROCESS });
    builder_add_site(builder, (struct site){ EMPTY_STACK, track, NO_ID });
    *builder_costs(builder, builder_add_metric(builder, first, UNIT_COUNT, METRIC_SUM)) = cost;
    *builder_costs(builder, builder_add_metric(builder, second, UNIT_COUNT, METRIC_SUM)) =
        10 * cost;

    struct error error;
    struct trace *trace = builder_finish(builder, &error);
    assert_non_null(trace);
    return trace;
}

TEST(metrics_are_joined_by_name_and_a_base_is_negated)
{
    const struct signed_trace parts[] = {
        { trace_with("a", "b", 1), true },
        { trace_with("b", "a", 2), false },
        { trace_with("c", "b", 3), false },
    };
    struct error error;
    struct trace *trace = trace_combine(parts, COUNT_OF(parts), &error);

    static const int64_t expected[][3] = { { -1, 20, 0 }, { -10, 2, 30 }, { 0, 0, 3 } };
    assert_int_equal(trace->metrics.count, COUNT_OF(expected));
    for (metric_id id = 0; id < COUNT_OF(expected); id++)
        assert_memory_equal(trace->metrics.items[id].costs.items, expected[id],
                            sizeof expected[id]);
    assert_int_equal(trace_subject(trace)->first_site, 1);
    assert_int_equal(recording_own_metric(trace_subject(trace), 0), 1);
    assert_int_equal(recording_own_metric(trace_subject(trace), 2), NO_ID);
    assert_int_equal(trace->sites.items[2].track, 2);
    trace_free(trace);
}

static void assert_not_joined(struct trace *base, struct trace *newer)
{
    const struct signed_trace parts[] = { { base, true }, { newer, false } };
    struct error error;
    assert_null(trace_combine(parts, COUNT_OF(parts), &error));
}

TEST(traces_that_share_no_metric_or_overflow_together_are_refused)
{
    assert_not_joined(trace_with("a", "b", 1), trace_with("c", "d", 1));
    assert_not_joined(trace_with("a", "b", COST_LIMIT / 11), trace_with("a", "b", COST_LIMIT / 11));
}

TEST(a_cancelled_reload_keeps_the_trace)
{
    struct screen *screen = screen_of_demo();
    const struct result *shown = screen->explorer->result;
    screen->explorer->progress->cancelled = true;
    explorer_handle_key(screen->explorer, 'R');
    assert_ptr_equal(screen->explorer->result, shown);
    assert_string_equal(screen->explorer->message, "Cancelled");
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metrics_are_joined_by_name_and_a_base_is_negated),
        cmocka_unit_test(traces_that_share_no_metric_or_overflow_together_are_refused),
        cmocka_unit_test(a_cancelled_reload_keeps_the_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
