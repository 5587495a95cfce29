/* The explorer's worker on a file whose reading the test holds up after an early snapshot. */
#include "support/files.h"
#include "support/screen.h"
#include "support/test.h"

#include "model/naming/renaming.h"
#include "readers/identify.h"
#include "readers/load.h"

#include "ui/worker.h"

#include <locale.h>
#include <semaphore.h>

/* At first `buffer` seems to leak. In the end `late` does, and it is a sliver of the peak. */
#define START                                                                                      \
    "v 10400 3\ns 3 app\ns 4 main\ns 6 buffer\ns 4 late\ni 1 1 2\ni 2 1 3\nt 1 0\nt 2 1\n"         \
    "a 2710 2\n+ 0\nc a\n"
#define REST "i 3 1 4\nt 3 1\na 7 3\nc 64\n- 0\n+ 1\nc c8\n# strings: 4\n# ips: 3\n"

static sem_t may_end;

static struct trace *follow_in_two_steps(const char *path, struct trace_watcher *watcher,
                                         struct progress *progress, struct error *error)
{
    struct trace *start = trace_load("start", NULL, error);
    start->recordings.items[0].is_partial = true;
    start->recordings.items[0].share_read = 0.25;
    watcher->receive(watcher, start);
    sem_wait(&may_end);
    return trace_load(path, progress, error);
}

static struct trace *name_all(struct namer *namer, const struct trace *trace,
                              const struct symbol_places *places, struct progress *progress,
                              struct error *error)
{
    (void)namer, (void)places, (void)progress, (void)error;
    struct renaming *renaming = renaming_begin(trace);
    for (location_id id = 0; id < trace->locations.count; id++) {
        if (location_is_unnamed(trace, &trace->locations.items[id])) {
            struct frame frame = { .function = renaming_function(renaming, id, "found") };
            renaming_set_frames(renaming, id, &frame, 1);
        }
    }
    return renaming_finish(renaming);
}

static struct namer *make_namer(void)
{
    return memory_copy(&(struct namer){ .name = name_all }, 1, sizeof(struct namer));
}

static void free_namer(struct namer *namer)
{
    free(namer);
}

struct session {
    struct query query;
    struct worker worker;
    struct screen screen;
};

static void run(struct session *session, enum job job)
{
    canvas_reset(&session->worker.canvas, 80, 24);
    worker_begin(&session->worker, job);
    worker_collect(&session->worker);
    session->screen.explorer = session->worker.explorer;
    if (session->screen.explorer)
        screen_resize(&session->screen, 80, 24);
}

static void type(struct session *session, const char *keys)
{
    for (const char *key = keys; *key; key++)
        ARRAY_PUSH(session->worker.keys,
                   (struct user_input){ .key = *key == '\r' ? PRESS_ENTER : (key_code)*key });
    run(session, JOB_KEYS);
}

/* Takes over the query. */
static struct session *open_session(struct query query, bool is_early, bool resumes)
{
    struct session *session = NEW(struct session);
    struct error error;
    session->query = query;
    string_list_add(&session->query.files, "whole");
    struct ui_options options = {
        .feed = { trace_load, follow_in_two_steps,
                  .gives_snapshots = is_early ? trace_gives_snapshots : NULL },
        .namers = { make_namer, free_namer },
        .identify = file_identify,
        .resuming =
            resuming_new(&session->query, (struct resuming_request){ .resumes = resumes }, &error),
    };
    sem_init(&may_end, 0, 0);
    worker_start(&session->worker, &session->query, options);
    run(session, JOB_LOAD);
    if (!session->worker.explorer)
        fail_msg("%s", session->worker.error.message);
    return session;
}

static void complete(struct session *session)
{
    sem_post(&may_end);
    run(session, JOB_COMPLETION);
}

/* Returns the last screen. */
static char *close_session(struct session *session)
{
    char *text = session->screen.text;
    sem_post(&may_end);
    worker_stop(&session->worker);
    resuming_free(session->worker.options.resuming);
    canvas_free(&session->screen.canvas);
    query_free(&session->query);
    free(session);
    return text;
}

static void write_files(void)
{
    file_write("start", span_of(START));
    file_write("whole", span_of(START REST));
    char *here = realpath(".", NULL);
    setenv("XDG_STATE_HOME", here, true);
    free(here);
}

