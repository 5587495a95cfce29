/* The call graph as a list of edges. */
#include "analysis/graph/graph.h"
#include "../table/table.h"
#include "analysis/accounts/meaning.h"

#include <inttypes.h>

enum {
    FROM,
    TO,
    WEIGHT,
    PERCENT,
    BEFORE,
    AFTER,
    FROM_MODULE,
    TO_MODULE,
    CALL,
    FROM_SIGNATURE,
    TO_SIGNATURE,
};

static const struct column columns[] = {
    [FROM] = { .key = "from", .type = COLUMN_TEXT },
    [TO] = { .key = "to", .type = COLUMN_TEXT },
    [WEIGHT] = { "weight", "WEIGHT", COLUMN_AMOUNT, .is_change = true },
    [PERCENT] = { "percent", "%", .type = COLUMN_SHARE },
    [BEFORE] = { "before", "BEFORE", COLUMN_AMOUNT, .is_for_diffs = true },
    [AFTER] = { "after", "AFTER", COLUMN_AMOUNT, .is_for_diffs = true },
    [FROM_MODULE] = { .key = "from_module", .type = COLUMN_TEXT },
    [TO_MODULE] = { .key = "to_module", .type = COLUMN_TEXT },
    [CALL] = { .heading = NAME_HEADING, .type = COLUMN_TEXT },
    [FROM_SIGNATURE] = { .key = "from_signature", .is_signature = true },
    [TO_SIGNATURE] = { .key = "to_signature", .is_signature = true },
};

struct edge_rows {
    const struct graph *graph;
    const edge_id *edges;
    string_list *texts; /* of the row that was read last */
};

static char *name_vertex(const struct export_job *job, const struct graph *graph, vertex_id id)
{
    const struct vertex *vertex = &graph->vertices.items[id];
    const char *name =
        vertex->label == NO_ID ? graph_fixed_name(id) : export_name(job, vertex->label);
    return vertex->repetition == 0 ? string_copy(name)
                                   : string_format("%s(%" PRIu32 ")", name, vertex->repetition);
}

/* The fixed vertices have no module or signature, and nor has the root's label. */
static const struct label *label_of(const struct graph *graph, vertex_id vertex)
{
    label_id label = graph->vertices.items[vertex].label;
    return label_get(graph->labels, label == NO_ID ? LABEL_ROOT : label);
}

static const char *keep_for_row(const struct edge_rows *rows, char *text)
{
    ARRAY_PUSH(*rows->texts, text);
    return text;
}

/* Each signature stands beside its own name, since just one of the ends may have one. */
static char *describe_call(const struct cell *cells)
{
    const char *from = cells[FROM_SIGNATURE].text;
    const char *to = cells[TO_SIGNATURE].text;
    return string_format("%s%s%s -> %s%s%s", cells[FROM].text, *from ? "  " : "", from,
                         cells[TO].text, *to ? "  " : "", to);
}

static void read_row(const struct export_job *job, const void *context, size_t index,
                     struct cell *cells)
{
    const struct edge_rows *rows = context;
    const struct edge *edge = &rows->graph->edges.items[rows->edges[index]];
    string_list_free(rows->texts);
    cells[FROM].text = keep_for_row(rows, name_vertex(job, rows->graph, edge->from));
    cells[TO].text = keep_for_row(rows, name_vertex(job, rows->graph, edge->to));
    cells[FROM_MODULE].text = label_of(rows->graph, edge->from)->module;
    cells[TO_MODULE].text = label_of(rows->graph, edge->to)->module;
    cells[FROM_SIGNATURE].text = label_signature(label_of(rows->graph, edge->from));
    cells[TO_SIGNATURE].text = label_signature(label_of(rows->graph, edge->to));
    cells[CALL].text = keep_for_row(rows, describe_call(cells));
    cells[WEIGHT].number = cells[PERCENT].number = edge->flow.total;
    cells[BEFORE].number = edge->flow.before;
    cells[AFTER].number = edge->flow.before + edge->flow.total;
}

static bool write_sheet(const struct export_job *job, struct error *error)
{
    (void)error;
    struct graph graph = { 0 };
    graph_refresh(&graph, job->result, NULL);
    struct graph_excerpt excerpt = graph_prune(&graph, job->min_percent);
    string_list texts = { 0 };
    struct table table = {
        .name = "edges",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .row_count = excerpt.edges.count,
        .name_heading = meaning_of_rows(job->result).edge_heading,
        .pruning = pruning_of_excerpt(&excerpt),
        .read_row = read_row,
        .rows = &(struct edge_rows){ &graph, excerpt.edges.items, &texts },
    };
    table_write(job, &table);
    string_list_free(&texts);
    ARRAY_FREE(excerpt.edges);
    graph_free(&graph);
    return true;
}

const struct sheet graph_sheet = { .name = "graph", .write = write_sheet };
