/* The global definitions, as records. */
#include "library.h"

/* The library fixes the callbacks' parameters, and few of them matter here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

#define DEFINE(sender, ...)                                                                        \
    (sender_release(sender), SEND(sender, __VA_ARGS__), OTF2_CALLBACK_SUCCESS)

static OTF2_CallbackCode on_clock(void *sender, uint64_t resolution, uint64_t start,
                                  uint64_t length, uint64_t date)
{
    return DEFINE(sender, RECORD_CLOCK, resolution, start, length);
}

static OTF2_CallbackCode on_string(void *sender, OTF2_StringRef id, const char *text)
{
    sender_release(sender);
    sender_add(sender, RECORD_STRING, &(uint64_t){ id }, 1, text);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_host(void *sender, OTF2_SystemTreeNodeRef id, OTF2_StringRef name,
                                 OTF2_StringRef class_name, OTF2_SystemTreeNodeRef parent)
{
    return DEFINE(sender, RECORD_HOST, id, name);
}

static OTF2_CallbackCode on_group(void *sender, OTF2_LocationGroupRef id, OTF2_StringRef name,
                                  OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef host,
                                  OTF2_LocationGroupRef creator)
{
    return DEFINE(sender, RECORD_GROUP, id, name,
                  type == OTF2_LOCATION_GROUP_TYPE_ACCELERATOR ? creator : NO_ID);
}

static OTF2_CallbackCode on_location(void *sender, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t event_count,
                                     OTF2_LocationGroupRef group)
{
    enum location_type our_type = LOCATION_THREAD;
    if (type == OTF2_LOCATION_TYPE_METRIC)
        our_type = LOCATION_METRIC;
    else if (type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM)
        our_type = LOCATION_STREAM;
    return DEFINE(sender, RECORD_LOCATION, id, name, our_type, group, event_count);
}

static OTF2_CallbackCode on_region(void *sender, OTF2_RegionRef id, OTF2_StringRef name,
                                   OTF2_StringRef symbol, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line,
                                   uint32_t last_line)
{
    return DEFINE(sender, RECORD_REGION, id, name, file, first_line);
}

static OTF2_CallbackCode on_source(void *sender, OTF2_SourceCodeLocationRef id, OTF2_StringRef file,
                                   uint32_t line)
{
    return DEFINE(sender, RECORD_SOURCE, id, file, line);
}

static OTF2_CallbackCode on_context(void *sender, OTF2_CallingContextRef id, OTF2_RegionRef region,
                                    OTF2_SourceCodeLocationRef source,
                                    OTF2_CallingContextRef parent)
{
    return DEFINE(sender, RECORD_CONTEXT, id, region, source, parent);
}

static OTF2_CallbackCode on_attribute(void *sender, OTF2_AttributeRef id, OTF2_StringRef name,
                                      OTF2_StringRef description, OTF2_Type type)
{
    return DEFINE(sender, RECORD_ATTRIBUTE, id, name);
}

static OTF2_CallbackCode on_member(void *sender, OTF2_MetricMemberRef id, OTF2_StringRef name,
                                   OTF2_StringRef description, OTF2_MetricType type,
                                   OTF2_MetricMode mode, OTF2_Type value_type, OTF2_Base base,
                                   int64_t exponent, OTF2_StringRef unit)
{
    enum member_mode our_mode = MEMBER_GAUGE;
    if (mode == OTF2_METRIC_ACCUMULATED_LAST)
        our_mode = MEMBER_INCREMENT;
    else if (mode == OTF2_METRIC_ACCUMULATED_START || mode == OTF2_METRIC_ACCUMULATED_POINT)
        our_mode = MEMBER_RUNNING_TOTAL;
    return DEFINE(sender, RECORD_MEMBER, id, name, unit, our_mode,
                  base == OTF2_BASE_BINARY ? 2 : 10, (uint64_t)exponent);
}

static OTF2_CallbackCode on_class(void *sender, OTF2_MetricRef id, uint8_t member_count,
                                  const OTF2_MetricMemberRef *members,
                                  OTF2_MetricOccurrence occurrence, OTF2_RecorderKind recorder)
{
    uint64_t fields[RECORD_FIELD_LIMIT] = { id, occurrence != OTF2_METRIC_ASYNCHRONOUS };
    size_t count = 2;
    for (size_t i = 0; i < member_count; i++)
        fields[count++] = members[i];
    sender_release(sender);
    sender_add(sender, RECORD_CLASS, fields, count, "");
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_instance(void *sender, OTF2_MetricRef id, OTF2_MetricRef class,
                                     OTF2_LocationRef recorder, OTF2_MetricScope kind,
                                     uint64_t scope)
{
    static const enum scope_kind kinds[] = {
        [OTF2_SCOPE_LOCATION] = SCOPE_LOCATION,
        [OTF2_SCOPE_LOCATION_GROUP] = SCOPE_GROUP,
        [OTF2_SCOPE_SYSTEM_TREE_NODE] = SCOPE_HOST,
    };
    return DEFINE(sender, RECORD_INSTANCE, id, class,
                  kind < COUNT_OF(kinds) ? kinds[kind] : SCOPE_OTHER, scope);
}

/* NOLINTEND(misc-unused-parameters) */

static OTF2_GlobalDefReaderCallbacks *new_callbacks(void)
{
    OTF2_GlobalDefReaderCallbacks *callbacks = memory_require(OTF2_GlobalDefReaderCallbacks_New());
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(callbacks, on_host);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, on_region);
    OTF2_GlobalDefReaderCallbacks_SetSourceCodeLocationCallback(callbacks, on_source);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(callbacks, on_context);
    OTF2_GlobalDefReaderCallbacks_SetAttributeCallback(callbacks, on_attribute);
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(callbacks, on_member);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(callbacks, on_class);
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(callbacks, on_instance);
    return callbacks;
}

static bool send_all(OTF2_Reader *reader, struct archive_file file, struct sender *sender)
{
    OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(reader);
    if (!definitions)
        return false;
    OTF2_Reader_RegisterGlobalDefCallbacks(reader, definitions, new_callbacks(), sender);

    for (uint64_t total = 0, count = BATCH_LENGTH; count == BATCH_LENGTH; total += count) {
        library_allow_time();
        if (total > file.size ||
            OTF2_Reader_ReadGlobalDefinitions(reader, definitions, BATCH_LENGTH, &count))
            return false;
    }
    return !file.is_cut_off;
}

void decode_definitions(const struct relay_job *job, FILE *out)
{
    struct sender sender = { .out = out };
    OTF2_Reader *reader = library_open(job, &sender);
    if (!reader)
        return;
    struct archive_file file = library_prepare_file(string_format("%s.def", job->stem));
    sender_conclude(&sender, send_all(reader, file, &sender) ? NULL : library_fault(file));
}
