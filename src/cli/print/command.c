#include "../batch.h"
#include "options.h"

static print_writer *const file_writers[PRINT_FILE_COUNT] = {
    [PRINT_HISTOGRAM_FILE] = print_histogram,
    [PRINT_FLAME_GRAPH_FILE] = print_flame_graph,
    [PRINT_MASSIF_FILE] = print_massif,
};

/* The report goes first. */
struct results {
    struct outcome {
        print_writer *write;
        struct output output;
    } items[1 + PRINT_FILE_COUNT];
    size_t count;
    size_t finished_count;
};

static bool add_result(struct results *results, const struct request *request, const char *path,
                       print_writer *write, struct error *error)
{
    struct outcome *outcome = &results->items[results->count];
    outcome->write = write;
    if (!batch_open_output(&outcome->output, request, path, error))
        return false;
    results->count++;
    return true;
}

static bool open_results(struct results *results, const struct request *request,
                         struct error *error)
{
    bool are_open = add_result(results, request, NULL, print_report, error);
    for (enum print_file file = 0; file < PRINT_FILE_COUNT && are_open; file++)
        if (request->print.paths[file])
            are_open =
                add_result(results, request, request->print.paths[file], file_writers[file], error);
    return are_open;
}

static void announce(const char *what, const char *path)
{
    printf("reading %s \"", what);
    text_write_printable(stdout, path);
    puts("\" - please wait, this might take some time...");
    fflush(stdout);
}

static bool write_results(struct results *results, const struct request *request,
                          struct error *error)
{
    announce("file", request->query.files.items[0]);
    if (request->query.base)
        announce("diff file", request->query.base);

    struct result *result = batch_load(&request->query, error);
    bool is_good = result && print_check(result, error);
    while (is_good && results->finished_count < results->count) {
        struct outcome *outcome = &results->items[results->finished_count];
        is_good = outcome->write(result, &request->print.options, outcome->output.stream, error);
        if (is_good) {
            results->finished_count++;
            is_good = batch_commit_output(&outcome->output, error);
        }
    }
    result_free(result);
    return is_good;
}

static enum exit_status run(const struct request *request, struct error *error)
{
    struct results results = { 0 };
    bool is_good =
        open_results(&results, request, error) && write_results(&results, request, error);
    for (size_t i = results.finished_count; i < results.count; i++)
        output_discard(&results.items[i].output);
    return is_good ? STATUS_SUCCESS : STATUS_UNUSABLE;
}

static const struct example examples[] = {
    { "print -l -n 3 -F stacks.txt heaptrack.app.1234.zst",
      "the top three of each list, with leaks; and a file for flamegraph.pl" },
    { 0 },
};

const struct command print_command = {
    .name = "print",
    .purpose = "stand in for " PRINT_LINK_NAME ", also as a link of that name",
    .examples = examples,
    .options = print_command_options,
    .operands = "FILE",
    .notes = "BOOL: 1, yes, on, true or absent; 0, no, off or false. See stackdive-print(1).\n",
    .parse_arguments = print_parse_arguments,
    .run = run,
};
