/* Archives written with libotf2, read whole, cut off and damaged. A tick is a microsecond. */
#include "support/files.h"
#include "support/test.h"

#include "base/thread.h"
#include "readers/load.h"
#include "readers/otf2/relay.h"

#include <fcntl.h>
#include <otf2/otf2.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    START = 5000,
    MICROSECOND = 1000,
};

/* One id serves a name and the thing that it names. Locations have the id of their group. */
enum name {
    MAIN,
    SOLVE,
    RANK_7,
    RANK_2,
    GPU,
    NODE_A,
    NODE_B,
    CYCLES,
    LOAD,
    POWER,
    SIZE,
    EMPTY
};

static const char *const NAMES[] = {
    "main",   "solve", "MPI Rank 7", "MPI Rank 2",      "GPU", "nodeA", "nodeB",
    "cycles", "load",  "power",      "ALLOCATION_SIZE", "",
};

static OTF2_FlushType always_flush(void *user, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool is_final)
{
    (void)user, (void)type, (void)location, (void)caller, (void)is_final;
    return OTF2_FLUSH;
}

static void define_metrics(OTF2_GlobalDefWriter *out)
{
    for (uint32_t member = CYCLES; member <= POWER; member++)
        OTF2_GlobalDefWriter_WriteMetricMember(out, member, member, EMPTY, OTF2_METRIC_TYPE_OTHER,
                                               OTF2_METRIC_ACCUMULATED_START, OTF2_TYPE_UINT64,
                                               OTF2_BASE_DECIMAL, member == POWER ? -1 : 0, EMPTY);
    OTF2_GlobalDefWriter_WriteMetricClass(out, CYCLES, 2, (uint32_t[]){ CYCLES, LOAD },
                                          OTF2_METRIC_SYNCHRONOUS_STRICT, OTF2_RECORDER_KIND_CPU);
    OTF2_GlobalDefWriter_WriteMetricClass(out, POWER, 1, (uint32_t[]){ POWER },
                                          OTF2_METRIC_ASYNCHRONOUS, OTF2_RECORDER_KIND_ABSTRACT);
    for (uint32_t node = NODE_A; node <= NODE_B; node++) {
        OTF2_GlobalDefWriter_WriteSystemTreeNode(out, node, node, EMPTY, NO_ID);
        OTF2_GlobalDefWriter_WriteLocation(out, node, EMPTY, OTF2_LOCATION_TYPE_METRIC, 2, RANK_7);
        OTF2_GlobalDefWriter_WriteMetricInstance(out, node, POWER, node,
                                                 OTF2_SCOPE_SYSTEM_TREE_NODE, node);
    }
}

static void define_all(OTF2_GlobalDefWriter *out, uint32_t caller_of_main)
{
    OTF2_GlobalDefWriter_WriteClockProperties(out, 1000000, START, 200, 0);
    for (uint32_t name = 0; name < COUNT_OF(NAMES); name++)
        OTF2_GlobalDefWriter_WriteString(out, name, NAMES[name]);
    for (uint32_t group = RANK_7; group <= GPU; group++) {
        bool is_gpu = group == GPU;
        OTF2_GlobalDefWriter_WriteLocationGroup(out, group, group,
                                                is_gpu ? OTF2_LOCATION_GROUP_TYPE_ACCELERATOR
                                                       : OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                                NODE_A, is_gpu ? RANK_2 : NO_ID);
        OTF2_GlobalDefWriter_WriteLocation(out, group, group,
                                           is_gpu ? OTF2_LOCATION_TYPE_ACCELERATOR_STREAM
                                                  : OTF2_LOCATION_TYPE_CPU_THREAD,
                                           4, group);
    }
    for (uint32_t region = MAIN; region <= SOLVE; region++) {
        OTF2_GlobalDefWriter_WriteRegion(out, region, region, region, EMPTY,
                                         OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_USER, 0, EMPTY, 0,
                                         0);
        OTF2_GlobalDefWriter_WriteCallingContext(out, region, region, NO_ID,
                                                 region == MAIN ? caller_of_main : MAIN);
    }
    OTF2_GlobalDefWriter_WriteAttribute(out, SIZE, SIZE, EMPTY, OTF2_TYPE_UINT64);
    define_metrics(out);
}

static void write_reading(OTF2_EvtWriter *out, uint64_t time, uint32_t metric, uint64_t first,
                          uint64_t second)
{
    OTF2_EvtWriter_Metric(
        out, NULL, START + time, metric, metric == CYCLES ? 2 : 1,
        (OTF2_Type[]){ OTF2_TYPE_UINT64, OTF2_TYPE_UINT64 },
        (OTF2_MetricValue[]){ { .unsigned_int = first }, { .unsigned_int = second } });
}

