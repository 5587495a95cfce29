#include "request.h"

void request_free(struct request *request)
{
    query_free(&request->query);
    string_list_free(&request->check.limits);
    string_list_free(&request->record.command);
    definitions_free(&request->record.counters);
    string_list_free(&request->source_maps);
    string_list_free(&request->defaults.source_maps);
    free(request->defaults.metric);
}
