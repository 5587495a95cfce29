/* How a user names one object. */
#include "analysis/objects/objects.h"

#include <inttypes.h>
#include <string.h>

/* Counts the dumps outside a base, up to and with this one. */
static uint32_t number_of_dump(const struct retention *retention, size_t dump)
{
    uint32_t number = 0;
    for (size_t i = 0; i <= dump; i++)
        number += !retention->dumps.items[i].recording->is_base;
    return number;
}

struct amount_text instance_format(const struct result *result, struct instance instance)
{
    const struct retention *retention = retention_of(result, NULL);
    const struct object_graph *graph = retention->dumps.items[instance.dump].graph;
    uint64_t address = graph->address.items[instance.object];
    struct amount_text name = { "" };
    if (address == 0)
        return name;

    size_t length = 0;
    if (number_of_dump(retention, retention->dumps.count - 1) > 1)
        length = (size_t)snprintf(name.text, sizeof name.text, "%" PRIu32 ":",
                                  number_of_dump(retention, instance.dump));
    snprintf(name.text + length, sizeof name.text - length,
             graph->has_ids ? "@%" PRIu64 : "0x%" PRIx64, address);
    return name;
}

static bool parse_address(const char *text, uint64_t *address, struct error *error)
{
    address_list addresses = { 0 };
    bool is_read = address_list_parse(text, &addresses, error) &&
                   (addresses.count == 1 || error_set(error, "give one address, or an id as @123"));
    *address = is_read ? addresses.items[0] : 0;
    ARRAY_FREE(addresses);
    return is_read;
}

bool instance_find(const struct result *result, const char *name, struct instance *instance,
                   struct error *error)
{
    const struct retention *retention = retention_of(result, NULL);
    size_t digits = strspn(name, "0123456789");
    bool has_number = name[digits] == ':';
    unsigned long number = has_number ? strtoul(name, NULL, 10) : 1;
    uint64_t address;
    if (!parse_address(has_number ? name + digits + 1 : name, &address, error))
        return false;
    if (!has_number && number_of_dump(retention, retention->dumps.count - 1) > 1)
        return error_set(error, "there are several dumps; write 1:%s for the first one's", name);

    for (uint32_t index = 0; index < retention->dumps.count && address != 0; index++) {
        const struct dump *dump = &retention->dumps.items[index];
        if (dump->recording->is_base || number_of_dump(retention, index) != number)
            continue;
        for (object_id object = ROOT_OBJECT + 1; object < dump->graph->address.count; object++) {
            if (dump->graph->address.items[object] == address &&
                dump->retained[object] != UNREACHED) {
                *instance =
                    (struct instance){ dump->retained[object], index, object, NO_STRING, 0 };
                return true;
            }
        }
    }
    return error_set(error, "no live object is %s", name);
}
