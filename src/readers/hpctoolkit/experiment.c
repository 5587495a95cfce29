/* The elements of experiment.xml: tables of names, then the tree. */
#include "experiment.h"

#include <string.h>

enum {
    ROOT_NODE_ID = 1
};

enum phase {
    PHASE_TABLES,
    PHASE_TREE,
    PHASE_DONE,
};

struct open_node {
    context_id context;
    bool is_statement;
};

struct document {
    struct experiment *experiment;
    struct builder *builder;
    enum phase phase;
    bool counts_nanoseconds;
    struct id_map modules; /* these three give string ids */
    struct id_map files;
    struct id_map procedures;
    ARRAY(struct open_node) open_nodes;
};

static bool is_element(struct xml_element element, const char *name)
{
    return strcmp(element.name, name) == 0;
}

static void define_name(struct document *document, struct id_map *table, struct xml_element element)
{
    id_map_set(table, xml_number(element, "i"),
               builder_string(document->builder, span_of(xml_attribute(element, "n"))));
}

/* An attribute is an id in the table, or else the name itself. */
static string_id look_up(struct document *document, const struct id_map *table,
                         struct xml_element element, const char *attribute)
{
    uint32_t id = xml_number(element, attribute);
    if (id == NO_ID)
        return builder_string(document->builder, span_of(xml_attribute(element, attribute)));
    string_id name = id_map_get(table, id);
    return name == NO_ID ? NO_STRING : name;
}

static bool start_tree(struct document *document, struct error *error)
{
    document->phase = PHASE_TREE;
    ARRAY_PUSH(document->open_nodes, (struct open_node){ .context = ROOT_CONTEXT });
    id_map_set(&document->experiment->context_of_node, ROOT_NODE_ID, ROOT_CONTEXT);
    if (!check_metric_count(document->experiment->database->quantities.count, error) ||
        !experiment_find_thread_files(document->experiment, error))
        return false;
    experiment_choose_metrics(document->experiment);
    return true;
}

static void set_clock(struct document *document, const char *ticks_per_second)
{
    bool is_nanoseconds = document->counts_nanoseconds &&
                          (!*ticks_per_second || strcmp(ticks_per_second, "1000000000") == 0);
    document->experiment->nanoseconds_per_tick = is_nanoseconds ? 1 : NANOSECONDS_PER_MICROSECOND;
}

static bool read_table_entry(struct document *document, struct xml_element element,
                             struct error *error)
{
    struct experiment *experiment = document->experiment;
    if (is_element(element, "HPCToolkitExperiment")) {
        document->counts_nanoseconds = strverscmp(xml_attribute(element, "version"), "2.2") >= 0;
        set_clock(document, "");
    } else if (is_element(element, "Header")) {
        builder_set_command(document->builder, string_copy(xml_attribute(element, "n")));
    } else if (is_element(element, "TraceDB")) {
        set_clock(document, xml_attribute(element, "u"));
    } else if (is_element(element, "LoadModule")) {
        define_name(document, &document->modules, element);
    } else if (is_element(element, "File")) {
        if (!text_starts_with(xml_attribute(element, "n"), "<unknown file>"))
            define_name(document, &document->files, element);
    } else if (is_element(element, "Procedure")) {
        define_name(document, &document->procedures, element);
        experiment->has_gpu_code |= text_starts_with(xml_attribute(element, "n"), "<gpu ");
    } else if (is_element(element, "Metric")) {
        experiment_declare_metric(experiment, element);
    } else if (is_element(element, "MetricDB")) {
        return experiment_declare_column(experiment, element, error);
    } else if (is_element(element, "SecCallPathProfileData")) {
        return start_tree(document, error);
    }
    return true;
}

static bool is_node(const char *name)
{
    static const char *const names[] = { "S", "C", "PF", "Pr", "L", NULL };
    return span_is_listed(span_of(name), names);
}

static bool is_frame(struct xml_element element, const char *procedure)
{
    return is_element(element, "PF") ||
           (is_element(element, "Pr") && *procedure && strcmp(procedure, "<inline>") != 0);
}

