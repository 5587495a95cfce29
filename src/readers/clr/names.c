/* The records that define types, functions and modules. */
#include "../words.h"
#include "clr.h"

enum {
    FREE_SPACE_TYPE = 0,
    NATIVE_FUNCTION = 0,
};

static string_id intern_escaped(struct clr *clr, struct span text)
{
    return builder_take_string(clr->builder, clr_unescape(text));
}

function_id clr_type_named(struct clr *clr, const char *name)
{
    string_id text = builder_string(clr->builder, span_of(name));
    return builder_function(clr->builder, (struct function){ .name = text, .role = FUNCTION_TYPE });
}

function_id clr_unknown_type(struct clr *clr)
{
    return clr_type_named(clr, "<unknown type>");
}

bool clr_find_type(struct clr *clr, uint64_t number, function_id *type)
{
    *type = id_map_get(&clr->names.types, number);
    if (*type != NO_ID)
        return true;
    *type = number == FREE_SPACE_TYPE ? clr_type_named(clr, "<free space>") : clr_unknown_type(clr);
    return number == FREE_SPACE_TYPE;
}

const char *clr_read_type(struct clr *clr, struct clr_fields *fields)
{
    uint64_t number = clr_take_number(fields);
    fields->text = span_trim(fields->text);
    bool has_flag = fields->text.length > 0 && is_decimal_digit(fields->text.start[0]);
    bool is_finalizable = has_flag && clr_take_number(fields) != 0;
    if (number == CLR_ABSENT || fields->has_bad_number)
        return CLR_BAD_NUMBER;

    struct function type = {
        .name = intern_escaped(clr, span_trim(fields->text)),
        .role = FUNCTION_TYPE,
        .is_finalizable = is_finalizable,
    };
    id_map_set(&clr->names.types, number, builder_function(clr->builder, type));
    return NULL;
}

struct clr_function *clr_function_numbered(struct clr *clr, uint64_t number)
{
    struct clr_names *names = &clr->names;
    uint32_t row = id_map_row(&names->function_rows, number);
    if (row < names->functions.count)
        return &names->functions.items[row];

    struct clr_function function = {
        .location = builder_add_location(clr->builder, 0, &(struct frame){ 0 }, 1),
        .module = CLR_ABSENT,
    };
    ARRAY_PUSH(names->functions, function);
    return &ARRAY_LAST(names->functions);
}

string_id clr_function_name(const struct clr *clr, uint64_t number)
{
    uint32_t row = id_map_get(&clr->names.function_rows, number);
    return row == NO_ID ? NO_STRING : clr->names.functions.items[row].name;
}

const char *clr_read_function(struct clr *clr, struct clr_fields *fields)
{
    uint64_t number = clr_take_number(fields);
    if (number == CLR_ABSENT)
        return CLR_BAD_NUMBER;

    struct clr_function *function = clr_function_numbered(clr, number);
    if (number == NATIVE_FUNCTION && function->is_defined)
        return "a second log starts here, and its ids replace those of the first";
    function->is_defined = true;
    function->name = intern_escaped(clr, clr_take_function_name(fields));
    function->signature = intern_escaped(clr, clr_take_signature(fields));
    if (number == NATIVE_FUNCTION)
        return NULL;

    clr_take_number(fields); /* the address of its code */
    uint64_t size = clr_take_number(fields);
    uint64_t module = clr_take_number(fields);
    uint64_t stack_number = clr_take_number(fields);
    if (fields->has_bad_number || (size != CLR_ABSENT && size > CLR_SIZE_LIMIT))
        return CLR_BAD_NUMBER;
    function->module = module;
    if (size == CLR_ABSENT)
        return NULL;

    struct clr_stack stack;
    bool has_stack = clr_find_stack(clr, stack_number, false, &stack);
    clr_add_compilation(clr, number, stack.frames, (int64_t)size);
    return has_stack ? NULL : CLR_NO_STACK;
}

const char *clr_read_module(struct clr *clr, struct clr_fields *fields)
{
    uint64_t number = clr_take_number(fields);
    if (number == CLR_ABSENT)
        return CLR_BAD_NUMBER;
    id_map_set(&clr->names.modules, number,
               builder_string(clr->builder, clr_take_module_path(fields)));
    return NULL;
}

void clr_finish_names(struct clr *clr)
{
    uint64_t undefined = 0;
    ARRAY_EACH (known, clr->names.functions) {
        string_id module = id_map_get(&clr->names.modules, known->module);
        struct function function = {
            .name = known->name,
            .signature = known->signature,
            .module = module == NO_ID ? NO_STRING : module,
        };
        known->id = builder_function(clr->builder, function);
        builder_revise_location(clr->builder, known->location, known->id);
        undefined += !known->is_defined;
    }
    if (undefined > 0)
        builder_warn(clr->builder, "its stacks have %s function%s that it never names",
                     format_count((int64_t)undefined).text, text_plural(undefined));
}
