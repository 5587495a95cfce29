/* The events of one location after another, as records. */
#include "library.h"
#include "model/counters/counter.h"

#include <inttypes.h>

struct event_sender {
    struct sender sender;
    const struct relay_job *job;
    OTF2_TimeStamp latest;
};

/* NULL if time runs backwards, which no writer allows: this event or the one held is damaged. */
static struct sender *begin_event(struct event_sender *events, OTF2_TimeStamp time)
{
    if (time < events->latest)
        return NULL;
    events->latest = time;
    sender_release(&events->sender);
    return &events->sender;
}

static void send_size(struct event_sender *events, const OTF2_AttributeList *attributes,
                      OTF2_AttributeRef attribute, enum record_kind kind)
{
    uint64_t size;
    if (attribute != NO_ID && OTF2_AttributeList_TestAttributeByID(attributes, attribute) &&
        OTF2_AttributeList_GetUint64(attributes, attribute, &size) == OTF2_SUCCESS)
        SEND(&events->sender, kind, events->latest, size);
}

/* Sizes belong to the region that is entered or left, so they are sent while it is open. */
static OTF2_CallbackCode send_step(struct event_sender *events, enum record_kind kind,
                                   OTF2_TimeStamp time, uint32_t id,
                                   const OTF2_AttributeList *attributes)
{
    struct sender *sender = begin_event(events, time);
    if (!sender)
        return OTF2_CALLBACK_INTERRUPT;

    bool is_leaving = kind == RECORD_LEAVE || kind == RECORD_CONTEXT_LEAVE;
    if (!is_leaving)
        SEND(sender, kind, time, id);
    send_size(events, attributes, events->job->allocation_attribute, RECORD_ALLOCATED);
    send_size(events, attributes, events->job->deallocation_attribute, RECORD_FREED);
    if (is_leaving)
        SEND(sender, kind, time, id);
    return OTF2_CALLBACK_SUCCESS;
}

static enum counter_type type_of_value(OTF2_Type type)
{
    if (type == OTF2_TYPE_DOUBLE)
        return COUNTER_REAL;
    return type == OTF2_TYPE_INT64 ? COUNTER_SIGNED : COUNTER_UNSIGNED;
}

/* The library fixes the callbacks' parameters, and few of them matter here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

#define EVENT_PARAMETERS                                                                           \
    OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position, void *events,               \
        OTF2_AttributeList *attributes

static OTF2_CallbackCode on_enter(EVENT_PARAMETERS, OTF2_RegionRef region)
{
    return send_step(events, RECORD_ENTER, time, region, attributes);
}

static OTF2_CallbackCode on_leave(EVENT_PARAMETERS, OTF2_RegionRef region)
{
    return send_step(events, RECORD_LEAVE, time, region, attributes);
}

static OTF2_CallbackCode on_context_enter(EVENT_PARAMETERS, OTF2_CallingContextRef context,
                                          uint32_t unwind_distance)
{
    return send_step(events, RECORD_CONTEXT_ENTER, time, context, attributes);
}

static OTF2_CallbackCode on_context_leave(EVENT_PARAMETERS, OTF2_CallingContextRef context)
{
    return send_step(events, RECORD_CONTEXT_LEAVE, time, context, attributes);
}

static OTF2_CallbackCode on_sample(EVENT_PARAMETERS, OTF2_CallingContextRef context,
                                   uint32_t unwind_distance, OTF2_InterruptGeneratorRef generator)
{
    return send_step(events, RECORD_CONTEXT_SAMPLE, time, context, attributes);
}

static OTF2_CallbackCode on_metric(EVENT_PARAMETERS, OTF2_MetricRef metric, uint8_t count,
                                   const OTF2_Type *types, const OTF2_MetricValue *values)
{
    struct sender *sender = begin_event(events, time);
    if (!sender)
        return OTF2_CALLBACK_INTERRUPT;
    for (size_t i = 0; i < count; i++)
        SEND(sender, RECORD_READING, time, metric, i, type_of_value(types[i]),
             values[i].unsigned_int);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_program(EVENT_PARAMETERS, OTF2_StringRef name, uint32_t count,
                                    const OTF2_StringRef *arguments)
{
    struct sender *sender = begin_event(events, time);
    if (!sender)
        return OTF2_CALLBACK_INTERRUPT;
    SEND(sender, RECORD_COMMAND_WORD, time, name);
    for (size_t i = 0; i < count; i++)
        SEND(sender, RECORD_COMMAND_WORD, time, arguments[i]);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_other(EVENT_PARAMETERS)
{
    struct sender *sender = begin_event(events, time);
    if (!sender)
        return OTF2_CALLBACK_INTERRUPT;
    SEND(sender, RECORD_OTHER_EVENT, time);
    return OTF2_CALLBACK_SUCCESS;
}

/* NOLINTEND(misc-unused-parameters) */

