/* A box's colour tells where its code is from or, in a diff, whether it grew. */
#include "flame_shading.h"

#include <string.h>

static void add_key(struct flame *flame, struct span meaning, enum flame_shade shade)
{
    ARRAY_PUSH(flame->legend, (struct flame_key){ span_copy(meaning), shade });
}

static void shade_by_change(struct flame *flame, const struct result *result)
{
    struct weights *weights = result_weights(result, result->metric);
    ARRAY_EACH (box, flame->boxes) {
        int64_t change = tree_weight(result->tree, weights, box->node).total;
        if (change != 0)
            box->shade = change > 0 ? SHADE_GROWTH : SHADE_SHRINKAGE;
    }
    add_key(flame, span_of("+grew"), SHADE_GROWTH);
    add_key(flame, span_of("-shrank"), SHADE_SHRINKAGE);
}

/* Go links a whole program into one module. Without source files, its runtime gives it away. */
static string_list find_go_modules(const struct trace *trace)
{
    static const char *const roots[] = { "runtime.main", "runtime.goexit", "runtime.goexit.abi0",
                                         NULL };
    string_list modules = { 0 };
    ARRAY_EACH (frame, trace->frames) {
        const struct function *function = &trace->functions.items[frame->function];
        const char *name = trace_text(trace, function->name);
        const char *module = trace_text(trace, function->module);
        bool is_go = frame->file != NO_STRING
                         ? span_ends_with(span_of(trace_text(trace, frame->file)), ".go")
                         : *name == 'r' && span_is_listed(span_of(name), roots);
        if (is_go && !string_list_has(&modules, module))
            string_list_add(&modules, module);
    }
    return modules;
}

/* `net/http.(*conn).serve` gives `net/http`. Empty for a name without a package, such as C's. */
static struct span go_package(const char *name)
{
    const char *end = name + strcspn(name, "([ ");
    const char *slash = memrchr(name, '/', (size_t)(end - name));
    const char *last_part = slash ? slash : name;
    const char *dot = memchr(last_part, '.', (size_t)(end - last_part));
    return span_between(name, dot ? dot : name);
}

/* A module, or a package of Go. */
struct source_area {
    struct span name;
    bool is_package;
    double area;
    enum flame_shade shade;
};

struct palette {
    const struct result *result;
    string_list go_modules;
    ARRAY(struct source_area) areas;
};

static int compare_names(struct span left, struct span right)
{
    int order = memcmp(left.start, right.start, MIN(left.length, right.length));
    return order != 0 ? order : COMPARE(left.length, right.length);
}

static struct source_area *area_of(struct palette *palette, node_id node)
{
    const struct result *result = palette->result;
    const struct label *label = label_get(result->labels, tree_label(result->tree, node));
    bool is_go = label->function != NO_ID && string_list_has(&palette->go_modules, label->module);
    struct span package = go_package(is_go ? label->name : "");
    struct span name = package.length > 0 ? package : span_of(label->module);
    ARRAY_EACH (area, palette->areas)
        if (area->name.length == name.length && compare_names(area->name, name) == 0)
            return area;
    ARRAY_PUSH(palette->areas, (struct source_area){ name, package.length > 0, 0, SHADE_NEUTRAL });
    return &ARRAY_LAST(palette->areas);
}

static int compare_areas(const void *left_item, const void *right_item)
{
    const struct source_area *left = left_item;
    const struct source_area *right = right_item;
    int outcome = COMPARE(right->area, left->area);
    return outcome != 0 ? outcome : compare_names(left->name, right->name);
}

/* A module's base name, or the last two parts of a package's path. */
static struct span caption_of(const struct source_area *area)
{
    if (!area->is_package)
        return span_of(text_base_name(area->name.start));
    const char *start = area->name.start;
    const char *last = memrchr(start, '/', area->name.length);
    const char *before = last ? memrchr(start, '/', (size_t)(last - start)) : NULL;
    return span_between(before ? before + 1 : start, span_end(area->name));
}

/* The name picks the shade unless that is taken, so that zooming seldom repaints a module. */
static enum flame_shade take_shade(struct span name, bool is_taken[static MODULE_SHADES])
{
    size_t shade = 0;
    for (size_t i = 0; i < name.length; i++)
        shade += (unsigned char)name.start[i];
    while (is_taken[shade % MODULE_SHADES])
        shade++;
    is_taken[shade % MODULE_SHADES] = true;
    return (enum flame_shade)(shade % MODULE_SHADES);
}

static void shade_by_source(struct flame *flame, const struct result *result)
{
    struct palette palette = { .result = result, .go_modules = find_go_modules(result->trace) };
    ARRAY_EACH (box, flame->boxes)
        area_of(&palette, box->node)->area += (double)box->width;
    ARRAY_SORT(palette.areas, compare_areas);

    bool is_taken[MODULE_SHADES] = { false };
    ARRAY_EACH (area, palette.areas) {
        struct span caption = caption_of(area);
        if (caption.length > 0 && flame->legend.count < MODULE_SHADES) {
            area->shade = take_shade(caption, is_taken);
            add_key(flame, caption, area->shade);
        }
    }
    if (flame->legend.count > 0 && flame->legend.count < palette.areas.count)
        add_key(flame, span_of("other"), SHADE_NEUTRAL);

    ARRAY_EACH (box, flame->boxes)
        box->shade = area_of(&palette, box->node)->shade;
    ARRAY_FREE(palette.areas);
    string_list_free(&palette.go_modules);
}

void flame_paint(struct flame *flame, const struct result *result)
{
    if (trace_base(result->trace))
        shade_by_change(flame, result);
    else
        shade_by_source(flame, result);
}
