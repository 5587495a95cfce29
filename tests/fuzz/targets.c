#include "targets.h"

#include "analysis/engine/engine.h"
#include "exercise.h"
#include "machine_code.h"
#include "otf2_records.h"
#include "readers/load.h"
#include "record/counters/field.h"
#include "settings.h"
#include "ui/resuming/visit.h"

#include <zlib.h>

/* Traces for rules and queries to work on. */
static const char *const subjects[] = {
    SEEDS_FOLDER "/pprof/heap",     SEEDS_FOLDER "/perf/events",    SEEDS_FOLDER "/massif/peak",
    SEEDS_FOLDER "/v8/allocations", SEEDS_FOLDER "/counters/types", SEEDS_FOLDER "/heaptrack/3",
};

static void analyse(struct query *query, const char *path, uint32_t round, FILE *out)
{
    struct error error;
    string_list_add(&query->files, path);
    struct result *result = result_open(query, trace_load, NULL, &error);
    fputs(result ? ACCEPTED : error.message, out);
    if (result)
        exercise(result, round, out);
    result_free(result);
}

/* Other files are found beside the main one. One round in eight merges or subtracts a copy. */
static void run_file(const struct bundle *bundle, uint32_t round, FILE *out)
{
    /* That would run perf. */
    if (perf_data_reader.recognise(bundle->files[0].content))
        return;

    for (uint32_t copy = 0; copy < 3; copy++) {
        uint32_t chosen = (round >> 12) % 16;
        if (round != EVERY_ROUND && copy != (chosen < 3 ? chosen : 0))
            continue;
        struct query query = { .base = string_copy(copy == 1 ? MAIN_FILE : NULL) };
        if (copy == 2)
            string_list_add(&query.files, MAIN_FILE);
        analyse(&query, MAIN_FILE, round, out);
        query_free(&query);
    }
}

static void run_folder(const struct bundle *bundle, uint32_t round, FILE *out)
{
    (void)bundle;
    struct query query = { 0 };
    analyse(&query, ".", round, out);
    query_free(&query);
}

static void run_otf2(const struct bundle *bundle, uint32_t round, FILE *out)
{
    otf2_records_play(bundle->files[bundle->count - 1].content);
    run_folder(bundle, round, out);
}

/* The rules are also saved, which parses the file once more. */
static void run_rules(const struct bundle *bundle, uint32_t round, FILE *out)
{
    (void)bundle;
    struct error error;
    struct query query = { 0 };
    bool is_sound = rule_list_read_file(&query.rules, MAIN_FILE, &error);
    if (is_sound)
        analyse(&query, subjects[0], round, out);
    if (is_sound && round != PLAIN_ROUND && query.rules.rules.count > 0) {
        query.rules.rules.items[round % query.rules.rules.count].is_enabled ^= true;
        is_sound = rule_list_save(&query.rules, MAIN_FILE, NULL, &error);
    }
    if (!is_sound)
        fputs(error.message, out);
    query_free(&query);
}

/* The first byte chooses the trace, and `diff` in that line a base. The other lines are options. */
static void run_query(const struct bundle *bundle, uint32_t round, FILE *out)
{
    struct span text = bundle->files[0].content;
    struct span line;
    if (!span_next_line(&text, &line) || line.length == 0)
        return;
    const char *subject = subjects[(unsigned char)line.start[0] % COUNT_OF(subjects)];
    struct query query = { .base = string_copy(span_ends_with(line, "diff") ? subject : NULL) };

    struct error error;
    bool is_parsed = true;
    while (is_parsed && span_next_line(&text, &line))
        is_parsed = query_add_option(&query, line, &error);
    if (is_parsed)
        analyse(&query, subject, round, out);
    else
        fputs(error.message, out);
    query_free(&query);
}

