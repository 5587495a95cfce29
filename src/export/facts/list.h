/* Facts for people, each a label and a value. Exports and the summary open with such a list. */
#pragma once

#include "analysis/engine/result.h"

/* Where the values start in plain text. */
enum {
    FACT_VALUE_COLUMN = 12
};

struct fact {
    const char *label;
    char *value; /* may hold anything from a trace */
};

typedef ARRAY(struct fact) fact_list;

void fact_add(fact_list *facts, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);
void fact_list_free(fact_list *facts);

/* Each adds nothing where there is nothing to say. */
void facts_add_command(fact_list *facts, const struct result *result);
void facts_add_tracks(fact_list *facts, const struct result *result);
void facts_add_reshaping(fact_list *facts, const struct result *result);
void facts_add_warnings(fact_list *facts, const struct result *result);

/* In plain text: printable, and without a line feed. The caller frees it. */
char *fact_line(const struct fact *fact);

void fact_list_write(const fact_list *facts, FILE *out);
