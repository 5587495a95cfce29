/* The tree as a flame graph in one file: a title, the facts, a legend, and then the boxes. */
#include "../facts/facts.h"
#include "../syntax/escape.h"
#include "../writers.h"
#include "analysis/accounts/meaning.h"
#include "analysis/reports/flame.h"
#include "script.h"

#include <string.h>

/* In pixels. A monospaced letter is three fifths of its font's size. */
#define LETTER_WIDTH 7.25
enum {
    MARGIN = 12,
    GRAPH_WIDTH = 1200,
    TITLE_HEIGHT = 28,
    LINE_HEIGHT = 18,
    BASELINE = 13,
};

enum {
    LINE_LETTERS = 165,
    TITLE_LETTERS = 100,
    LEGEND_LETTERS = 20,
    SHORTEST_CAPTION = 3,
    DEFAULT_LEVELS = 1000, /* renderers refuse a picture more than 32,767 pixels high */
    FIRST_WIDE_CHARACTER = 0x2e80,
};

static const char *const fills[SHADE_COUNT] = {
    "#f6b26b",
    "#9fd3a0",
    "#9cc9ee",
    "#f3dc7c",
    "#c9b6e8",
    "#8fd8d2",
    [SHADE_NEUTRAL] = "#d4d4d4",
    [SHADE_GROWTH] = "#f59b8f",
    [SHADE_SHRINKAGE] = "#93bdf2",
};

struct page {
    const struct export_job *job;
    const struct flame *flame;
    FILE *out;
    size_t y; /* of the next line's top */
};

/* The start of a text, in so many letters. It goes by no locale, and errs on the short side. */
static struct span fitting_part(struct span text, size_t letters)
{
    const char *end = text.start;
    for (const char *next = end; end < text.start + text.length; end = next) {
        size_t needed = text_next_character(&next) >= FIRST_WIDE_CHARACTER ? 2 : 1;
        if (needed > letters)
            break;
        letters -= needed;
    }
    return span_between(text.start, end);
}

static void write_shortened(FILE *out, struct span text, size_t letters)
{
    char *raw = span_copy(text);
    char *printable = text_printable(raw);
    struct span whole = span_of(printable);
    bool fits = fitting_part(whole, letters).length == whole.length;
    xml_write_text(out, fits ? whole : fitting_part(whole, letters - 1));
    fputs(fits ? "" : "&#x2026;", out);
    free(printable);
    free(raw);
}

/* With three decimals, and a point whatever the locale. */
static struct amount_text pixels(double length)
{
    static const struct unit thousandths = { "pixels", 3 };
    return format_exact(&thousandths, (int64_t)(length * 1000 + 0.5));
}

static char *title_of(const struct result *result)
{
    const char *command = trace_subject(result->trace)->command;
    char *meaning = meaning_with_range(result);
    char *title = string_format("%s%s%s%s%s", trace_base(result->trace) ? "change in " : "",
                                meaning, result->query.is_inverted ? ", bottom-up" : "",
                                command ? ": " : "", command ? command : "");
    free(meaning);
    return title;
}

static void write_heading(struct page *page, const char *title)
{
    fprintf(page->out, "<text class=\"heading\" y=\"%d\">", LINE_HEIGHT);
    write_shortened(page->out, span_of(title), TITLE_LETTERS);
    fprintf(page->out,
            "</text>\n<text id=\"controls\" x=\"%d\" y=\"%d\" text-anchor=\"end\">"
            "<tspan id=\"reset\">Reset zoom</tspan>   <tspan id=\"search\">Search</tspan></text>\n",
            GRAPH_WIDTH, LINE_HEIGHT);
    page->y = TITLE_HEIGHT;
}

/* A long fact wraps within one element, so that it can be copied in one piece. */
static void write_fact(struct page *page, const struct fact *fact)
{
    char *text = fact_line(fact);
    struct span line = span_of(text);
    fprintf(page->out, "<text class=\"%s\">",
            text_equals(fact->label, "warning") ? "warning" : "fact");
    for (size_t indent = 0; line.length > 0; indent = FACT_VALUE_COLUMN) {
        struct span part = fitting_part(line, LINE_LETTERS - indent);
        fprintf(page->out, "<tspan x=\"%s\" y=\"%zu\">", pixels((double)indent * LETTER_WIDTH).text,
                page->y + BASELINE);
        xml_write_text(page->out, part);
        fputs("</tspan>", page->out);
        line = span_skip(line, part.length);
        page->y += LINE_HEIGHT;
    }
    fputs("</text>\n", page->out);
    free(text);
}

static void write_facts(struct page *page)
{
    fact_list facts = facts_of_export(
        page->job, pruning_of_branches(page->flame->pruned, page->flame->pruned_branches));
    if (trace_base(page->job->result->trace))
        fact_add(&facts, "widths", "growth plus shrinkage; the colour is the net change");
    ARRAY_EACH (fact, facts)
        write_fact(page, fact);
    fact_list_free(&facts);
}