/* The first line is the definitions. The rest stands for each file that they name. */
static void run_definitions(const struct bundle *bundle, uint32_t round, FILE *out)
{
    (void)round;
    struct span content = bundle->files[0].content;
    struct span line;
    if (!span_next_line(&content, &line))
        return;

    struct error error;
    counter_definitions definitions = { 0 };
    char *list = span_copy(line);
    fputs(definitions_parse(&definitions, list, &error) ? ACCEPTED : error.message, out);
    ARRAY_EACH (definition, definitions) {
        union counter_value value;
        if (field_read(definition, content, &value, &error))
            fprintf(out, "%s %jx\n", definition->name, (uintmax_t)value.as_unsigned);
        else
            fputs(error.message, out);
    }
    definitions_free(&definitions);
    free(list);
}

/* The input lacks its last line, a checksum that no mutation would get right. */
static void run_state(const struct bundle *bundle, uint32_t round, FILE *out)
{
    (void)round;
    char *text = span_copy(bundle->files[0].content);
    unsigned long sum = crc32(0, (const unsigned char *)text, (unsigned)span_of(text).length);
    string_replace(&text, string_format("%send %08lx\n", text, sum));

    struct visit visit;
    bool is_sound = visit_parse(&visit, span_of(text)) == VISIT_SOUND;
    string_replace(&text, is_sound ? visit_format(&visit) : NULL);
    fprintf(out, "%s%s", is_sound ? ACCEPTED : "refused\n", is_sound ? text : "");
    visit_free(&visit);
    free(text);
}

const struct target targets[] = {
    { .name = "heaptrack", .run = run_file, .reader = &heaptrack_reader },
    { .name = "perf", .run = run_file, .reader = &perf_script_reader },
    { .name = "folded", .run = run_file, .reader = &folded_reader },
    { .name = "encoded", .run = run_file, .needs_decoding = true },
    { .name = "pprof", .run = run_file, .reader = &pprof_reader },
    { .name = "jemalloc", .run = run_file, .reader = &jemalloc_reader },
    { .name = "tcmalloc", .run = run_file, .reader = &tcmalloc_reader },
    { .name = "go-heap", .run = run_file, .reader = &go_heap_reader },
    { .name = "massif", .run = run_file, .reader = &massif_reader },
    { .name = "dhat", .run = run_file, .reader = &dhat_reader, .notices_cuts = true },
    { .name = "firefox", .run = run_file, .reader = &firefox_reader, .notices_cuts = true },
    { .name = "hpctoolkit-4", .run = run_folder, .notices_cuts = true },
    { .name = "hpctoolkit-xml", .run = run_folder },
    { .name = "otf2", .run = run_otf2 },
    { .name = "v8", .run = run_file, .reader = &v8_reader, .notices_cuts = true },
    { .name = "cpuprofile", .run = run_file, .reader = &cpuprofile_reader, .notices_cuts = true },
    { .name = "heapprofile", .run = run_file, .reader = &heapprofile_reader, .notices_cuts = true },
    { .name = "speedscope", .run = run_file, .reader = &speedscope_reader, .notices_cuts = true },
    { .name = "clr", .run = run_file, .reader = &clr_reader },
    { .name = "counters", .run = run_file, .reader = &counters_reader, .notices_cuts = true },
    { .name = "sanitizer", .run = run_file, .reader = &leak_log_reader, .notices_cuts = true },
    { .name = "memcheck", .run = run_file, .reader = &leak_log_reader, .notices_cuts = true },
    { .name = "memcheck-xml", .run = run_file, .reader = &leak_log_reader, .notices_cuts = true },
    { .name = "memleak", .run = run_file, .reader = &leak_log_reader },
    { .name = "code", .run = run_machine_code },
    { .name = "rules", .run = run_rules },
    { .name = "definitions", .run = run_definitions },
    { .name = "query", .run = run_query },
    { .name = "arguments", .run = run_arguments },
    { .name = "config", .run = run_config },
    { .name = "state", .run = run_state },
    { 0 },
};
