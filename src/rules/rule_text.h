/* The lines of a rule file, shared by loading and saving. */
#pragma once

#include "rules/rule_list.h"

#define SWITCHED_OFF "#off "

enum rule_line_kind {
    LINE_COMMENT, /* or blank */
    LINE_RULE,
    LINE_BAD_RULE,
    LINE_UNKNOWN,
};

struct rule_line {
    enum rule_line_kind kind;
    char *rule; /* normalized and owned, for LINE_RULE */
    bool is_enabled;
};

struct span rule_line_trim(struct span line);

/* The error is set for LINE_BAD_RULE and LINE_UNKNOWN. */
struct rule_line rule_line_parse(struct span line, struct error *error);

/* A file's whole text, which the caller frees; NULL, with an error, if it is not text. */
char *rule_text_read(const char *path, struct error *error);

/* Splits off a line and, apart from it, its LF, CRLF or CR. False when none is left. */
bool rule_text_next_line(const char **text, struct span *line, struct span *ending);

/* False, with an error, if the list is full. */
bool rule_list_check_room(const struct rule_list *list, struct error *error);

/* Notes that a source other than the user's typing mentions a rule. */
void rule_list_load(struct rule_list *list, const char *text, enum rule_source source,
                    uint32_t file, bool is_enabled);

bool rule_is_changed_by_user(const struct rule *rule);

/* Whether it is Valgrind's: the first line that is no comment or title opens a block. */
bool valgrind_recognises(const char *content);

/* Loads the content of the list's last file. */
bool valgrind_load(struct rule_list *list, const char *content, struct error *error);

/* Respells the rules that have has_spare_kinds. Those that then are equal become one. */
void rule_list_drop_spare_kinds(struct rule_list *list);
