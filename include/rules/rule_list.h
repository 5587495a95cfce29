/*
 * The rules in force, with where each came from and what the user has done to it since.
 * No text occurs twice. The order, which settles ties in the statistics, is that of the sources.
 */
#pragma once

#include "base/id_table.h"
#include "base/progress.h"
#include "rules/rule.h"

#define DEFAULT_RULE_FILE "stackdive.supp"

typedef uint32_t rule_id;

enum rule_source {
    RULE_FROM_FILE,
    RULE_FROM_OPTION,
    RULE_FROM_KEYBOARD,
    RULE_FROM_TRACE,
    RULE_BUILT_IN,
};

struct rule {
    char *text;
    enum rule_source source;
    uint32_t file; /* for RULE_FROM_FILE, its place in the list's files */
    bool is_enabled;
    bool is_loaded;         /* a file, the trace or the built-ins bring it back on the next run, */
    bool is_loaded_enabled; /* switched like this */
    bool is_deleted;        /* a loaded rule stays, switched off and unlisted, until it is saved */
    bool has_spare_kinds;   /* its match-leak-kinds goes if the trace has none, as callers decide */
    char *replaces;         /* the rule that this is an edit of, whose line it takes when saved */
    const char *why_off; /* static; why it loads switched off, whatever its source says, or NULL */
};

/* A zeroed list is empty. */
struct rule_list {
    ARRAY(struct rule) rules;
    struct id_table file_rules; /* by text. They come first and are never erased, so never move. */
    string_list files;
    string_list warnings;
    bool disables_builtin;
    bool disables_embedded;
    bool knows_allocators; /* the trace records them; set before rule_list_complete */
    bool knows_leak_kinds; /* likewise */

    /*
     * Switches from the command line wait here, since they may name the trace's own rules. Those
     * that turn out to name no rule stay.
     */
    string_list to_disable;
    string_list to_enable;

    /* As rule_list_complete got them. One that a file repeats is back when that line is gone. */
    string_list embedded_lines;
    string_list builtin_lines;
};

struct rule_list rule_list_copy(const struct rule_list *list);
void rule_list_free(struct rule_list *list);

/* NO_ID if absent. The text must be normalized, here and below. */
rule_id rule_list_find(const struct rule_list *list, const char *text);

/* Adds a rule, or switches on the one that is there. */
rule_id rule_list_add(struct rule_list *list, const char *text, enum rule_source source);
void rule_list_delete(struct rule_list *list, rule_id id);
rule_id rule_list_edit(struct rule_list *list, rule_id id, const char *text);

/* Lines that are no rule become warnings; a rule with a bad pattern is an error. */
bool rule_list_read_file(struct rule_list *list, const char *path, struct error *error);

/* Once the trace is loaded: adds its rules, switches off those that it cannot tell from
 * a rule for every leak, and applies the waiting switches. */
void rule_list_complete(struct rule_list *list, const string_list *embedded,
                        const string_list *builtin);

/* Whether a rule that was typed in the explorer is in no file yet. */
bool rule_list_has_unsaved(const struct rule_list *list);

/*
 * Applies the user's changes to a rule file as it is now, creating it if need be. The list then
 * counts it among its files, and has what others changed in them. A failure leaves the list as it
 * is.
 */
bool rule_list_save(struct rule_list *list, const char *path, struct progress *progress,
                    struct error *error);

bool rule_list_has_file(const struct rule_list *list, const char *path);

/*
 * Saving turned `unsaved` into `saved`. Restates `list` in terms of the files as they are now: it
 * keeps what sets it apart from `unsaved`, and takes all else from `saved`.
 */
void rule_list_rebase(struct rule_list *list, const struct rule_list *unsaved,
                      const struct rule_list *saved);

/* The list's files, and of its rules those that the user has changed or that came from a pipe. */
struct rule_list rule_list_changes(const struct rule_list *list);

/* Reads the files as they are now, and makes the changes again. rule_list_complete is still due. */
struct rule_list rule_list_replay(const struct rule_list *changes);

/* Writes the options that give the same active rules, each after a space. */
void rule_list_write_options(const struct rule_list *list, FILE *out);

/* "file", "option", "keyboard", "embedded" or "builtin". */
const char *rule_source_name(enum rule_source source);
