/* The call graph for Graphviz. Vertices are numbered, so text from a trace is only ever a label. */
#include "analysis/accounts/comparison.h"
#include "facts/facts.h"
#include "model/names/names.h"
#include "writers.h"

#include <inttypes.h>
#include <math.h>

enum {
    EDGE_LIMIT = 600, /* past this, a layout takes long and nobody can follow it */
    NAME_COLUMNS = 28,
    NAME_LINES = 4,
    FULL_NAME_COLUMNS = 60,
    FULL_NAME_LINES = 20,
    FACT_COLUMNS = 110,
    FACT_LINES = 20,
};

struct wrapping {
    size_t columns;
    size_t lines;       /* the last ends in an ellipsis if there is more */
    const char *ending; /* \n centres a line, and \l sets it flush left */
};

/* Graphviz reads backslash escapes and HTML entities in every label. */
static void write_escaped(FILE *out, struct span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.start[i] == '"' || text.start[i] == '\\')
            fputc('\\', out);
        fputc(text.start[i], out);
        if (text.start[i] == '&')
            fputs("amp;", out);
    }
}

/* Ends after a word or a scope where it can, and never inside a character. */
static struct span first_line(const char *text, size_t columns)
{
    const char *cursor = text;
    const char *last_break = NULL;
    for (size_t column = 0; *cursor && column < columns; column++) {
        uint32_t character = text_next_character(&cursor);
        bool ends_word = character == ' ' || character == '_' || character == '/' ||
                         (character == ':' && *cursor != ':');
        if (ends_word && column >= columns / 4)
            last_break = cursor;
    }
    return span_between(text, *cursor && last_break ? last_break : cursor);
}

/* As quoted strings that each end in a plus sign, since Graphviz limits the length of one. */
static void write_wrapped(FILE *out, const char *text, struct wrapping wrapping)
{
    char *printable = text_printable(text);
    const char *rest = printable;
    for (size_t count = 1; *rest && count <= wrapping.lines; count++) {
        struct span line = first_line(rest, wrapping.columns);
        rest += line.length;
        fputc('"', out);
        write_escaped(out, line);
        fprintf(out, "%s%s\" + ", *rest && count == wrapping.lines ? "..." : "", wrapping.ending);
    }
    free(printable);
}

/* Each fact goes into a comment as it is, to be copied, and wrapped into the picture's caption. */
static void write_facts(const struct export_job *job, struct pruning pruning)
{
    fact_list facts = facts_of_export(job, pruning);
    fputs("  label=\n", job->out);
    ARRAY_EACH (fact, facts) {
        char *line = fact_line(fact);
        fprintf(job->out, "    // %s\n    ", line);
        write_wrapped(job->out, line, (struct wrapping){ FACT_COLUMNS, FACT_LINES, "\\l" });
        fputc('\n', job->out);
        free(line);
    }
    fputs("    \" \";\n", job->out);
    fact_list_free(&facts);
}

static void write_name(const struct export_job *job, const struct vertex *vertex)
{
    struct wrapping wrapping = { FULL_NAME_COLUMNS, FULL_NAME_LINES, "\\n" };
    const char *whole = export_name(job, vertex->label);
    struct span name = span_of(whole);
    if (!job->result->query.has_full_names) {
        wrapping = (struct wrapping){ NAME_COLUMNS, NAME_LINES, "\\n" };
        name = name_bare(whole);
    }

    char *text = span_copy(name);
    if (vertex->repetition > 0)
        string_replace(&text, string_format("%s(%" PRIu32 ")", text, vertex->repetition));
    write_wrapped(job->out, text, wrapping);
    free(text);

    const char *signature = label_signature(label_get(job->result->labels, vertex->label));
    if (*signature)
        write_wrapped(job->out, signature, wrapping);
}

/* From 0 to 1. The square root keeps small amounts apart. */
static double emphasis(const struct graph *graph, int64_t amount)
{
    int64_t whole = graph->vertices.items[ROOT_VERTEX].flow.magnitude;
    return sqrt((double)amount_magnitude(amount) / (double)MAX(whole, 1));
}

/* Costs and growth are red, and shrinkage is blue. */
static double hue(int64_t amount)
{
    return amount < 0 ? 0.58 : 0.03;
}

static struct amount_text format_weight(const struct export_job *job, int64_t amount)
{
    return comparison_format(job->result, job->result->metric, amount);
}