TEST(an_early_tree_is_marked_and_passes_no_judgement)
{
    write_files();
    struct session *session = open_session((struct query){ 0 }, true, false);
    struct screen *screen = &session->screen;
    assert_snapshot(screen, "early");
    while (screen->explorer->view != &suspects_view) {
        assert_shows(screen, "PARTIAL");
        assert_lacks(screen, "leaked");
        assert_lacks(screen, "LEAKED");
        screen_press(screen, PRESS_TAB);
    }
    type(session, "j");
    assert_shows(screen, "This view waits until all is read");

    complete(session);
    assert_ptr_equal(screen->explorer->view, &suspects_view);
    assert_shows(screen, "SHAPE");
    assert_lacks(screen, "PARTIAL");
    free(close_session(session));
}

struct question {
    const char *metric, *time, *subtree;
};

static struct query query_of(struct question question)
{
    return (struct query){ .metric = string_copy(question.metric),
                           .time = string_copy(question.time),
                           .subtree = string_copy(question.subtree) };
}

TEST(the_end_is_that_of_a_plain_load_whether_or_not_keys_came)
{
    write_files();
    const struct question questions[] = {
        { NULL, NULL, NULL },     { "leaked", NULL, NULL },        { NULL, "..150ms", NULL },
        { NULL, "50ms..", NULL }, { "leaked", NULL, "main;late" },
    };
    for (size_t i = 0; i < 2 * COUNT_OF(questions); i++) {
        char *plain = close_session(open_session(query_of(questions[i / 2]), false, false));
        struct session *session = open_session(query_of(questions[i / 2]), true, false);
        assert_shows(&session->screen, "PARTIAL");
        type(session, i % 2 ? "?q" : "");
        complete(session);
        assert_owned_text(close_session(session), plain);
        free(plain);
    }
}

TEST(a_chosen_row_and_metric_outlast_the_load)
{
    write_files();
    struct session *session = open_session((struct query){ 0 }, true, false);
    type(session, "3k");
    complete(session);
    assert_selected(&session->screen, "main");
    assert_shows(&session->screen, "allocations 2");
    type(session, "u");
    assert_shows(&session->screen, "leaked 7 B");
    free(close_session(session));
}

TEST(an_export_waits_for_the_end)
{
    write_files();
    struct session *session =
        open_session((struct query){ .metric = string_copy("leaked") }, true, false);
    sem_post(&may_end);
    type(session, "w\x15out.folded\r");
    assert_shows(&session->screen, "Wrote out.folded");
    char *text = file_read("out.folded");
    assert_contains(text, "late 7");
    assert_null(strstr(text, "buffer"));
    free(text);
    free(close_session(session));
}

TEST(an_export_that_has_waited_has_names)
{
    write_files();
    file_write("whole", span_of(START "i 3 1\nt 3 1\na 7 3\n+ 1\nc c8\n# strings: 4\n# ips: 3\n"));
    struct session *session =
        open_session((struct query){ .metric = string_copy("leaked") }, true, false);
    sem_post(&may_end);
    type(session, "gw\x15out.folded\r");
    char *text = file_read("out.folded");
    assert_contains(text, "found 7");
    free(text);
    free(close_session(session));
}

TEST(a_resumed_place_in_the_rest_survives_quitting_early_and_comes_back)
{
    write_files();
    struct session *session = open_session((struct query){ 0 }, false, false);
    type(session, "3G");
    char *place = screen_selection(&session->screen);
    assert_contains(place, "late");
    free(close_session(session));

    session = open_session((struct query){ 0 }, true, true);
    type(session, "kq");
    free(close_session(session));
    for (int has_keys = 0; has_keys < 2; has_keys++) {
        session = open_session((struct query){ 0 }, true, true);
        type(session, has_keys ? "?q" : "");
        complete(session);
        assert_selected(&session->screen, place);
        free(close_session(session));
    }
    free(place);
}

TEST(a_range_past_the_end_is_refused_as_by_a_plain_load)
{
    write_files();
    struct session *session =
        open_session(query_of((struct question){ .time = "9s.." }), true, false);
    type(session, "k");
    assert_shows(&session->screen, "not yet narrowed");
    complete(session);
    assert_null(session->worker.explorer);
    assert_contains(session->worker.error.message, "201 ms");
    free(close_session(session));
}