/* All callbacks begin with the same parameters, and the calling convention ignores the rest. */
#define NOTE_TIME_OF(kind)                                                                         \
    OTF2_EvtReaderCallbacks_Set##kind##Callback(                                                   \
        callbacks, (OTF2_EvtReaderCallback_##kind)(void (*)(void))on_other)

/* The events that a run may stop on. They tell how long the regions still open have lasted. */
static void note_other_events(OTF2_EvtReaderCallbacks *callbacks)
{
    NOTE_TIME_OF(BufferFlush);
    NOTE_TIME_OF(IoOperationBegin);
    NOTE_TIME_OF(IoOperationComplete);
    NOTE_TIME_OF(MeasurementOnOff);
    NOTE_TIME_OF(MpiCollectiveBegin);
    NOTE_TIME_OF(MpiCollectiveEnd);
    NOTE_TIME_OF(MpiIrecv);
    NOTE_TIME_OF(MpiIrecvRequest);
    NOTE_TIME_OF(MpiIsend);
    NOTE_TIME_OF(MpiIsendComplete);
    NOTE_TIME_OF(MpiRecv);
    NOTE_TIME_OF(MpiSend);
    NOTE_TIME_OF(ParameterInt);
    NOTE_TIME_OF(ParameterString);
    NOTE_TIME_OF(ParameterUnsignedInt);
    NOTE_TIME_OF(ProgramEnd);
    NOTE_TIME_OF(RmaCollectiveBegin);
    NOTE_TIME_OF(RmaGet);
    NOTE_TIME_OF(RmaPut);
    NOTE_TIME_OF(ThreadAcquireLock);
    NOTE_TIME_OF(ThreadEnd);
    NOTE_TIME_OF(ThreadFork);
    NOTE_TIME_OF(ThreadJoin);
    NOTE_TIME_OF(ThreadTeamBegin);
    NOTE_TIME_OF(ThreadTeamEnd);
    NOTE_TIME_OF(ThreadWait);
}

static OTF2_EvtReaderCallbacks *new_callbacks(void)
{
    OTF2_EvtReaderCallbacks *callbacks = memory_require(OTF2_EvtReaderCallbacks_New());
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, on_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextEnterCallback(callbacks, on_context_enter);
    OTF2_EvtReaderCallbacks_SetCallingContextLeaveCallback(callbacks, on_context_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback(callbacks, on_sample);
    OTF2_EvtReaderCallbacks_SetMetricCallback(callbacks, on_metric);
    OTF2_EvtReaderCallbacks_SetProgramBeginCallback(callbacks, on_program);
    note_other_events(callbacks);
    return callbacks;
}

/* They map the location's ids to global ones and correct its clock. An archive may have none. */
static bool read_own_definitions(OTF2_Reader *reader, uint64_t location,
                                 struct event_sender *events)
{
    struct archive_file file =
        library_prepare_file(string_format("%s/%" PRIu64 ".def", events->job->stem, location));
    OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(reader, location);
    SEND(&events->sender, RECORD_BEGIN, definitions != NULL);
    sender_release(&events->sender);
    if (!definitions)
        return !file.exists;

    uint64_t count;
    bool is_read = !file.is_cut_off &&
                   OTF2_Reader_ReadAllLocalDefinitions(reader, definitions, &count) == OTF2_SUCCESS;
    OTF2_Reader_CloseDefReader(reader, definitions);
    return is_read;
}

static bool send_all(OTF2_Reader *reader, OTF2_EvtReader *stream, struct archive_file file)
{
    for (uint64_t total = 0, count = BATCH_LENGTH; count == BATCH_LENGTH; total += count) {
        library_allow_time();
        if (total > file.size || OTF2_Reader_ReadLocalEvents(reader, stream, BATCH_LENGTH, &count))
            return false;
    }
    return !file.is_cut_off;
}

/* The fault, or NULL. */
static const char *send_location(OTF2_Reader *reader, const OTF2_EvtReaderCallbacks *callbacks,
                                 uint64_t location, struct event_sender *events)
{
    if (!read_own_definitions(reader, location, events))
        return "left out, as the .def file beside it is damaged";

    struct archive_file file =
        library_prepare_file(string_format("%s/%" PRIu64 ".evt", events->job->stem, location));
    OTF2_EvtReader *stream = OTF2_Reader_GetEvtReader(reader, location);
    if (!stream)
        return library_fault(file);

    events->latest = 0;
    OTF2_Reader_RegisterEvtCallbacks(reader, stream, callbacks, events);
    bool is_read = send_all(reader, stream, file);
    OTF2_Reader_CloseEvtReader(reader, stream);
    return is_read ? NULL : library_fault(file);
}

void decode_events(const struct relay_job *job, FILE *out)
{
    struct event_sender events = { .sender.out = out, .job = job };
    OTF2_Reader *reader = library_open(job, &events.sender);
    if (!reader)
        return;
    for (size_t i = 0; i < job->location_count; i++) {
        library_allow_time();
        OTF2_Reader_SelectLocation(reader, job->locations[i]);
    }
    OTF2_Reader_OpenDefFiles(reader);
    OTF2_Reader_OpenEvtFiles(reader);

    const OTF2_EvtReaderCallbacks *callbacks = new_callbacks();
    for (size_t i = 0; i < job->location_count; i++)
        sender_conclude(&events.sender,
                        send_location(reader, callbacks, job->locations[i], &events));
}