static void write_vertex(const struct export_job *job, const struct graph *graph, vertex_id id,
                         uint32_t number)
{
    const struct vertex *vertex = &graph->vertices.items[id];
    struct flow flow = vertex->flow;
    int64_t own = graph_own_weight(graph, id);
    FILE *out = job->out;
    fprintf(out, "  v%" PRIu32 " [label=", number);
    if (vertex->label == NO_ID)
        fprintf(out, "\"%s\\n\" + ", graph_fixed_name(id));
    else
        write_name(job, vertex);

    fprintf(out, "\"%s (%s)", format_weight(job, flow.total).text,
            format_percent(flow.total, result_whole(job->result)).text);
    if (trace_base(job->result->trace)) {
        const struct unit *unit = &result_metric(job->result)->unit;
        fprintf(out, "\\n%s to %s", format_amount(unit, flow.before).text,
                format_amount(unit, flow.before + flow.total).text);
    }
    if (own != 0 && own != flow.total)
        fprintf(out, "\\nown %s", format_weight(job, own).text);
    fprintf(out, "\", fontsize=%.0f, fillcolor=\"%.2f %.2f 0.98\"%s];\n",
            11 + 9 * emphasis(graph, own), hue(own), 0.6 * emphasis(graph, own),
            vertex->label == NO_ID ? ", shape=ellipse" : "");
}

/* Heavy edges are drawn wide, and pull their ends into line. Those to <bottom> stay behind. */
static void write_edge(const struct export_job *job, const struct graph *graph,
                       const struct edge *edge, const uint32_t *numbers)
{
    double strength = emphasis(graph, edge->flow.total);
    fprintf(job->out, "  v%" PRIu32 " -> v%" PRIu32 " [label=\" %s\", penwidth=%.1f, ",
            numbers[edge->from], numbers[edge->to], format_weight(job, edge->flow.total).text,
            0.6 + 5.4 * strength);
    if (edge->to == BOTTOM_VERTEX)
        fputs("color=gray80, fontcolor=gray40", job->out);
    else
        fprintf(job->out, "weight=%.0f, color=\"%.2f %.2f 0.65\"", 2 + 30 * strength,
                hue(edge->flow.total), 0.9 * strength);
    bool is_light = graph_is_light(graph, edge->flow, job->min_percent);
    fprintf(job->out, "%s];\n", is_light ? ", style=dashed" : "");
}

/* Vertices are numbered as they appear, so that the bytes do not depend on the order of ids. */
static void write_edges(const struct export_job *job, const struct graph *graph,
                        const id_list *edges)
{
    uint32_t *numbers = id_array_new(graph->vertices.count);
    uint32_t count = 0;
    numbers[ROOT_VERTEX] = count++;
    write_vertex(job, graph, ROOT_VERTEX, numbers[ROOT_VERTEX]);
    for (size_t i = 0; i < edges->count && export_is_wanted(job); i++) {
        const struct edge *edge = &graph->edges.items[edges->items[i]];
        const vertex_id ends[] = { edge->from, edge->to };
        for (size_t end = 0; end < COUNT_OF(ends); end++) {
            if (numbers[ends[end]] == NO_ID) {
                numbers[ends[end]] = count++;
                write_vertex(job, graph, ends[end], numbers[ends[end]]);
            }
        }
        write_edge(job, graph, edge, numbers);
    }
    free(numbers);
}

/* Unless the user chose it, the job's threshold rises until the graph is fit to be drawn. */
static struct graph_excerpt prune_to_fit(struct export_job *job, const struct graph *graph)
{
    static const double percents[] = { 1, 2, 3, 5, 10, 20 };
    struct graph_excerpt excerpt = graph_prune_connected(graph, job->min_percent);
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        if (job->options->has_min_percent || excerpt.edges.count <= EDGE_LIMIT)
            break;
        job->min_percent = percents[i];
        ARRAY_FREE(excerpt.edges);
        excerpt = graph_prune_connected(graph, job->min_percent);
    }
    return excerpt;
}

bool dot_write(const struct export_job *job, struct error *error)
{
    (void)error;
    struct graph graph = { 0 };
    graph_refresh(&graph, job->result, NULL);
    struct export_job fitted = *job;
    struct graph_excerpt excerpt = prune_to_fit(&fitted, &graph);

    fputs("digraph stackdive {\n", job->out);
    write_facts(&fitted, pruning_of_excerpt(&excerpt));
    fprintf(job->out,
            "  graph [rankdir=%s, labelloc=t, labeljust=l, fontname=Courier, fontsize=11, "
            "nodesep=0.25, ranksep=0.3, pad=0.2];\n"
            "  node [shape=box, style=\"filled,rounded\", color=gray50, fontname=Helvetica];\n"
            "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.6];\n",
            job->result->query.is_inverted ? "BT" : "TB");
    write_edges(&fitted, &graph, &excerpt.edges);
    fputs("}\n", job->out);

    ARRAY_FREE(excerpt.edges);
    graph_free(&graph);
    return true;
}
