/* OpenTelemetry's profiles. The fixtures' figures are async-profiler's; the others are worked out by
 * arithmetic. */
#include "tests/support/json_text.h"

#include "tests/support/cli.h"

#include <zstd.h>

#define TOTALS                                                                                               \
    "SELECT name, unit, total, is_default FROM run_metrics JOIN metrics ON id = metric_id ORDER BY run_id, " \
    "name"
#define NOTES "SELECT kind, substr(key, 1, 20), value FROM run_facts WHERE kind <> 'fact' ORDER BY run_id"
#define CPU "fixtures/otlp/asprof-cpu.otlp"

/* Stack 1 is main, and stack 2 is main;work;inlined. Stack 3 is in a library without symbols. */
static const char dictionary[] =
    "'dictionary':{'stringTable':['','cpu','ns','count','main','work','inlined','a.c','/lib/"
    "libx.so','thread.name',"
    "'thread.id','k','wait'],'mappingTable':[{},{'filenameStrindex':8}],"
    "'functionTable':[{},{'nameStrindex':4},{'systemNameStrindex':5,'filenameStrindex':7},{'nameStrindex':6}]"
    ","
    "'locationTable':[{},{'lines':[{'functionIndex':1}]},"
    "{'line':[{'functionIndex':3,'line':'9'},{'functionIndex':2,'line':4}]},{'mappingIndex':1}],"
    "'stackTable':[{},{'locationIndices':[1]},{'locationIndices':[2,1]},{'locationIndices':[3,0]}],"
    "'attributeTable':[{},{'keyStrindex':9,'value':{'stringValue':'pool'}},{'keyStrindex':10,'value':{'"
    "intValue':'7'}},"
    "{'keyStrindex':10,'value':{'intValue':8}},{'keyStrindex':11,'value':{'doubleValue':0.5}}]}";

#define PROFILE(type, unit, samples)                                                                         \
    "{'sampleType':{'typeStrindex':" #type ",'unitStrindex':" #unit "},'samples':[" samples "]}"

static const char *message_of(struct world *w, const char *resource, const char *profiles)
{
    return json_text(
        w, "{'resourceProfiles':[{'resource':{'attributes':[%s]},'scopeProfiles':[{'profiles':[%s]}]}],%s}\n",
        resource, profiles, dictionary);
}

static const char *message(struct world *w, const char *profiles)
{
    return message_of(w, "", profiles);
}

static void add_frame(struct buffer *out, struct span bytes)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        buffer_add_char(out, (char)(bytes.size >> shift));
    buffer_add(out, bytes);
}

static void both_numberings_have_the_figures_of_async_profiler(void **state)
{
    struct world *w = *state;
    import_file(w, CPU);
    import_file(w, "fixtures/otlp/asprof-v19-locks.otlp");
    assert_rows(w, TOTALS, "cpu|count|90|1\nlocks|nanoseconds|1506415710|1");
    assert_rows(
        w,
        "SELECT self FROM flat_profile WHERE (metric, function) IN (VALUES ('locks', 'Shop.checkout'), "
        "('cpu', 'java/util/zip/Deflater.deflateBytesBytes')) ORDER BY 1",
        "34\n1348964892");
}

static void each_line_of_a_location_is_a_frame(void **state)
{
    struct world *w = *state;
    import_text(w, message(w, PROFILE(1, 2, "{'stackIndex':2,'values':[5,'-1']},{'values':[3]}")));
    assert_rows(w, "SELECT function, file, line FROM stack_frames ORDER BY level",
                "main|NULL|NULL\nwork|a.c|4\ninlined|NULL|9");
    assert_rows(w, "SELECT value, time, stack_id IS NULL FROM sample_values ORDER BY 1",
                "3|NULL|1\n4|NULL|0");
    assert_rows(w, NOTES, "");
}

static void code_without_symbols_is_named_after_its_module_with_a_warning(void **state)
{
    struct world *w = *state;
    import_text(w, message(w, PROFILE(0, 0, "{'stackIndex':3,'values':[1]}")));
    assert_rows(w, "SELECT metric, path FROM call_tree WHERE self", "samples|<unknown>;[libx.so]");
    assert_rows(w, NOTES, "warning|files in which most |1");
}

