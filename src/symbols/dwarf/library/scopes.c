#include "scopes.h"

#include <dwarf.h>

enum {
    /* Finding a sibling may pass over all that lies below, so the work grows with the depth. */
    DEEPEST_NESTING = 1024,
    /* The linker moves discarded code to address 0, or to 1 where 0 would end a list. */
    LAST_DISCARDED_ADDRESS = 1,
};

struct visit {
    Dwarf_Die entry;
    scope_id host;
    uint32_t depth;
};

typedef ARRAY(struct visit) visit_list;

bool index_entry_ranges(range_index *index, Dwarf_Die *entry, uint32_t id)
{
    Dwarf_Addr base, start, end;
    ptrdiff_t next = 0;
    while ((next = dwarf_ranges(entry, next, &base, &start, &end)) > 0)
        if (start > LAST_DISCARDED_ADDRESS && start < end)
            range_index_add(index, start, end, id);
    return next == 0;
}

static void note_discarded(struct scopes *scopes, Dwarf_Die *function)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(function, next, &base, &start, &end)) > 0;)
        if (start <= LAST_DISCARDED_ADDRESS)
            scopes->discarded_end = MAX(scopes->discarded_end, end);
}

/* Sets `inner` to the host of what lies inside the entry. */
static bool add_scope(struct scopes *scopes, struct visit *visit, scope_id *inner)
{
    int tag = dwarf_tag(&visit->entry);
    bool is_inlined = tag == DW_TAG_inlined_subroutine;
    *inner = visit->host;
    /* Code inlined into a discarded function has addresses that only look real. */
    if (is_inlined ? visit->host == NO_ID : tag != DW_TAG_subprogram)
        return tag != DW_TAG_invalid;

    size_t range_count = scopes->ranges.count;
    if (!index_entry_ranges(&scopes->ranges, &visit->entry, (scope_id)scopes->list.count))
        return false;
    bool has_code = scopes->ranges.count > range_count;
    if (!has_code && !is_inlined)
        note_discarded(scopes, &visit->entry);
    *inner = has_code || is_inlined ? (scope_id)scopes->list.count : NO_ID;
    if (*inner != NO_ID)
        ARRAY_PUSH(scopes->list, (struct scope){ .entry = visit->entry,
                                                 .host = is_inlined ? visit->host : NO_ID });
    return true;
}

/* A local class may hold the code of its functions, even inside a function that has none. */
static bool may_hold_code(Dwarf_Die *entry)
{
    switch (dwarf_tag(entry)) {
    case DW_TAG_subprogram:
        return !dwarf_hasattr(entry, DW_AT_declaration);
    case DW_TAG_array_type:
    case DW_TAG_call_site:
    case DW_TAG_GNU_call_site:
    case DW_TAG_enumeration_type:
    case DW_TAG_subroutine_type:
        return false;
    default:
        return true;
    }
}

static bool visit_next(struct scopes *scopes, visit_list *pending)
{
    struct visit visit = pending->items[--pending->count];
    struct visit sibling = visit;
    bool is_of_interest = may_hold_code(&visit.entry);
    struct visit child = { .depth = visit.depth + 1 };
    if (child.depth > DEEPEST_NESTING ||
        (is_of_interest && !add_scope(scopes, &visit, &child.host)))
        return false;

    int sibling_status = visit.depth == 0 ? 1 : dwarf_siblingof(&visit.entry, &sibling.entry);
    if (sibling_status == 0)
        ARRAY_PUSH(*pending, sibling);
    int child_status = is_of_interest ? dwarf_child(&visit.entry, &child.entry) : 1;
    if (child_status == 0)
        ARRAY_PUSH(*pending, child);
    return sibling_status >= 0 && child_status >= 0;
}

bool scopes_read(struct scopes *scopes, Dwarf_Die *unit, const struct progress *progress)
{
    visit_list pending = { 0 };
    ARRAY_PUSH(pending, (struct visit){ *unit, .host = NO_ID });
    bool is_sound = true;

    /* Entries are stored in the order of this walk. Insisting on that makes it end. */
    for (Dwarf_Off last = 0; is_sound && pending.count > 0;) {
        Dwarf_Off offset = dwarf_dieoffset(&ARRAY_LAST(pending).entry);
        is_sound =
            offset > last && !progress_is_cancelled(progress) && visit_next(scopes, &pending);
        last = offset;
    }
    ARRAY_FREE(pending);

    if (!is_sound)
        scopes_free(scopes);
    range_index_sort(&scopes->ranges);
    return is_sound;
}

void scopes_free(struct scopes *scopes)
{
    ARRAY_FREE(scopes->list);
    ARRAY_FREE(scopes->ranges);
}
