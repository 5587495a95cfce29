#include "xml.h"

#include "../reader.h"
#include "../words.h"

#include <string.h>

const char *xml_attribute(struct xml_element element, const char *name)
{
    for (const char **attribute = element.attributes; *attribute; attribute += 2)
        if (strcmp(attribute[0], name) == 0)
            return attribute[1];
    return "";
}

uint32_t xml_number(struct xml_element element, const char *name)
{
    int64_t number;
    bool is_number = word_to_number(span_of(xml_attribute(element, name)), &number);
    return is_number && number < NO_ID ? (uint32_t)number : NO_ID;
}

#ifdef HAVE_EXPAT

#include <expat.h>

/* expat holds an unfinished tag whole, and may scan it anew with each piece. */
enum {
    TAG_LIMIT = 4 * 1024 * 1024
};

struct parse {
    XML_Parser parser;
    struct xml_handler handler;
    struct error *error;
    size_t depth;
    size_t bytes_since_tag;
    bool is_refused;
};

static void on_start(void *context, const char *name, const char **attributes)
{
    struct parse *parse = context;
    struct xml_element element = { name, attributes };
    parse->bytes_since_tag = 0;
    if (!check_stack_depth(++parse->depth, parse->error) ||
        !parse->handler.start(parse->handler.context, element, parse->error)) {
        parse->is_refused = true;
        XML_StopParser(parse->parser, XML_FALSE);
    }
}

static void on_end(void *context, const char *name)
{
    struct parse *parse = context;
    parse->depth--;
    parse->bytes_since_tag = 0;
    if (!parse->is_refused)
        parse->handler.end(parse->handler.context, name);
}

static bool feed(struct parse *parse, struct input *input)
{
    do {
        int length = (int)(input->end - input->cursor);
        parse->bytes_since_tag += (size_t)length;
        if (XML_Parse(parse->parser, input->cursor, length, XML_FALSE) != XML_STATUS_OK)
            return false;
        if (parse->bytes_since_tag > TAG_LIMIT) {
            parse->is_refused = true;
            return error_set(
                parse->error,
                "an XML tag or text is longer than the limit of %d MiB; run hpcprof again",
                TAG_LIMIT >> 20);
        }
        input->cursor = input->end;
    } while (input_refill(input));
    return XML_Parse(parse->parser, "", 0, XML_TRUE) == XML_STATUS_OK;
}

bool xml_read(struct input *input, struct xml_handler handler, bool *is_cut_off,
              struct error *error)
{
    struct parse parse = { .parser = memory_require(XML_ParserCreate(NULL)),
                           .handler = handler,
                           .error = error };
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, on_start, on_end);
    bool is_whole = feed(&parse, input);
    enum XML_Error fault = XML_GetErrorCode(parse.parser);
    unsigned long line = XML_GetCurrentLineNumber(parse.parser);
    XML_ParserFree(parse.parser);

    *is_cut_off = fault == XML_ERROR_NO_ELEMENTS || fault == XML_ERROR_UNCLOSED_TOKEN ||
                  fault == XML_ERROR_PARTIAL_CHAR;
    if (is_whole || *is_cut_off)
        return input_check(input, error);
    if (!parse.is_refused)
        error_format(error, "the XML is damaged (%s); copy it again, or run hpcprof again",
                     XML_ErrorString(fault));
    return error_prefix(error, "line %lu", line);
}

#else

bool xml_read(struct input *input, struct xml_handler handler, bool *is_cut_off,
              struct error *error)
{
    (void)input;
    (void)handler;
    *is_cut_off = false;
    return error_set(error, "this build reads no XML: install libexpat1-dev and build again");
}

#endif