static void each_timestamp_is_an_observation(void **state)
{
    struct world *w = *state;
    import_text(
        w,
        message(w,
                PROFILE(1, 3,
                        "{'timestampsUnixNano':['1772359202000000001',1772359200000000001]},"
                        "{'values':[7,8],'timestampsUnixNano':['1772359201000000001','1772359200000000002']},"
                        "{'values':[20,30],'timestampsUnixNano':['1772359203000000001']}")));
    assert_rows(w, "SELECT value, time FROM sample_values ORDER BY position", "1|0\n8|1e-09\n7|1\n1|2\n50|3");
    assert_rows(w, "SELECT taken_at FROM runs", "2026-03-01T10:00:00Z");
    assert_rows(w, NOTES, "warning|samples with unequal|1");
}

static void a_type_is_one_metric_across_messages_unless_its_unit_differs(void **state)
{
    struct world *w = *state;
    import_text(w, text_of(w, "%s%s", message(w, PROFILE(12, 2, "") "," PROFILE(1, 2, "{'values':[5]}")),
                           message(w, PROFILE(1, 3, "{'values':[1]}") "," PROFILE(1, 2, "{'values':[6]}"))));
    import_text(w, message(w, ""));
    assert_rows(w, TOTALS, "cpu|nanoseconds|11|1\ncpu_2|count|1|0\nwait|nanoseconds|0|0\nsamples|count|0|1");
}

static void attributes_are_the_thread_and_labels_and_the_samples_own_win(void **state)
{
    struct world *w = *state;
    import_text(
        w, message_of(
               w,
               "{'key':'k','value':{'boolValue':true}},{'keyStrindex':12,'value':{'stringValueStrindex':4}},"
               "{'key':'list','value':{'arrayValue':{}}},{'key':'odd','value':{'doubleValue':'NaN'}}",
               PROFILE(1, 2,
                       "{'values':[1],'attributeIndices':[1,2,4]},{'values':[2],'attributeIndices':[3,1]}")));
    assert_rows(w, "SELECT thread, labels FROM sample_values ORDER BY value",
                "pool (7)|{\"k\":0.5,\"odd\":\"NaN\",\"wait\":\"main\"}\npool "
                "(8)|{\"k\":\"true\",\"odd\":\"NaN\",\"wait\":\"main\"}");
}

static void frames_may_be_compressed_and_the_last_may_be_cut(void **state)
{
    struct world *w = *state;
    struct span plain = read_file(w, CPU), json = span_of(message(w, PROFILE(1, 3, "{'values':[1000]}")));
    struct buffer file = {0};
    char packed[1 << 14];
    add_frame(&file, (struct span){packed, ZSTD_compress(packed, sizeof packed, plain.data, plain.size, 1)});
    assert_refused(w, span_head(buffer_span(&file), file.size - 1), "byte 0: the first message is cut off");
    add_frame(&file, (struct span){packed, ZSTD_compress(packed, sizeof packed, json.data, json.size, 1)});
    size_t two = file.size;
    add_frame(&file, plain);
    assert_true(try_import(w, buffer_span(&file), NULL));
    assert_true(try_import(w, span_head(buffer_span(&file), file.size - 1), NULL));
    assert_true(try_import(w, span_head(buffer_span(&file), two + 2), NULL));
    import_text(w, text_of(w, "%s%.200s", json.data, json.data));
    buffer_free(&file);
    assert_rows(w, "SELECT total FROM run_metrics ORDER BY run_id", "1180\n1090\n1090\n1000");
    assert_rows(w, "SELECT run_id FROM run_facts WHERE kind = 'skipped' ORDER BY 1", "2\n3\n4");
}

static void an_older_layout_is_named(void **state)
{
    struct world *w = *state;
    /* A profile whose field 3 is a list of locations; and a resource with no dictionary beside it. */
    assert_refused(w, (struct span){"\x0a\x07\x12\x05\x12\x03\x1a\x01\x01\x12\x00", 11},
                   "byte 8: this is a layout of OTLP profiles older than 1.8");
    assert_refused(w, (struct span){"\x0a\x02\x12\x00", 4}, "or OTLP traces");
    assert_refused(w, span_of(message(w, "{'sampleType':[{'typeStrindex':1}]}")), "older than 1.8");
}

