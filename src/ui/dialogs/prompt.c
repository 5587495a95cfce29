#include "../explorer.h"

void prompt_close(struct prompt *prompt)
{
    if (prompt->kind && prompt->kind->free_state)
        prompt->kind->free_state(prompt->state);
    free(prompt->label);
    free(prompt->editor.text);
    free(prompt->note);
    *prompt = (struct prompt){ 0 };
}

void prompt_abandon_preview(struct explorer *explorer)
{
    explorer_end_preview(explorer);
    prompt_close(&explorer->prompt);
}

void prompt_open(struct prompt *prompt, const struct prompt_kind *kind, void *state,
                 const char *label, const char *text)
{
    struct prompt opened = { .kind = kind, .state = state, .label = string_copy(label) };
    prompt_set_text(&opened, text);
    prompt_close(prompt);
    *prompt = opened;
}

void prompt_set_text(struct prompt *prompt, const char *text)
{
    line_editor_set(&prompt->editor, text);
    prompt->has_unreported_change = true;
}

void prompt_note(struct prompt *prompt, enum role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    string_replace(&prompt->note, string_vformat(format, arguments));
    va_end(arguments);
    prompt->note_role = role;
}

bool prompt_refuse(struct explorer *explorer, const struct error *error)
{
    prompt_note(&explorer->prompt, ROLE_WARNING, "%s", error->message);
    return false;
}

bool prompt_preview(struct explorer *explorer, struct query *query)
{
    struct error error;
    return explorer_preview(explorer, query, &error) || prompt_refuse(explorer, &error);
}

void prompt_report_change(struct explorer *explorer)
{
    struct prompt *prompt = &explorer->prompt;
    if (prompt->has_unreported_change && prompt->kind->on_change)
        prompt->is_refused = !prompt->kind->on_change(explorer, prompt->editor.text);

    /* Work that a key cut short is due again, and its complaint is no fault of the text. */
    prompt->has_unreported_change = progress_is_cancelled(explorer->progress);
    if (prompt->has_unreported_change)
        prompt_note(prompt, ROLE_FAINT, " ");
}

static void accept(struct explorer *explorer)
{
    prompt_report_change(explorer);
    if (explorer->prompt.has_unreported_change || explorer->prompt.is_refused)
        return;

    char *text = string_copy(explorer->prompt.editor.text);
    explorer->prompt.kind->on_accept(explorer, text);
    free(text);
}

void prompt_handle_key(struct explorer *explorer, key_code key)
{
    struct prompt *prompt = &explorer->prompt;
    const struct prompt_kind *kind = prompt->kind;
    enum action action = keymap_find(&prompt_keys, key);

    if (action == ACTION_CANCEL) {
        if (kind->on_cancel)
            kind->on_cancel(explorer);
        else
            prompt_close(prompt);
    } else if (kind->on_answer) {
        kind->on_answer(explorer, key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key);
    } else if (action == ACTION_ACCEPT) {
        accept(explorer);
    } else if (action == ACTION_ALTERNATIVE && kind->on_alternative) {
        kind->on_alternative(explorer);
    } else {
        prompt->has_unreported_change |= line_editor_edit(&prompt->editor, action, key);
    }
}

char *prompt_path(const char *typed)
{
    struct span path = span_trim(span_of(typed));
    const char *home = span_starts_with(path, "~/") ? getenv("HOME") : NULL;
    path = span_skip(path, home != NULL);
    return string_format("%s%.*s", home ? home : "", (int)path.length, path.start);
}
