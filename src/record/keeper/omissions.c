/* Saying what the trace misses, and which command would record it. */
#include "session.h"

#include "base/secrets.h"
#include "base/text.h"
#include "model/recording_mark.h"

#include <string.h>

static void note(struct session *session, char *text)
{
    string_replace(&text, secrets_mask(text));
    session_note(session, NOTE_KIND_INCOMPLETE, text);
    free(text);
}

/* Where the real command starts behind one like `env A=1` or `nice -n 5`; 0 without such a one. */
static size_t launched_word(const string_list *command)
{
    static const char *const launchers[] = { "env",    "nice",   "ionice", "nohup",   "taskset",
                                             "setsid", "stdbuf", "chrt",   "numactl", NULL };
    if (command->count == 0 ||
        !span_is_listed(span_of(text_base_name(command->items[0])), launchers))
        return 0;
    for (size_t i = 1; i < command->count; i++) {
        const char *word = command->items[i];
        if (!strchr("-0123456789", word[0]) && !strchr(word, '=') &&
            strcmp(command->items[i - 1], "-u") != 0)
            return i;
    }
    return 0;
}

static char *describe_launcher(const string_list *command, size_t launched)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    fprintf(out, "heaptrack saw only %s, not the program that it starts. Run:", command->items[0]);
    for (size_t i = 0; i < command->count; i++) {
        fputs(i == launched ? " stackdive record -- " : " ", out);
        text_write_shell_word(out, command->items[i]);
    }
    return text_stream_close(&text);
}

/* What is missing because the program has made way for another or only runs others; or NULL. */
static char *describe_other_program(const struct session *session)
{
    const struct lookout *lookout = &session->lookout;
    size_t launched = launched_word(&session->options->command);
    if (launched > 0)
        return describe_launcher(&session->options->command, launched);
    if (lookout->has_execed)
        return string_format("the program called exec, and all after that is missing. In a script "
                             "write 'exec stackdive record -- PROGRAM', or while it runs: "
                             "stackdive record -p %ld",
                             (long)session->program);
    if (session->pipe.drain.has_second_stream ||
        (lookout->is_shell && lookout->has_had_child && !session->attached))
        return string_copy("heaptrack saw only the shell, not the programs that it starts. In the "
                           "script write: stackdive record -- PROGRAM");
    return NULL;
}

static void note_other_program(struct session *session)
{
    char *text = session->has_told_of_exec ? NULL : describe_other_program(session);
    if (!text)
        return;
    session->has_told_of_exec = true;
    note(session, text);
}

static void note_bypass(struct session *session)
{
    struct bypass *bypass = &session->bypass;
    string_list paths = module_notes_paths(&session->pipe.modules, bypass->modules.count);
    ARRAY_EACH (path, paths)
        bypass_add_module(bypass, *path);
    string_list_free(&paths);

    char *missing = session->has_told_of_bypass ? NULL : bypass_describe(bypass);
    if (!missing)
        return;
    session->has_told_of_bypass = true;
    note(session, string_format("%s is not recorded. Start the program with: stackdive record "
                                "--sampled",
                                missing));
    free(missing);
}

void session_note_traced_omissions(struct session *session)
{
    note_other_program(session);
    note_bypass(session);
}

static bool is_recorded(const struct session *session, pid_t worker)
{
    return pid_list_has(session->assignment->run, worker);
}

static void note_missing_workers(struct session *session)
{
    ARRAY_EACH (worker, session->lookout.workers) {
        if (session->has_told_of_workers)
            return;
        if (is_recorded(session, *worker))
            continue;
        session->has_told_of_workers = true;
        struct process master;
        bool has_master = process_read(session->program, &master);
        note(session, string_format(
                          "forked workers, such as process %ld, are not recorded. While "
                          "they run: stackdive record -p %ld --children; or start the program with "
                          "stackdive record --sampled",
                          (long)*worker, (long)(has_master ? session->program : *worker)));
    }
}

/* For readers alone: the user asked for these files. */
static void note_recorded_workers(struct session *session)
{
    string_list numbers = { 0 };
    ARRAY_EACH (worker, session->lookout.workers)
        if (is_recorded(session, *worker))
            string_list_format(&numbers, "%ld", (long)*worker);
    char *text = string_list_join(&numbers, " ");
    if (numbers.count > 0)
        store_add_note(&session->pipe.store, NOTE_KIND_WORKERS, text);
    free(text);
    string_list_free(&numbers);
}

static void note_findings(struct session *session)
{
    session_note_traced_omissions(session);
    note_missing_workers(session);
    if (!session->has_noted_recorded_workers)
        note_recorded_workers(session);
    session->has_noted_recorded_workers = true;
}

/* heaptrack goes on writing to that number, whichever file has it next. */
static void note_closed_pipe(struct session *session)
{
    if (session->has_told_of_closing || session->has_told_of_exec ||
        !session->pipe.drain.has_stream ||
        !descriptor_watch_sees_loss(&session->descriptor, session->program, session->pipe.fifo))
        return;
    session->has_told_of_closing = true;
    note(session,
         string_copy("the program has closed heaptrack's descriptor, so the rest is missing, "
                     "and heaptrack may write into a file that the program opens in its "
                     "place. Check its files, and use: stackdive record --sampled"));
}

void session_note_omissions(struct session *session)
{
    if (!session->has_pipe)
        return;
    lookout_look(&session->lookout);
    note_findings(session);
    note_closed_pipe(session);
}

void session_note_last_omissions(struct session *session)
{
    if (!session->has_pipe)
        return;
    lookout_finish(&session->lookout);
    note_findings(session);
}