/* main runs from 0 to 100, and within it solve from 10 to 40. */
static void write_calls(OTF2_EvtWriter *out)
{
    OTF2_AttributeList *size = OTF2_AttributeList_New();
    OTF2_AttributeList_AddUint64(size, SIZE, 64);
    write_reading(out, 0, CYCLES, 1000, 5);
    OTF2_EvtWriter_Enter(out, NULL, START, MAIN);
    write_reading(out, 10, CYCLES, 1001, 9);
    OTF2_EvtWriter_Enter(out, size, START + 10, SOLVE);
    write_reading(out, 40, CYCLES, 1021, 3);
    OTF2_EvtWriter_Leave(out, NULL, START + 40, SOLVE);
    write_reading(out, 100, CYCLES, 1321, 4);
    OTF2_EvtWriter_Leave(out, NULL, START + 100, MAIN);
    OTF2_AttributeList_Delete(size);
}

/* main is never left, and so lasts until the program ends. */
static void write_samples(OTF2_EvtWriter *out)
{
    OTF2_EvtWriter_Leave(out, NULL, START, SOLVE);
    OTF2_EvtWriter_CallingContextSample(out, NULL, START + 1, MAIN, 1, 0);
    OTF2_EvtWriter_CallingContextEnter(out, NULL, START + 3, SOLVE, 1);
    OTF2_EvtWriter_CallingContextLeave(out, NULL, START + 8, SOLVE);
    OTF2_EvtWriter_ProgramEnd(out, NULL, START + 12, 0);
}

/* After main has ended, solve runs for one tick in every two. */
static void write_repeats(OTF2_EvtWriter *out, uint64_t count)
{
    for (uint64_t time = START + 100; count-- > 0; time += 2) {
        OTF2_EvtWriter_Enter(out, NULL, time, SOLVE);
        OTF2_EvtWriter_Leave(out, NULL, time + 1, SOLVE);
    }
}

