/* perf.data. Only perf can name its addresses, so we read what `perf script` makes of it. */
#include "../reader.h"
#include "../words.h"
#include "base/choices.h"
#include "io/launch.h"
#include "places.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAGIC_LENGTH = 8,
    LONGEST_QUOTE = 400,
};

struct perf {
    pid_t id;
    struct tool_streams streams; /* its messages go to a file, which keeps them off the screen */
};

static enum certainty recognise_data(struct span start)
{
    return certain_if(span_starts_with(start, "PERFILE2") || span_starts_with(start, "2ELIFREP"),
                      CERTAINTY_SIGNATURE);
}

/* perf opens the path again, so it must hold the data itself: no pipe, and not compressed. */
static bool is_plain_file(const char *path, struct stat *status)
{
    if (text_equals(path, "-") || stat(path, status) != 0 || !S_ISREG(status->st_mode))
        return false;

    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char magic[MAGIC_LENGTH];
    size_t length = fread(magic, 1, sizeof magic, file);
    fclose(file);
    return recognise_data((struct span){ magic, length });
}

/* The user's cache of binaries, or NULL if they have not moved it. The caller frees it. */
static char *configured_cache(const struct progress *progress)
{
    const char *const words[] = { "perf", "config", "buildid.dir" };
    string_list arguments = string_list_of(words, COUNT_OF(words));
    char *answer;
    struct error ignored;
    bool has_answered = run_tool(&arguments, span_of(""), &answer, progress, &ignored) == 0;
    string_list_free(&arguments);

    struct span value = span_of(answer);
    bool is_moved = has_answered && span_take_prefix(&value, "buildid.dir=") && value.length > 0;
    char *cache = is_moved ? span_copy(value) : NULL;
    free(answer);
    return cache;
}

/* Without them there are only no source lines, and `perf script` will say what is wrong. */
static void read_build_ids(const char *path, struct builder *builder)
{
    const char *const words[] = { "perf", "buildid-list", "-i", path };
    string_list arguments = string_list_of(words, COUNT_OF(words));
    char *listing;
    struct error ignored;
    if (run_tool(&arguments, span_of(""), &listing, builder_progress(builder), &ignored) == 0)
        places_add_mappings(builder, span_of(listing));
    free(listing);
    string_list_free(&arguments);
}

static string_list script_command(const char *path, const struct progress *progress)
{
    string_list arguments = { 0 };
    string_list_add(&arguments, "perf");
    char *cache = configured_cache(progress);
    if (cache) {
        string_list_add(&arguments, "--buildid-dir");
        ARRAY_PUSH(arguments, cache);
    }

    /* Once any field is named, a tracepoint's frames are printed only if they are named too. */
    const char *const words[] = { "script", "-F", "+pid,+ip,+sym,+dso", "--show-mmap-events",
                                  "-i",     path };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        string_list_add(&arguments, words[i]);
    return arguments;
}

static bool start_perf(struct perf *perf, const char *path, const struct progress *progress,
                       struct error *error)
{
    string_list arguments = script_command(path, progress);

    /* The other settings are for their own reports: call-graph.order turns every stack over. */
    struct error cause;
    bool is_started =
        spawn_piped_tool(&arguments, "PERF_CONFIG=/dev/null", &perf->streams, &perf->id, &cause);
    string_list_free(&arguments);
    return is_started ||
           error_set(error,
                     "reading perf.data takes perf (%s). Install the package linux-perf "
                     "(linux-tools-generic on Ubuntu, perf elsewhere), or open the output of "
                     "'perf script' from the machine that recorded it",
                     cause.message);
}

/* The start of what perf said, on one line. The caller frees it. */
static char *quote_messages(const struct perf *perf)
{
    char bytes[LONGEST_QUOTE];
    ssize_t length = pread(perf->streams.messages, bytes, sizeof bytes, 0);
    struct span rest = { bytes, (size_t)MAX(length, 0) };

    struct text_stream quote;
    FILE *out = text_stream_open(&quote);
    const char *separator = "";
    for (struct span line; span_next_line(&rest, &line);) {
        for (struct span word; (word = take_first_word(&line)).length > 0; separator = " ")
            fprintf(out, "%s%.*s", separator, (int)word.length, word.start);
    }
    if (length == LONGEST_QUOTE)
        fputs("...", out);
    return text_stream_close(&quote);
}

static bool read_output(const struct perf *perf, struct builder *builder, struct error *error)
{
    struct input text;
    input_open_descriptor(&text, perf->streams.output, builder_progress(builder));
    bool is_read = perf_read_own_script(&text, builder, error);
    bool is_drained = input_check(&text, error) && text.ending != INPUT_MORE;
    input_close(&text);

    if (!is_drained) {
        kill_tool(perf->id);
        return false;
    }
    bool has_succeeded = wait_for_tool(perf->id, builder_progress(builder)) == 0;
    if (!progress_check(builder_progress(builder), error))
        return false;

    char *said = quote_messages(perf);
    if (!is_read && (!has_succeeded || *said))
        error_format(error, "'perf script' could not read it: %s",
                     *said ? said : "it gave no cause");
    else if (!has_succeeded)
        builder_warn_incomplete(builder,
                                "'perf script' failed part-way, so samples may be missing%s%s",
                                *said ? ": " : "", said);
    else if (*said)
        builder_warn(builder, "'perf script' said: %s", said);
    free(said);
    return is_read;
}

static bool read_through_perf(const char *path, struct builder *builder, struct error *error)
{
    struct perf perf = { .streams = { .input = -1, .messages = memory_file(span_of(""), error) } };
    if (perf.streams.messages < 0)
        return false;
    read_build_ids(path, builder);
    bool is_read = start_perf(&perf, path, builder_progress(builder), error) &&
                   read_output(&perf, builder, error);
    close(perf.streams.messages);
    return is_read;
}

/* `perf record --threads` and `--kcore` write a folder, whose file `data` has the header. */
static bool recognises_folder(const char *folder)
{
    char *path = string_format("%s/data", folder);
    struct stat status;
    bool has_header = is_plain_file(path, &status);
    free(path);
    return has_header;
}

/* With --threads, the samples are in data.0 and so on, which have no header of their own. */
static bool has_samples_beside(const char *path)
{
    char *first = string_format("%s.0", path);
    struct stat status;
    bool has_samples = text_equals(text_base_name(path), "data") && access(first, F_OK) == 0 &&
                       !is_plain_file(first, &status);
    free(first);
    return has_samples;
}

static bool read_data(struct input *input, struct builder *builder, struct error *error)
{
    (void)input;
    const char *path = builder_recording(builder)->path;
    struct stat status;
    if (!is_plain_file(path, &status))
        return error_set(error, "it is perf.data, but compressed or in a pipe; open it as a plain "
                                "file, or pipe in the output of 'perf script'");
    progress_withdraw_bytes(builder_progress(builder), (uint64_t)status.st_size);
    if (!has_samples_beside(path))
        return read_through_perf(path, builder, error);

    char *folder = string_format("%.*s.", (int)(text_base_name(path) - path), path);
    bool is_read = read_through_perf(folder, builder, error);
    free(folder);
    return is_read;
}

const struct reader perf_data_reader = {
    .name = "perf.data",
    .recognise = recognise_data,
    .read = read_data,
    .recognises_directory = recognises_folder,
    .read_directory = read_through_perf,
};