static context_id add_node(struct document *document, struct xml_element element, context_id parent)
{
    struct database *database = document->experiment->database;
    const struct trace *trace = builder_trace(document->builder);
    string_id name = look_up(document, &document->procedures, element, "n");
    string_id file = look_up(document, &document->files, element, "f");
    uint32_t line = xml_number(element, "l");
    if (line == NO_ID)
        line = 0;
    if (!is_frame(element, trace_text(trace, name)))
        return database_add_part(database, parent, file, line);

    struct function function = {
        .name = builder_demangle(document->builder, name),
        .module = look_up(document, &document->modules, element, "lm"),
    };
    const struct context *caller = &database->contexts.items[parent];
    if (function.module == NO_STRING && is_element(element, "Pr") && caller->stack != EMPTY_STACK)
        function.module = trace->functions.items[caller->frame.function].module;
    struct frame frame = { builder_function(document->builder, function), file, line };
    return database_add_frame(database, parent, frame);
}

static void open_node(struct document *document, struct xml_element element)
{
    struct experiment *experiment = document->experiment;
    context_id context = add_node(document, element, ARRAY_LAST(document->open_nodes).context);
    ARRAY_PUSH(document->open_nodes, (struct open_node){ context, is_element(element, "S") });

    uint32_t node_id = xml_number(element, "i");
    uint32_t trace_id = xml_number(element, "it");
    if (node_id != NO_ID && node_id != ROOT_NODE_ID)
        id_map_set(&experiment->context_of_node, node_id, context);
    if (trace_id != NO_ID)
        id_map_set(&experiment->context_of_trace_id, trace_id, context);
}

static bool start_element(void *context, struct xml_element element, struct error *error)
{
    struct document *document = context;
    if (document->phase != PHASE_TREE)
        return document->phase == PHASE_DONE || read_table_entry(document, element, error);

    struct open_node node = ARRAY_LAST(document->open_nodes);
    if (is_element(element, "M"))
        return experiment_add_value(document->experiment, element, node.context, node.is_statement,
                                    error);
    if (is_node(element.name))
        open_node(document, element);
    return true;
}

static void end_element(void *context, const char *name)
{
    struct document *document = context;
    if (document->phase != PHASE_TREE)
        return;
    if (is_node(name))
        document->open_nodes.count--;
    else if (strcmp(name, "SecCallPathProfileData") == 0)
        document->phase = PHASE_DONE;
}

static bool read_document(struct experiment *experiment, struct input *input, struct error *error)
{
    struct document document = { .experiment = experiment,
                                 .builder = experiment->database->builder };
    bool is_cut_off;
    bool is_read = xml_read(input, (struct xml_handler){ start_element, end_element, &document },
                            &is_cut_off, error);
    id_map_free(&document.modules);
    id_map_free(&document.files);
    id_map_free(&document.procedures);
    ARRAY_FREE(document.open_nodes);
    if (!is_read)
        return false;

    if (document.phase == PHASE_TABLES)
        return error_set(error, is_cut_off
                                    ? "it is cut off before its call tree; copy it again"
                                    : "it has no call paths; record with hpcrun, then run hpcprof");
    if (is_cut_off)
        builder_warn_incomplete(document.builder,
                                "experiment.xml is cut off: it is read as far as it goes, "
                                "and what is missing is charged to its callers");
    return true;
}

static void free_experiment(struct experiment *experiment)
{
    ARRAY_EACH (group, experiment->groups) {
        id_map_free(&group->quantity_of_column);
        thread_files_free(&group->files);
    }
    ARRAY_FREE(experiment->groups);
    ARRAY_FREE(experiment->metrics);
    ARRAY_FREE(experiment->next_namesake);
    thread_files_free(&experiment->traces);
    id_map_free(&experiment->metric_of_id);
    id_map_free(&experiment->track_of_thread);
    id_map_free(&experiment->context_of_node);
    id_map_free(&experiment->context_of_trace_id);
}

bool experiment_read(struct database *database, struct input *input, const char *folder,
                     struct error *error)
{
    struct experiment experiment = {
        .database = database, .folder = folder, .sum_track = NO_ID, .nanoseconds_per_tick = 1
    };
    bool is_read = read_document(&experiment, input, error);
    if (!is_read && folder)
        error_prepend(error, "experiment.xml");
    is_read = is_read && experiment_read_thread_files(&experiment, error);
    free_experiment(&experiment);
    return is_read;
}
