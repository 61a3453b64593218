#include "tests/support/json_text.h"

#include "ingest/input/json.h"
#include "ingest/reader.h"
#include "schema/support/array.h"
#include "schema/support/limits.h"

static long allocations_left = -1; /* The one that finds this at 0 fails. */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_arena_array(struct arena *arena, size_t count, size_t item_size);
void *__wrap_arena_array(struct arena *arena, size_t count, size_t item_size);

void *__wrap_arena_array(struct arena *arena, size_t count, size_t item_size)
{
    return allocations_left-- == 0 ? NULL : __real_arena_array(arena, count, item_size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

enum place { LIST = JSON_TOP + 1, ITEM, NAME };

static bool log_begin(void *log, int place, struct error *err)
{
    (void)err;
    buffer_add_char(log, place == LIST ? '[' : '{');
    return true;
}

static bool log_end(void *log, int place, struct error *err)
{
    (void)err;
    buffer_add_char(log, place == LIST ? ']' : '}');
    return true;
}

static bool log_value(void *log, int place, struct value value, struct error *err)
{
    (void)place;
    (void)err;
    buffer_add_text(log, value.type == VALUE_REAL ? "~" : value.type == VALUE_NULL ? "null" : "");
    value_write_number(log, value);
    buffer_add(log, value_as_span(value));
    buffer_add_char(log, ';');
    return true;
}

/* What a reader is told, or the error. `allocations` of them succeed before one fails; all do if it is -1. */
static const char *told_by(struct world *w, const struct json_grammar *grammar, const char *text,
                           long allocations)
{
    struct buffer log = {0};
    struct input *in = input_open((struct origin){"f", -1, span_of(text)}, NULL, false, &w->err);
    assert_non_null(in);
    allocations_left = allocations;
    bool ok = json_read(in, grammar, &log, &w->err);
    allocations_left = -1;
    const char *result = text_of(w, "%s", ok ? buffer_text(&log) : w->err.message);
    input_close(in);
    buffer_free(&log);
    return result;
}

static const char *told_with(struct world *w, const char *text, long allocations)
{
    static const struct json_rule rules[] = {{JSON_TOP, "list", JSON_ARRAY, LIST},
                                             {JSON_TOP, "name", JSON_TEXT, NAME},
                                             {JSON_TOP, "inner", JSON_OBJECT, JSON_TOP},
                                             {LIST, NULL, JSON_NUMBER | JSON_NULL, ITEM}};
    static const struct json_grammar grammar = {rules,     COUNT_OF(rules), "hint",
                                                log_begin, log_end,         log_value};
    return told_by(w, &grammar, text, allocations);
}

#define told(w, ...) told_with(w, json_text(w, __VA_ARGS__), -1)

static char *repeated(struct world *w, char c, size_t count)
{
    return memset(arena_array(&w->arena, count + 1, 1), c, count);
}

static void only_what_the_rules_name_is_told(void **state)
{
    struct world *w = *state;
    assert_string_equal(told(w, "{'x':{'name':'no','list':[[1]]},'list':[1,null],'y':[{'name':2}],'z':3,"
                                "'inner':{'name':null,'inner':{'name':'a'}},'name':'b'}"),
                        "{[1;null;]{{a;}}b;}");
}

static bool stops_between_items(void *log, size_t depth)
{
    buffer_format(log, "(%zu open)", depth);
    return depth == 1;
}

/* The same, for a reader that takes arrays of objects, one after another. */
static const char *told_of_arrays(struct world *w, const char *text)
{
    static const struct json_rule rules[] = {{JSON_TOP, NULL, JSON_OBJECT, ITEM},
                                             {ITEM, "name", JSON_TEXT, NAME}};
    static const struct json_grammar grammar = {rules,
                                                COUNT_OF(rules),
                                                "hint",
                                                log_begin,
                                                log_end,
                                                log_value,
                                                .may_stop = stops_between_items,
                                                .is_sequence = true};
    return told_by(w, &grammar, json_text(w, "%s", text), -1);
}

static void the_outermost_value_may_be_an_array_or_a_sequence(void **state)
{
    struct world *w = *state;
    assert_string_equal(told_of_arrays(w, "[{'name':'a'},{}]"), "{{a;}{}}");
    assert_string_equal(told_of_arrays(w, "[{'name':'a'}]\r\n\n[][{'name':'b'}]\n"), "{{a;}}{}{{b;}}");
    assert_string_equal(told_of_arrays(w, "[] {}"),
                        "f: byte 3: the JSON should be an array, but is an object");
    assert_contains(told_of_arrays(w, "[1]"), "an item of the JSON should be an object");
}

static void a_reader_decides_whether_a_document_may_stop_early(void **state)
{
    struct world *w = *state;
    assert_string_equal(told_of_arrays(w, "[{'name':'a'},"), "{{a;}(1 open)");
    assert_contains(told_of_arrays(w, "[{'name':'a'},{'x':["), "cut off");
    assert_contains(told_of_arrays(w, "[] 'a"), "cut off");
}

static void whole_numbers_are_exact_however_they_are_written(void **state)
{
    struct world *w = *state;
    assert_string_equal(told(w, "{'list':[9223372036854775807,-12,1e3,2.0,0.25,1E19]}"),
                        "{[9223372036854775807;-12;1000;2;~0.25;~1e+19;]}");
    assert_string_equal(told(w, "{'list':[0.1,538763.717,9007199254740993.0,0.30000000000000004]}"),
                        "{[~0.1;~538763.717;9007199254740992;~0.30000000000000004;]}");
    assert_contains(told(w, "{'list':[1e999]}"), "1e999 is out of range");
}

static void errors_give_the_offset(void **state)
{
    struct world *w = *state;
    assert_string_equal(told(w, "{'list':[1,{}]}"),
                        "f: byte 11: an item of \"list\" should be a number, but is an object");
    assert_string_equal(told(w, "[]"), "f: byte 0: the JSON should be an object, but is an array");
    assert_string_equal(told(w, "{'list':[1"), "f: byte 10: the JSON is cut off");
    assert_contains(told(w, "{'list':[],'list':[]}"), "\"list\" comes twice");
    assert_contains(told(w, "{}{}"), "byte 2: this is not valid JSON");
    assert_contains(told(w, "{%s?}", repeated(w, ' ', 3000000)), "byte 3000001: this is not valid JSON");
}

static void broken_unicode_does_not_fail_the_file(void **state)
{
    struct world *w = *state;
    assert_string_equal(told(w, "{'name':'\xff\\ud83d\\ude00\\/'}"), "{\xff\xf0\x9f\x98\x80/;}");
    assert_string_equal(told(w, "{'name':'a\\ud83dxy\\ud83d'}"), "{a?xy?;}");
    assert_string_equal(told(w, "{'name':'\\ude00'}"), "{\xed\xb8\x80;}");
}

static void half_a_surrogate_pair_takes_nothing_with_it(void **state)
{
    struct world *w = *state;
    const char *escapes = "\\ud83d\\u0041\\uD83D\\n\\ud83d\\ud83d\\ude00\\\\ud83d";
    /* A block ends at each of its bytes in turn. */
    for (size_t before = 0; before <= strlen(escapes); before++) {
        const char *blanks = repeated(w, ' ', INPUT_BLOCK_BYTES - strlen("{'name':'") - before);
        assert_string_equal(told(w, "{%s'name':'%s'}", blanks, escapes), "{?A?\n?\xf0\x9f\x98\x80\\ud83d;}");
    }
}

static void nesting_is_read_up_to_the_limit(void **state)
{
    struct world *w = *state;
    const char *opening = repeated(w, '[', LIMIT_NESTING - 1), *closing = repeated(w, ']', LIMIT_NESTING - 1);
    assert_string_equal(told(w, "{'x':%s%s,'name':'a'}", opening, closing), "{a;}");
    assert_contains(told(w, "{'x':[%s%s]}", opening, closing), "limit of 200000 levels");
}

static void a_text_is_read_across_blocks_up_to_the_limit(void **state)
{
    struct world *w = *state;
    assert_int_equal(strlen(told(w, "{'name':'%s'}", repeated(w, 'a', 2500000))), 2500000 + strlen("{;}"));
    assert_contains(told(w, "{'name':'%s'}", repeated(w, 'a', LIMIT_LINE_BYTES + 1)), "limit of 64 MiB");
}

static void each_allocation_of_the_parser_may_fail(void **state)
{
    struct world *w = *state;
    const char *text = json_text(w, "{'x':%s'%s\\n'%s}", repeated(w, '[', 300), repeated(w, 'a', 1100000),
                                 repeated(w, ']', 300));
    long allocations = 0;
    for (const char *result; strcmp(result = told_with(w, text, allocations), "{}") != 0; allocations++)
        assert_contains(result, "out of memory");
    assert_true(allocations > 5);
}

static void a_bid_follows_the_path_in_a_cut_document(void **state)
{
    struct world *w = *state;
    struct span head = span_of(json_text(w, " {'a':{'id':1},'b':[null,3,{'x':0},{'id':[1,"));
    assert_true(json_has(head, "b.*.id"));
    assert_true(json_has(head, "a.id"));
    assert_false(json_has(head, "id"));
    assert_false(json_has(head, "a.*"));
    assert_false(json_has(head, "b.id"));
    assert_false(json_has(head, "*.id"));
    assert_true(json_has(span_of(json_text(w, "[{'a':1},{'id':2,")), "*.id"));
    assert_false(json_has(span_of(json_text(w, "[{'a':1},{'id':2,")), "id"));
    assert_true(json_has(span_of(json_text(w, "{'a':1}\n{'id':2,")), "id"));
}

static void ordinary_json_is_no_profile(void **state)
{
    struct world *w = *state;
    static const char *const others[] = {
        "{'name':'app','profiles':[{'name':'dev'}],'meta':{'version':1},'threads':[{'name':'a'}]}",
        "{'snapshot':{'meta':{}},'nodes':[1,2,3],'samples':[1]}",
        "{'head':{'title':'x','children':[]},'recording':true,'shared':{}}",
        "[{'id':1,'args':{'ph':'X','nodes':[{'callFrame':{}}],'timeDeltas':[1]}}]",
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_null(reader_recognise(span_of(json_text(w, "%s", others[i])), BID_POSSIBLE));
    assert_null(
        reader_recognise(span_of(json_text(w, "{'code':'%s", repeated(w, ';', 600000))), BID_POSSIBLE));
}

static void json_that_no_reader_knows_is_told_why(void **state)
{
    struct world *w = *state;
    assert_json_refused(w, "byte 20: this is not valid JSON", "{'meta':{'interval':NaN,'stackwalk':1}}");
    assert_json_refused(w, "byte 8: a JSON profile starts here", "```json\n{'recording':{'events':[]}}\n```");
    assert_json_refused(w, "byte 8: a JSON profile starts here", "```json\n[{'ph':'X'}]\n```");
    assert_json_refused(w, "byte 7: this is not valid JSON", "[{'ts':NaN,'ph':'X'}]");
    assert_json_refused(w, "heap snapshot", "{'snapshot':{'meta':{}},'nodes':[1]}");
    assert_json_refused(w, "not a profile in a known format", "{'name':'app'}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(only_what_the_rules_name_is_told),
        TEST(the_outermost_value_may_be_an_array_or_a_sequence),
        TEST(a_reader_decides_whether_a_document_may_stop_early),
        TEST(whole_numbers_are_exact_however_they_are_written),
        TEST(errors_give_the_offset),
        TEST(broken_unicode_does_not_fail_the_file),
        TEST(half_a_surrogate_pair_takes_nothing_with_it),
        TEST(nesting_is_read_up_to_the_limit),
        TEST(a_text_is_read_across_blocks_up_to_the_limit),
        TEST(each_allocation_of_the_parser_may_fail),
        TEST(a_bid_follows_the_path_in_a_cut_document),
        TEST(ordinary_json_is_no_profile),
        TEST(json_that_no_reader_knows_is_told_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
