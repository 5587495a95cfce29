/*
 * The tree for people. Only a fork indents: a row without a branch mark is the only child of the
 * row above it. Here main calls run, which calls parse and report, and parse calls token:
 *
 *     main
 *     run
 *     +- parse
 *     |  token
 *     `- report
 */
#include "analysis/accounts/comparison.h"
#include "analysis/accounts/meaning.h"
#include "analysis/objects/objects.h"
#include "analysis/tree/node_frame.h"
#include "facts/facts.h"
#include "syntax/escape.h"
#include "writers.h"

#include <inttypes.h>
#include <string.h>

/* Deeper forks are numbered instead of indented, which keeps the output linear in its rows. */
enum {
    INDENT_LIMIT = 12
};

/* An ancestor of the row that is being drawn. */
struct ancestor {
    uint32_t children_left;
    bool is_fork;
    uint32_t forks; /* among it and its own ancestors */
};

struct drawing {
    FILE *out;
    ARRAY(struct ancestor) ancestors; /* by depth, the listing's root first */
    bool has_more[INDENT_LIMIT];      /* by fork: whether another branch of it follows */
};

static void push_ancestor(struct drawing *drawing, const struct listing_row *row, uint32_t forks)
{
    bool is_fork = row->listed_children > 1;
    ARRAY_PUSH(drawing->ancestors,
               (struct ancestor){ row->listed_children, is_fork, forks + is_fork });
}

static void draw_branches(struct drawing *drawing, const struct listing_row *row)
{
    drawing->ancestors.count = row->depth + 1;
    struct ancestor *parent = &ARRAY_LAST(drawing->ancestors);
    bool has_more = --parent->children_left > 0;
    uint32_t forks = parent->forks;
    if (parent->is_fork && forks <= INDENT_LIMIT)
        drawing->has_more[forks - 1] = has_more;

    for (uint32_t fork = 0; fork < MIN(forks - parent->is_fork, INDENT_LIMIT); fork++)
        fputs(drawing->has_more[fork] ? "|  " : "   ", drawing->out);
    if (forks > INDENT_LIMIT)
        fprintf(drawing->out, "[%" PRIu32 "] %s", forks, parent->is_fork ? "" : "   ");
    if (parent->is_fork)
        fputs(has_more ? "+- " : "`- ", drawing->out);
    push_ancestor(drawing, row, forks);
}

static void write_place(FILE *out, const struct result *result, node_id node, uint32_t depth)
{
    bool is_full = result->query.has_full_names;
    char *place = file_line_or_call_format(node_source(result, node, depth), is_full);
    const struct label *label = label_get(result->labels, tree_label(result->tree, node));
    const char *module = is_full ? label->module : text_base_name(label->module);
    bool is_named_after_module = label->name[0] == '[' && strstr(label->name, module);
    if (*label_signature(label))
        line_continue(out, "  ", label_signature(label));
    if (*place)
        line_continue(out, "  at ", place);
    else if (*module && !is_named_after_module)
        line_continue(out, "  in ", module);
    free(place);
}

static void write_amounts(FILE *out, const char *total, const char *percent, const char *self)
{
    fprintf(out, "%8s %6s %8s  ", total, percent, self);
}

static void write_sides(FILE *out, const char *before, const char *after, const char *change,
                        const char *percent, const char *fate)
{
    fprintf(out, "%8s %8s %9s %6s %-4s  ", before, after, change, percent, fate);
}

static void write_costs(FILE *out, const struct result *result, node_id node)
{
    const struct unit *unit = &result_metric(result)->unit;
    struct weights *weights = result_weights(result, result->metric);
    int64_t total = tree_weight(result->tree, weights, node).total;
    struct amount_text percent = format_percent(total, result_whole(result));
    if (trace_base(result->trace)) {
        struct sides sides = comparison_sides(result, node);
        write_sides(out, format_amount(unit, sides.before).text,
                    format_amount(unit, sides.after).text, format_change(unit, total).text,
                    percent.text, fate_name(sides.fate));
    } else {
        int64_t self = tree_self(result->tree, weights, node);
        write_amounts(out, format_amount(unit, total).text, percent.text,
                      self != 0 ? format_amount(unit, self).text : "");
    }
}

static void draw_row(const struct export_job *job, struct drawing *drawing,
                     const struct listing_row *row, uint32_t top_depth)
{
    const struct result *result = job->result;
    FILE *out = drawing->out;

    write_costs(out, result, row->node);
    draw_branches(drawing, row);
    const char *field = node_field(result, row->node);
    text_write_printable(out, field);
    line_continue(out, *field ? ": " : "", export_name(job, tree_label(result->tree, row->node)));
    write_place(out, result, row->node, top_depth + row->depth);
    if (row->pruned_children > 0)
        fprintf(out, "  (%s pruned)", comparison_format(result, result->metric, row->pruned).text);
    fputc('\n', out);
}

static void draw_tree(const struct export_job *job, const struct listing *listing, FILE *out)
{
    if (trace_base(job->result->trace))
        write_sides(out, "BEFORE", "AFTER", "CHANGE", "%", "");
    else
        write_amounts(out, "TOTAL", "%", "SELF");
    fprintf(out, "%s\n", meaning_of_rows(job->result).heading);

    struct drawing drawing = { .out = out };
    push_ancestor(&drawing, &listing->root, 0);
    for (size_t i = 0; i < listing->rows.count && export_is_wanted(job); i++)
        draw_row(job, &drawing, &listing->rows.items[i], listing->top_depth);
    ARRAY_FREE(drawing.ancestors);
}

static void write_text(const struct export_job *job, const struct listing *listing)
{
    facts_write_text(job, pruning_of_listing(listing));
    draw_tree(job, listing, job->out);
}

static void write_markdown(const struct export_job *job, const struct listing *listing)
{
    struct text_stream stream;
    draw_tree(job, listing, text_stream_open(&stream));
    char *lines = text_stream_close(&stream);

    facts_write_markdown(job, pruning_of_listing(listing));
    markdown_write_fenced(job->out, "text", lines);
    free(lines);
}

bool tree_text_write(const struct export_job *job, struct error *error)
{
    return export_list_tree(job, write_text, error);
}

bool tree_markdown_write(const struct export_job *job, struct error *error)
{
    return export_list_tree(job, write_markdown, error);
}
