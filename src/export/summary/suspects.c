#include "parts.h"

#include "../syntax/escape.h"
#include "analysis/suspects/suspects.h"

#include <inttypes.h>

enum {
    SUSPECTS_LISTED = 5
};

void summary_write_unplaced_growth(const struct result *result, FILE *out)
{
    char *unplaced = suspects_format_unplaced_growth(result);
    if (unplaced)
        fprintf(out, "\n%s\n", unplaced);
    free(unplaced);
}

static void write_steepest_rise(const struct result *result, const struct suspects *suspects,
                                FILE *out)
{
    if (suspects->ranked.count == 0 || suspects->ranked.items[0].trend.shape != TREND_RISING)
        return;

    const struct suspect *steepest = &suspects->ranked.items[0];
    fprintf(
        out,
        "\nToo few snapshots for trends; export --view suspects lists what rose in each.\n%11s  ",
        suspect_format_rate(result->trace, steepest).text);
    line_write(out, "", result_name(result, steepest->label));
}

void summary_write_suspects_text(const struct result *result, FILE *out)
{
    struct suspects suspects;
    suspects_rank(result, &suspects, NULL);
    if (suspects.growing_count > 0)
        fprintf(out, "\n%11s  %9s  %9s  SUSPECTS, which keep growing\n", "GROWTH", "HELD", "SINCE");

    for (size_t i = 0; i < MIN(suspects.growing_count, SUSPECTS_LISTED); i++) {
        const struct suspect *suspect = &suspects.ranked.items[i];
        char *place = suspect_format_place(result, suspect, false);
        fprintf(out, "%11s  %9s  %9s  ", suspect_format_rate(result->trace, suspect).text,
                format_bytes(suspect->trend.held).text,
                suspect_format_since(result->trace, suspect).text);
        text_write_printable(out, result_name(result, suspect->label));
        line_write(out, *place ? "  " : "", place);
        free(place);
    }
    if (suspects.growing_count > SUSPECTS_LISTED)
        fprintf(out, "%35sand %zu more: export --view suspects\n", "",
                suspects.growing_count - SUSPECTS_LISTED);
    write_steepest_rise(result, &suspects, out);
    suspects_free(&suspects);
    summary_write_unplaced_growth(result, out);
}

static void write_address(struct json *json, const char *key, bool is_known, uint64_t address)
{
    char *text = is_known ? string_format("0x%" PRIx64, address) : NULL;
    json_text(json, key, text);
    free(text);
}

static void write_suspect(struct json *json, const struct result *result,
                          const struct suspect *suspect)
{
    const struct label *label = label_get(result->labels, suspect->label);
    json_open_object(json, NULL);
    json_text(json, "function", label->name);
    json_text(json, "module", *label->module ? label->module : NULL);
    json_text(json, "file", *suspect->source.file ? suspect->source.file : NULL);
    if (suspect->source.line > 0)
        json_integer(json, "line", suspect->source.line);
    else
        json_null(json, "line");
    if (trace_has_nameless_calls(result->trace)) {
        struct call_site call = suspect->source.call;
        write_address(json, "address", call.module != NULL, call.address);
        write_address(json, "offset", call.has_offset, call.offset);
    }

    struct rate_period period = suspects_period(result->trace);
    json_integer(json, period.key, suspect->rate);
    json_integer(json, "held", suspect->trend.held);
    json_amount(json, period.since_key, &period.since_unit, suspect->since);
    json_text(json, "via",
              suspect->allocator == NO_ID ? NULL
                                          : label_get(result->labels, suspect->allocator)->name);
    json_close_object(json);
}

void summary_write_suspects_json(const struct result *result, struct json *json)
{
    json_integer(json, "unplaced_growth", suspects_unplaced_growth(result));
    if (!trace_has(result->trace, HAS_LIVE_HEAP)) {
        json_null(json, "suspects");
        return;
    }

    struct suspects suspects;
    suspects_rank(result, &suspects, NULL);
    json_open_list(json, "suspects");
    for (size_t i = 0; i < MIN(suspects.growing_count, SUSPECTS_LISTED); i++)
        write_suspect(json, result, &suspects.ranked.items[i]);
    json_close_list(json);
    suspects_free(&suspects);
}
