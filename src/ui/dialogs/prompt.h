/* The bottom line while the explorer asks for something: a line of text, or one key. */
#pragma once

#include "../component.h"
#include "../widgets/line_editor.h"

struct query;

/* All are optional. Any handler but on_change may close the prompt or open another. */
struct prompt_kind {
    /*
     * The text has changed. When keys come quickly, only the last change is reported.
     * It returns whether the text is valid, and only then is on_accept called.
     */
    bool (*on_change)(struct explorer *explorer, const char *text);
    void (*on_accept)(struct explorer *explorer, const char *text);
    void (*on_cancel)(struct explorer *explorer);
    void (*on_alternative)(struct explorer *explorer);

    /* Makes the prompt a question, answered by one lower-case key. */
    void (*on_answer)(struct explorer *explorer, key_code key);
    void (*free_state)(void *state);
    void (*carry)(void *state, struct place_walk *walk); /* to a newer source */
};

/* A zeroed prompt is closed. */
struct prompt {
    const struct prompt_kind *kind;
    void *state; /* the kind's own */
    char *label;
    struct line_editor editor;
    bool has_unreported_change;
    bool is_refused; /* by the last on_change */
    char *note;      /* shown above: what accepting would do, or what is wrong */
    enum role note_role;
};

/* Closes any other prompt, and takes over the state. */
void prompt_open(struct prompt *prompt, const struct prompt_kind *kind, void *state,
                 const char *label, const char *text);
void prompt_close(struct prompt *prompt);

/* The on_cancel of a prompt that previews a query. */
void prompt_abandon_preview(struct explorer *explorer);
void prompt_set_text(struct prompt *prompt, const char *text);
void prompt_note(struct prompt *prompt, enum role role, const char *format, ...) PRINTF_LIKE(3, 4);

/* Notes the error, and returns false. */
bool prompt_refuse(struct explorer *explorer, const struct error *error);

/* As explorer_preview, with a failure as the note. */
bool prompt_preview(struct explorer *explorer, struct query *query);

void prompt_handle_key(struct explorer *explorer, key_code key);

/* Calls on_change if that is due. It is idle work, so typing never waits for a preview. */
void prompt_report_change(struct explorer *explorer);

/* What a shell would make of a typed path's leading `~/`. The caller frees it. */
char *prompt_path(const char *typed);
