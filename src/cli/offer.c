
#include "batch.h"
#include "readers/survey.h"
#include "ui/picker.h"

#include <unistd.h>

#define SURVEY_TIME (2 * NANOSECONDS_PER_SECOND)

static const char how_to_record[] =
    "\n"
    "  stackdive record -- ./app   runs a program under heaptrack and opens its heap\n"
    "  stackdive record -p PID     does the same for one that is already running\n"
    "  perf record -g ./app        samples its time; then run stackdive again\n"
    "\n"
    "'stackdive --help' tells more.\n";

/* NULL if nothing was left out. The caller frees it. */
static char *describe_omission(const struct folder_survey *survey)
{
    size_t count = survey->unexamined_count;
    return count == 0 ? NULL
                      : string_format("there was no time to look into the oldest %zu file%s", count,
                                      text_plural(count));
}

static enum exit_status explain_absence(struct error *error)
{
    report("", "there is no trace in this directory. Name one, or record one:");
    fputs(how_to_record, stderr);
    *error->message = '\0';
    return STATUS_UNUSABLE;
}

static enum exit_status list_traces(const struct folder_survey *survey, struct error *error)
{
    ARRAY_EACH (entry, survey->entries) {
        printf("%-*s  %*s  %-*s  ", ENTRY_TIME_COLUMNS, folder_entry_time(entry).text,
               ENTRY_SIZE_COLUMNS, folder_entry_size(entry).text, ENTRY_FORMAT_COLUMNS,
               entry->format);
        text_write_shell_word(stdout, entry->name);
        putchar('\n');
    }
    if (batch_finish_printing(error) != STATUS_SUCCESS)
        return STATUS_UNUSABLE;
    report("", "these are the traces in this directory; open one with 'stackdive FILE'");
    return STATUS_SUCCESS;
}

/* A trace that does not open leads back to the list, which says why. */
static enum exit_status pick_trace(const struct request *request,
                                   const struct folder_survey *survey, const char *note,
                                   struct error *error)
{
    struct picking picking = { .survey = survey, .note = note, .terminal = request->terminal };
    struct error failure;
    for (;; picking.note = failure.message) {
        if (!ui_pick(&picking, error))
            return STATUS_UNUSABLE;
        if (!picking.is_chosen)
            return STATUS_SUCCESS;

        const char *name = survey->entries.items[picking.selected].name;
        if (explore_file(request, text_equals(name, "-") ? "./-" : name, &failure))
            return STATUS_SUCCESS;
    }
}

static bool is_piped_to(void)
{
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISREG(status.st_mode));
}

enum exit_status offer_traces(const struct request *request, struct error *error)
{
    bool has_terminal = isatty(STDOUT_FILENO);
    if (has_terminal && is_piped_to()) {
        error_format(error, "to read a trace from standard input, run 'stackdive -'");
        return STATUS_UNUSABLE;
    }

    struct folder_survey survey = traces_survey(".", SURVEY_TIME);
    char *omission = describe_omission(&survey);
    enum exit_status status;
    if (has_terminal && survey.entries.count > 0) {
        status = pick_trace(request, &survey, omission, error);
    } else {
        if (omission)
            report("warning: ", omission);
        status = survey.entries.count > 0 ? list_traces(&survey, error) : explain_absence(error);
    }
    free(omission);
    folder_survey_free(&survey);
    return status;
}