TEST(undoing_an_early_step_keeps_the_range_that_was_asked_for)
{
    write_files();
    char *screens[2];
    for (int is_early = 0; is_early < 2; is_early++) {
        struct question question = { .metric = "allocations", .time = "50ms.." };
        struct session *session = open_session(query_of(question), is_early, false);
        type(session, "r");
        if (is_early)
            complete(session);
        type(session, "u");
        assert_string_equal(explorer_query(session->screen.explorer)->time, "50ms..");
        screens[is_early] = close_session(session);
    }
    assert_owned_text(screens[1], screens[0]);
    free(screens[0]);
}

TEST(work_outlasts_a_subtree_that_it_has_put_out_of_reach)
{
    write_files();
    struct session *session =
        open_session(query_of((struct question){ .subtree = "main;late" }), true, false);
    type(session, "x\ri");
    complete(session);
    const struct query *query = explorer_query(session->screen.explorer);
    assert_true(query->is_inverted && rule_list_has_unsaved(&query->rules));
    assert_shows(&session->screen, "Not narrowed as you asked");
    assert_lacks(&session->screen, "PARTIAL");
    free(close_session(session));
}

TEST(what_the_start_lacks_is_not_said_of_the_whole)
{
    write_files();
    file_write("whole", span_of(START "+"));
    struct session *session = open_session((struct query){ 0 }, true, false);
    type(session, "/late\r");
    assert_shows(&session->screen, "No match so far");
    type(session, "R");
    assert_shows(&session->screen, "still being read");
    type(session, "s");
    assert_shows(&session->screen, "not yet");
    assert_lacks(&session->screen, "unused");
    type(session, "s");
    sem_post(&may_end);
    type(session, "!");
    assert_shows(&session->screen, "cut off");
    free(close_session(session));
}

TEST(a_message_about_the_start_goes_with_it)
{
    write_files();
    struct session *session = open_session((struct query){ 0 }, true, false);
    type(session, "x\r");
    assert_shows(&session->screen, "Hides 10.0 kB");
    complete(session);
    assert_lacks(&session->screen, "Hides 10.0 kB");
    free(close_session(session));
}

TEST(the_peak_is_that_of_the_whole_trace)
{
    write_files();
    file_write("whole", span_of(START "c 64\n+ 0\nc 96\n- 0\nc c8\n"));
    char *ranges[2];
    for (int is_early = 0; is_early < 2; is_early++) {
        struct session *session =
            open_session(query_of((struct question){ .metric = "leaked" }), is_early, false);
        while (session->screen.explorer->view != &timeline_view)
            screen_press(&session->screen, PRESS_TAB);
        sem_post(&may_end);
        type(session, "P");
        assert_lacks(&session->screen, "PARTIAL");
        ranges[is_early] = string_copy(explorer_query(session->screen.explorer)->time);
        free(close_session(session));
    }
    assert_non_null(ranges[0]);
    assert_owned_text(ranges[1], ranges[0]);
    free(ranges[0]);
}

TEST(a_fault_in_the_rest_ends_the_explorer)
{
    write_files();
    struct session *session = open_session((struct query){ 0 }, true, false);
    type(session, "k");
    remove("whole");
    complete(session);
    assert_null(session->worker.explorer);
    assert_contains(session->worker.error.message, "whole: No such file");
    free(close_session(session));
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_range_past_the_end_is_refused_as_by_a_plain_load,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test_setup_teardown(an_early_tree_is_marked_and_passes_no_judgement,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test_setup_teardown(the_end_is_that_of_a_plain_load_whether_or_not_keys_came,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test_setup_teardown(a_chosen_row_and_metric_outlast_the_load, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(an_export_waits_for_the_end, scratch_enter, scratch_leave),
        cmocka_unit_test_setup_teardown(an_export_that_has_waited_has_names, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(
            a_resumed_place_in_the_rest_survives_quitting_early_and_comes_back, scratch_enter,
            scratch_leave),
        cmocka_unit_test_setup_teardown(undoing_an_early_step_keeps_the_range_that_was_asked_for,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test_setup_teardown(work_outlasts_a_subtree_that_it_has_put_out_of_reach,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test_setup_teardown(what_the_start_lacks_is_not_said_of_the_whole,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test_setup_teardown(the_peak_is_that_of_the_whole_trace, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(a_message_about_the_start_goes_with_it, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(a_fault_in_the_rest_ends_the_explorer, scratch_enter,
                                        scratch_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