static void damage_is_refused_with_its_place(void **state)
{
    struct world *w = *state;
    struct span whole = read_file(w, CPU);
    struct buffer twice = {0};
    buffer_add(&twice, whole);
    buffer_add(&twice, whole);
    assert_refused(w, buffer_span(&twice), "a second message follows");
    buffer_free(&twice);
    assert_refused(w, span_of(message(w, PROFILE(1, 2, "{'stackIndex':4,'values':[1]}"))),
                   "index 4 is outside the stackTable");
    assert_refused(w, span_of(message(w, PROFILE(-1, 2, ""))), "index -1 is outside the stringTable");
    assert_refused(w, span_of(message(w, PROFILE(1, 2, "{'attributeIndices':[5],'values':[1]}"))),
                   "attributeTable");
    assert_refused(w, span_of(message(w, PROFILE(1, 2, "{'values':['1.5']}"))),
                   "\"values\" should be a number");
    assert_refused(w, span_of(message(w, PROFILE(1, 2, "{'values':['9223372036854775807',1]}"))), "64 bits");
    assert_refused(w, (struct span){"\x0a\x09\x12\x07\x12\x05\x12\x03\x2a\x01\x01\x12\x00", 13},
                   "byte 10: a malformed number");
    assert_refused(w, (struct span){"\x0a\x06\x12\x04\x12\x02\x08\x01\x12\x00", 10},
                   "sampleType has the wrong wire type");
    assert_int_equal(sweep_damage(w, CPU), 0);
    sweep_damage(
        w, write_file(w, "small.json", span_of(message(w, PROFILE(1, 2, "{'stackIndex':2,'values':[5]}")))));
}

static void text_that_starts_with_blank_lines_is_not_taken_for_a_message(void **state)
{
    struct world *w = *state;
    import_text(w, "\n\n\n\n\n\n\n\n\n\n\n\nmain;work 3\n");
    assert_rows(w, "SELECT format FROM runs", "folded");
}

static void an_export_is_read_back_with_its_metrics_lines_threads_and_labels(void **state)
{
    struct world *w = *state;
    static const char sql[] =
        "SELECT metric, unit, thread, labels, sum(value), (SELECT group_concat(function || ':' || "
        "ifnull(file, '') || ':' || "
        "ifnull(line, '')) FROM (SELECT * FROM stack_frames f WHERE f.stack_id = v.stack_id ORDER BY level)) "
        "FROM sample_values v WHERE value GROUP BY 1, 2, 3, 4, 6 ORDER BY 1, 2, 3, 4, 6";
    const char *const files[] = {"fixtures/jfr/shop.jfr.gz", "fixtures/pprof/go-heap-negative.pb.gz",
                                 "fixtures/perf/cpp-two-events.perf.txt.gz"},
                      *out = path_of(w, "out.otlp");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        succeed(w, "export", files[i], "--to", "otlp", "-o", out);
        assert_string_equal(succeed(w, "sql", "--profile", out, sql, "--format", "csv"),
                            succeed(w, "sql", "--profile", files[i], sql, "--format", "csv"));
        assert_string_equal(json_at(w, succeed(w, "top", out, "--format", "json"), "$.metric"),
                            json_at(w, succeed(w, "top", files[i], "--format", "json"), "$.metric"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(both_numberings_have_the_figures_of_async_profiler),
        TEST(each_line_of_a_location_is_a_frame),
        TEST(code_without_symbols_is_named_after_its_module_with_a_warning),
        TEST(each_timestamp_is_an_observation),
        TEST(a_type_is_one_metric_across_messages_unless_its_unit_differs),
        TEST(attributes_are_the_thread_and_labels_and_the_samples_own_win),
        TEST(frames_may_be_compressed_and_the_last_may_be_cut),
        TEST(an_older_layout_is_named),
        TEST(damage_is_refused_with_its_place),
        TEST(text_that_starts_with_blank_lines_is_not_taken_for_a_message),
        TEST(an_export_is_read_back_with_its_metrics_lines_threads_and_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