static void write_legend(struct page *page)
{
    double x = 0;
    page->y += LINE_HEIGHT / 2;
    ARRAY_EACH (key, page->flame->legend) {
        double width = (double)(MIN(strlen(key->meaning), LEGEND_LETTERS) + 1) * LETTER_WIDTH;
        fprintf(page->out, "<rect x=\"%s\" y=\"%zu\" width=\"%s\" height=\"%d\" fill=\"%s\"/>",
                pixels(x).text, page->y, pixels(width).text, LINE_HEIGHT, fills[key->shade]);
        fprintf(page->out, "<text x=\"%s\" y=\"%zu\">", pixels(x + LETTER_WIDTH / 2).text,
                page->y + BASELINE);
        write_shortened(page->out, span_of(key->meaning), LEGEND_LETTERS);
        fputs("</text>\n", page->out);
        x += width + LETTER_WIDTH;
    }
    page->y += LINE_HEIGHT * 3 / 2;
}

static void write_tooltip(const struct page *page, node_id node)
{
    const struct result *result = page->job->result;
    const struct label *label = label_get(result->labels, tree_label(result->tree, node));
    char *cost = flame_describe_cost(result, node);
    fputs("<title>", page->out);
    xml_write_text(page->out, span_of(label->name));
    fprintf(page->out, "\n%s%s", cost, *label->module ? "\nin " : "");
    xml_write_text(page->out, span_of(label->module));
    fputs("</title>", page->out);
    free(cost);
}

/* The script relies on the order of a group's three children. */
static void write_box(const struct page *page, const struct flame_box *box)
{
    FILE *out = page->out;
    const char *name = export_name(page->job, tree_label(page->job->result->tree, box->node));
    double x = flame_scale(page->flame, box->start, GRAPH_WIDTH);
    double width = flame_scale(page->flame, box->width, GRAPH_WIDTH);
    size_t y = page->y + (size_t)box->level * LINE_HEIGHT;
    size_t room = (size_t)MAX(width / LETTER_WIDTH - 1, 0);

    fputs("<g data-name=\"", out);
    xml_write_text(out, span_of(name));
    fputs("\">", out);
    write_tooltip(page, box->node);
    fprintf(out, "<rect x=\"%s\" y=\"%zu\" width=\"%s\" height=\"%d\" fill=\"%s\"/>",
            pixels(x).text, y, pixels(width).text, LINE_HEIGHT, fills[box->shade]);
    fprintf(out, "<text x=\"%s\" y=\"%zu\">", pixels(x + LETTER_WIDTH / 2).text, y + BASELINE);
    if (room >= SHORTEST_CAPTION)
        write_shortened(out, flame_caption(name, room), room);
    fputs("</text></g>\n", out);
}

static void write_graph(const struct page *page)
{
    if (page->flame->boxes.count == 0)
        fprintf(page->out, "<text y=\"%zu\">Nothing to draw.</text>\n", page->y + BASELINE);
    fprintf(page->out, "<g id=\"graph\" data-width=\"%d\" data-letter=\"%s\">\n", GRAPH_WIDTH,
            pixels(LETTER_WIDTH).text);
    for (size_t i = 0; i < page->flame->boxes.count && export_is_wanted(page->job); i++)
        write_box(page, &page->flame->boxes.items[i]);
    fputs("</g>\n", page->out);
}

static void write_opening(FILE *out, const char *title, size_t height)
{
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xml:space=\"preserve\" width=\"%d\" "
            "height=\"%zu\" viewBox=\"0 0 %d %zu\">\n<title>",
            GRAPH_WIDTH + 2 * MARGIN, height, GRAPH_WIDTH + 2 * MARGIN, height);
    xml_write_text(out, span_of(title));
    fputs("</title>\n<style>\n"
          "text { font-family: monospace; font-size: 12px; fill: #111; white-space: pre }\n"
          ".heading { font-size: 16px; font-weight: bold }\n"
          ".fact { fill: #444 }\n"
          ".warning { fill: #b3261e }\n"
          ".match { fill: #f27fe0 }\n"
          "#controls { display: none; fill: #0b57d0; cursor: pointer }\n"
          "#graph { cursor: pointer }\n"
          "#graph rect { stroke: #fff; stroke-width: 1 }\n"
          "</style>\n"
          "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
          out);
}

/* The height stands first in the file, so what is above the graph is measured in memory. */
static void write_page(const struct export_job *job, const struct flame *flame)
{
    struct text_stream stream;
    struct page page = { .job = job, .flame = flame, .out = text_stream_open(&stream) };
    char *title = title_of(job->result);
    write_heading(&page, title);
    write_facts(&page);
    write_legend(&page);
    char *head = text_stream_close(&stream);

    page.out = job->out;
    size_t bottom = page.y + (size_t)MAX(flame->levels, 1) * LINE_HEIGHT;
    write_opening(page.out, title, MARGIN + bottom + MARGIN);
    fprintf(page.out, "<g transform=\"translate(%d %d)\">\n%s", MARGIN, MARGIN, head);
    write_graph(&page);
    fprintf(page.out, "</g>\n<script><![CDATA[\n%s]]></script>\n</svg>\n", svg_script);
    free(head);
    free(title);
}

bool svg_write(const struct export_job *job, struct error *error)
{
    struct export_options options = *job->options;
    struct listing_limits limits = { options.depth > 0 ? options.depth : DEFAULT_LEVELS,
                                     job->min_percent };
    struct flame flame;
    bool is_made = flame_make(&flame, job->result, limits, job->progress, error);
    if (is_made) {
        /* The facts name the default depth only where it was reached. */
        struct export_job limited = *job;
        limited.options = &options;
        if (flame.levels == limits.levels)
            options.depth = limits.levels;
        write_page(&limited, &flame);
    }
    flame_free(&flame);
    return is_made;
}
