/* Every cut and every changed byte of a profile gives a trace or a message, and nothing worse. */
#include "support/files.h"
#include "support/test.h"

#include "model/trace.h"
#include "readers/load.h"

/* Single quotes stand for double ones. */
static const char processed[] =
    "{'meta':{'preprocessedProfileVersion':70},'libs':[{'name':'app'}],'shared':{"
    "'stringArray':['main','0x10','a.c'],'sources':{'filename':[2]},"
    "'stackTable':{'frame':[0,1],'prefixOffset':[0,1]},"
    "'frameTable':{'func':[0,1],'address':[-1,16],'lib':[-1,0]},"
    "'funcTable':{'name':[0,1],'resource':[0,-1],'source':[0,null]},"
    "'resourceTable':{'name':[0],'lib':[0]}},'threads':[{'pid':'1','tid':1,"
    "'samples':{'stack':[0,1],'timeDeltas':[1,0.5],'weight':[2,3],'length':2},"
    "'nativeAllocations':{'stack':[1,0],'time':[1,2],'weight':[8,-8],'memoryAddress':[4,4]}}],"
    "'counters':[{'category':'Memory','samples':{'time':[1,2],'count':[5,6]}}]}";

static const char gecko[] =
    "{'meta':{'version':34},'processes':[{'libs':[{'name':'app','start':8,'end':99}],'threads':[{"
    "'samples':{'schema':{'stack':0,'time':1},'data':[[0,1],[1,2],[2,3],[2,4],[2,5]]},"
    "'markers':{'data':[[1,{'type':'JS allocation','size':8,'stack':{'samples':"
    "{'schema':{'stack':0},'data':[[1]]}}}]],'schema':{'time':0}},"
    "'stackTable':{'schema':{'prefix':0,'frame':1},'data':[[null,0],[0,1],[1,2]]},"
    "'frameTable':{'schema':{'location':0},'data':[[0],[1],[2]]},"
    "'stringTable':['0x10','f (in app) (f.c:1)','g (g.js:1:2)[0]']}]}]}";

static const char container[] =
    "\xdc\xdfJSLB\1\0\1\0\0\0\3\0\0\0\2\0\0\0"
    "\3\0\0\0\x38\0\0\0\2\0\0\0"
    "\n\0\0\0\x3a\0\0\0\x1f\0\0\0"
    "\n\0\0\0\x59\0\0\0\xbd\0\0\0"
    "\5\0"
    "{'stack':[0],'weight':{'$s':0}}"
    "{'meta':{'preprocessedProfileVersion':70},'threads':[{'samples':{'$s':1},'stringArray':['f'],"
    "'stackTable':{'frame':[0],'prefix':[null]},'frameTable':{'func':[0]},"
    "'funcTable':{'name':[0]}}]}";

/* The total of the first metric, or -1 for a file that is refused. */
static int64_t load(const char *bytes, size_t length)
{
    file_write("profile", (struct span){ bytes, length });
    struct error error = { "" };
    struct trace *trace = trace_load("profile", NULL, &error);
    if (!trace) {
        assert_contains(error.message, "profile: ");
        return -1;
    }
    int64_t total = 0;
    ARRAY_EACH (cost, trace->metrics.items[0].costs)
        total += *cost;
    trace_free(trace);
    return total;
}

static void damage_everywhere(const char *text, size_t length)
{
    char *bytes = memory_copy(text, length, 1);
    for (size_t i = 0; i < length; i++)
        if (bytes[i] == '\'')
            bytes[i] = '"';
    assert_equal(load(bytes, length), 5);

    for (size_t i = 0; i < length; i++) {
        assert_true(load(bytes, i) <= 5);

        char original = bytes[i];
        bytes[i] = (char)(original >= '0' && original < '9' ? original + 1 : '9');
        load(bytes, length);
        bytes[i] = original;
    }
    free(bytes);
}

TEST(a_damaged_processed_profile)
{
    damage_everywhere(processed, sizeof processed - 1);
}

TEST(a_damaged_gecko_profile)
{
    damage_everywhere(gecko, sizeof gecko - 1);
}

TEST(a_damaged_container)
{
    damage_everywhere(container, sizeof container - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_processed_profile),
        cmocka_unit_test(a_damaged_gecko_profile),
        cmocka_unit_test(a_damaged_container),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