static void write_archive(const char *folder, uint32_t caller_of_main, uint64_t repeats)
{
    static const OTF2_FlushCallbacks flushing = { .otf2_pre_flush = always_flush };
    OTF2_Archive *archive =
        OTF2_Archive_Open(folder, "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                          OTF2_CHUNK_SIZE_MIN, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_OpenEvtFiles(archive);
    for (uint32_t location = RANK_7; location <= NODE_B; location++) {
        OTF2_EvtWriter *out = OTF2_Archive_GetEvtWriter(archive, location);
        if (location < GPU) {
            write_calls(out);
            write_repeats(out, repeats);
        } else if (location == GPU) {
            write_samples(out);
        } else {
            write_reading(out, 20, location, 15, 0);
            write_reading(out, 30, location, location, 0);
        }
        OTF2_Archive_CloseEvtWriter(archive, out);
    }
    OTF2_Archive_CloseEvtFiles(archive);
    define_all(OTF2_Archive_GetGlobalDefWriter(archive), caller_of_main);
    assert_equal(OTF2_Archive_Close(archive), OTF2_SUCCESS);
}

static int set_up(void **state)
{
    int result = scratch_enter(state);
    write_archive("run", NO_ID, 0);
    return result;
}

static struct trace *load(const char *path)
{
    struct error error;
    struct trace *trace = trace_load(path, NULL, &error);
    if (!trace)
        fail_msg("%s", error.message);
    return trace;
}

static void assert_refused(const char *path, const char *phrase)
{
    struct error error;
    assert_null(trace_load(path, NULL, &error));
    assert_contains(error.message, phrase);
}

static int64_t self_cost(const struct trace *trace, const char *name, track_id track,
                         enum name function)
{
    metric_id metric = trace_find_metric(trace, name);
    int64_t sum = 0;
    for (site_id site = 0; metric != NO_ID && site < trace->sites.count; site++) {
        struct frame_walk walk = trace_walk_frames(trace, trace->sites.items[site].stack);
        string_id leaf = trace->functions.items[frame_walk_next(&walk)->function].name;
        if (trace->sites.items[site].track == track &&
            text_equals(trace_text(trace, leaf), NAMES[function]))
            sum += trace->metrics.items[metric].costs.items[site];
    }
    return sum;
}

enum {
    TRACK_OF_RANK_2,
    TRACK_OF_GPU,
    TRACK_OF_RANK_7
};

TEST(regions_are_charged_their_time_calls_and_totals)
{
    struct trace *trace = load("run/traces.otf2");
    assert_equal(trace->warnings.count, 0);
    assert_equal(trace_duration(trace), 200 * MICROSECOND);
    assert_equal(self_cost(trace, "time", TRACK_OF_RANK_7, MAIN), 70 * MICROSECOND);
    assert_equal(self_cost(trace, "time", TRACK_OF_RANK_7, SOLVE), 30 * MICROSECOND);
    assert_equal(self_cost(trace, "calls", TRACK_OF_RANK_7, SOLVE), 1);
    assert_equal(self_cost(trace, "cycles", TRACK_OF_RANK_7, MAIN), 301);
    assert_equal(self_cost(trace, "cycles", TRACK_OF_RANK_7, SOLVE), 20);
    assert_equal(self_cost(trace, "allocated", TRACK_OF_RANK_7, SOLVE), 64);

    assert_equal(self_cost(trace, "time", TRACK_OF_GPU, MAIN), 6 * MICROSECOND);
    assert_equal(self_cost(trace, "time", TRACK_OF_GPU, SOLVE), 5 * MICROSECOND);
    assert_equal(self_cost(trace, "samples", TRACK_OF_GPU, MAIN), 1);
    trace_free(trace);
}

TEST(tracks_are_ordered_by_rank_and_a_stream_follows_its_creator)
{
    struct trace *trace = load("run");
    const int64_t expected[][2] = { { 2, 0 }, { 2, 1 }, { 7, 0 } };
    assert_equal(trace->tracks.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_equal(trace->tracks.items[i].process, expected[i][0]);
        assert_equal(trace->tracks.items[i].thread, expected[i][1]);
    }
    trace_free(trace);
}

TEST(asynchronous_and_falling_readings_are_counters_named_apart)
{
    struct trace *trace = load("run");
    assert_equal(trace->counters.count, 4);
    assert_equal(trace_find_metric(trace, "load"), NO_ID);
    assert_non_null(trace_find_counter(trace, "load (MPI Rank 7, MPI Rank 7)"));
    assert_non_null(trace_find_counter(trace, "power (nodeA)"));
    const struct counter *power = trace_find_counter(trace, "power (nodeB)");
    assert_equal(power->runs.items[0].start, 20 * MICROSECOND);
    assert_true(power->runs.items[0].value.as_real == 1.5);
    trace_free(trace);
}

static void *load_on_thread(void *slot)
{
    struct error error;
    *(struct trace **)slot = trace_load("run", NULL, &error);
    return NULL;
}

TEST(archives_load_at_once)
{
    struct trace *traces[4];
    pthread_t threads[COUNT_OF(traces)];
    for (size_t i = 0; i < COUNT_OF(traces); i++)
        threads[i] = thread_start(load_on_thread, &traces[i]);
    for (size_t i = 0; i < COUNT_OF(traces); i++) {
        pthread_join(threads[i], NULL);
        assert_non_null(traces[i]);
        assert_equal(self_cost(traces[i], "cycles", TRACK_OF_RANK_2, MAIN), 301);
        trace_free(traces[i]);
    }
}

static bool has_forked;

static void note_fork(void)
{
    has_forked = true;
}

TEST(the_child_is_no_fork_and_keeps_no_pipe_of_ours)
{
    int ends[2];
    assert_equal(pipe2(ends, O_CLOEXEC), 0);
    pthread_atfork(note_fork, NULL, NULL);

    /* Nobody writes to this anchor, so the child stays. Cancelling ends the wait for its bytes. */
    struct progress progress = { .cancelled = true };
    assert_equal(mkfifo("stalled.otf2", 0600), 0);
    struct relay_job job = { .anchor = "stalled.otf2", .stem = "stalled" };
    struct relay relay;
    struct error error;
    assert_true(relay_start(&relay, &job, &progress, &error));

    close(ends[1]);
    struct pollfd reader = { .fd = ends[0] };
    poll(&reader, 1, 30 * 1000);
    relay_stop(&relay);
    close(ends[0]);
    assert_equal(reader.revents, POLLHUP);
    assert_false(has_forked);
}

TEST(what_is_not_a_whole_archive_is_refused_with_the_reason)
{
    assert_refused("run/traces.def", "name the archive's .otf2 file");
    assert_equal(link("run/traces.otf2", "run/anchor"), 0);
    assert_refused("run/anchor", "NAME.otf2");
    assert_equal(link("run/traces.otf2", "run/copy.otf2"), 0);
    assert_refused("run/copy.otf2", "copy.def is missing");
    assert_refused("run", "name one: copy.otf2, traces.otf2");
    assert_non_null(freopen("run/traces.otf2", "r", stdin));
    assert_refused("-", "pipe");
}

TEST(a_missing_file_or_a_cycle_costs_one_location)
{
    write_archive("cycle", SOLVE, 0);
    assert_equal(unlink("run/traces/2.evt"), 0);
    const char *const cases[][2] = { { "run", "2.evt is missing" }, { "cycle", "its own caller" } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct trace *trace = load(cases[i][0]);
        assert_contains(trace->warnings.items[0], cases[i][1]);
        assert_equal(self_cost(trace, "time", TRACK_OF_RANK_2, MAIN), 70 * MICROSECOND);
        assert_equal(trace->counters.count, i == 0 ? 3 : 4);
        trace_free(trace);
    }
}

static size_t size_of(const char *path)
{
    struct stat status;
    assert_equal(stat(path, &status), 0);
    return (size_t)status.st_size;
}

/* The rank read before it has the same events, which a stale buffer would supply. */
TEST(cut_off_events_are_read_as_far_as_they_go)
{
    const char *path = "run/traces/3.evt";
    int64_t before = 70 * MICROSECOND;
    for (size_t length = size_of(path) - 2; length-- > 0;) {
        assert_equal(truncate(path, (off_t)length), 0);
        struct trace *trace = load("run");
        assert_contains(trace->warnings.items[0], "3.evt is cut off");
        int64_t time = self_cost(trace, "time", TRACK_OF_RANK_2, MAIN);
        assert_in_range(time, 0, before);
        if (length == 40)
            assert_equal(time, 0);
        assert_equal(self_cost(trace, "time", TRACK_OF_GPU, SOLVE), 5 * MICROSECOND);
        before = time;
        trace_free(trace);
    }
}

/* Past the cut, the library's buffer still holds an earlier chunk. */
TEST(a_cut_in_a_later_chunk_repeats_no_events)
{
    enum {
        REPEATS = 40000,
        BYTES_PER_REPEAT = 24
    };
    write_archive("long", NO_ID, REPEATS);
    for (off_t length = 3 * OTF2_CHUNK_SIZE_MIN + 1000; length > 0; length -= 87715) {
        assert_equal(truncate("long/traces/3.evt", length), 0);
        struct trace *trace = load("long");
        assert_contains(trace->warnings.items[0], "3.evt is cut off");
        assert_equal(self_cost(trace, "calls", TRACK_OF_RANK_7, SOLVE), REPEATS + 1);
        assert_in_range(self_cost(trace, "calls", TRACK_OF_RANK_2, SOLVE),
                        MAX(length / BYTES_PER_REPEAT - 20, 0), length / BYTES_PER_REPEAT + 1);
        assert_equal(trace_duration(trace), (100 + 2 * REPEATS - 1) * MICROSECOND + 1);
        trace_free(trace);
    }
}

static void load_or_refuse(void)
{
    struct error error = { "" };
    struct trace *trace = trace_load("run", NULL, &error);
    assert_true(trace || *error.message);
    if (trace)
        trace_free(trace);
}

/* Every offset takes minutes under a sanitizer; EVERY_OFFSET=1 asks for it. */
TEST(damage_anywhere_is_survived)
{
    const char *const paths[] = { "run/traces.def", "run/traces/2.evt", "run/traces/4.evt",
                                  "run/traces.otf2" };
    size_t step = getenv("EVERY_OFFSET") ? 1 : 13;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        char *bytes = file_read(paths[i]);
        struct span whole = { bytes, size_of(paths[i]) };
        for (size_t offset = 0; offset < whole.length; offset += step) {
            file_write(paths[i], (struct span){ bytes, offset });
            load_or_refuse();
            bytes[offset] = (char)~bytes[offset];
            file_write(paths[i], whole);
            load_or_refuse();
            bytes[offset] = (char)~bytes[offset];
        }
        file_write(paths[i], whole);
        free(bytes);
    }
}

#define ARCHIVE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, scratch_leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARCHIVE_TEST(regions_are_charged_their_time_calls_and_totals),
        ARCHIVE_TEST(tracks_are_ordered_by_rank_and_a_stream_follows_its_creator),
        ARCHIVE_TEST(asynchronous_and_falling_readings_are_counters_named_apart),
        ARCHIVE_TEST(archives_load_at_once),
        ARCHIVE_TEST(the_child_is_no_fork_and_keeps_no_pipe_of_ours),
        ARCHIVE_TEST(what_is_not_a_whole_archive_is_refused_with_the_reason),
        ARCHIVE_TEST(a_missing_file_or_a_cycle_costs_one_location),
        ARCHIVE_TEST(cut_off_events_are_read_as_far_as_they_go),
        ARCHIVE_TEST(a_cut_in_a_later_chunk_repeats_no_events),
        ARCHIVE_TEST(damage_anywhere_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
