/* Binary flight recordings. The fixture's figures are sums over what the JDK's `jfr print` gives. */
#include "tests/support/harness.h"

#include "schema/support/interner.h"

#define TOTALS "SELECT name, total, is_default FROM run_metrics JOIN metrics ON id = metric_id ORDER BY name"
#define NOTES "SELECT kind, key, value FROM run_facts WHERE key <> 'frames' ORDER BY 1, 2"
#define BYTES(literal) ((struct span){literal, sizeof(literal) - 1})

/* The types of the chunks that these tests write: an id, a name, and fields as NAME:TYPE. A * before the type
 * is a key into its pool, and a [ an array. */
enum { STRING = 22, METHOD = 25, TRACE = 27, THREAD, STATE, SAMPLE = 40, TLAB, ALLOCATION, PARK, WALL, NEST };
static const char types[] = "20 long\n21 int\n22 java.lang.String\n23 boolean\n"
                            "24 java.lang.Class name:22\n"
                            "25 jdk.types.Method type:24 name:22\n"
                            "26 jdk.types.StackFrame lineNumber:21 method:*25\n"
                            "27 jdk.types.StackTrace truncated:23 frames:[26\n"
                            "28 java.lang.Thread javaName:22 javaThreadId:20\n"
                            "29 jdk.types.ThreadState name:22\n"
                            "40 jdk.ExecutionSample startTime:20 stackTrace:*27 sampledThread:*28 state:*29\n"
                            "41 jdk.ObjectAllocationInNewTLAB startTime:20 allocationSize:20 tlabSize:20\n"
                            "42 jdk.ObjectAllocationSample startTime:20 weight:20\n"
                            "43 jdk.ThreadPark startTime:20 duration:20 eventThread:*28\n"
                            "44 profiler.WallClockSample startTime:20 samples:21\n"
                            "45 Nest inner:45\n";

/* A chunk's clock starts at this second, with 1,000 ticks, and ticks twice a microsecond. */
enum {
    START_SECONDS = 1772359200 /* 2026-03-01T10:00:00Z */,
    START_TICKS = 1000,
    TICKS_PER_SECOND = 2000000
};

static struct span kept(struct world *w, struct buffer *buffer)
{
    struct span copy = {arena_copy(&w->arena, buffer_span(buffer)), buffer->size};
    buffer_free(buffer);
    return copy;
}

static struct span joined(struct world *w, const struct span *parts, size_t count)
{
    struct buffer all = {0};
    for (size_t i = 0; i < count; i++)
        buffer_add(&all, parts[i]);
    return kept(w, &all);
}

#define join(w, ...) joined(w, (struct span[]){__VA_ARGS__}, COUNT_OF(((struct span[]){__VA_ARGS__})))

static void put(struct buffer *out, uint64_t number)
{
    for (int i = 0; i < 8 && number >= 0x80; i++, number >>= 7)
        buffer_add_char(out, (char)(number | 0x80));
    buffer_add_char(out, (char)number);
}

static struct span varints(struct world *w, const int64_t *all, size_t count)
{
    struct buffer out = {0};
    for (size_t i = 0; i < count; i++)
        put(&out, (uint64_t)all[i]);
    return kept(w, &out);
}

#define numbers(w, ...) varints(w, (int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})))

/* The size is padded to three bytes, as writers do. */
static struct span record(struct world *w, struct span body)
{
    size_t size = body.size + 3;
    const char padded[] = {(char)(size | 0x80), (char)(size >> 7 | 0x80), (char)(size >> 14)};
    return join(w, {padded, sizeof padded}, body);
}

#define event(w, ...) record(w, numbers(w, __VA_ARGS__))
#define pool(w, type, count, ...) record(w, join(w, numbers(w, 1, 0, 0, 0, 0, 1, type, count), __VA_ARGS__))

struct elements {
    struct interner strings;
    struct buffer tree;
};

static void put_element(struct elements *e, const char *tag, const struct span *pairs, size_t count,
                        size_t children)
{
    put(&e->tree, interner_add(&e->strings, span_of(tag)) - 1);
    put(&e->tree, count / 2);
    for (size_t i = 0; i < count; i++)
        put(&e->tree, interner_add(&e->strings, pairs[i]) - 1);
    put(&e->tree, children);
}

static size_t count_of(struct span text, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == c;
    return count;
}

static struct span metadata(struct world *w)
{
    struct elements e = {0};
    struct buffer strings = {0};
    put_element(&e, "root", NULL, 0, 1);
    put_element(&e, "metadata", NULL, 0, count_of(span_of(types), '\n'));
    for (struct span rest = span_of(types), line, id, name, type; span_next_line(&rest, &line);) {
        assert_true(span_next_word(&line, &id) && span_next_word(&line, &name));
        put_element(&e, "class", (struct span[]){span_of("id"), id, span_of("name"), name}, 4,
                    count_of(line, ':'));
        while (span_next_word(&line, &name) && span_split(name, ":", &name, &type)) {
            bool is_pooled = span_skip(&type, "*"), is_array = span_skip(&type, "[");
            const struct span pairs[] = {span_of("name"),
                                         name,
                                         span_of("class"),
                                         type,
                                         span_of(is_pooled ? "constantPool" : "dimension"),
                                         span_of(is_pooled ? "true" : "1")};
            put_element(&e, "field", pairs, is_pooled || is_array ? 6 : 4, 0);
        }
    }
    put(&strings, e.strings.strings.count);
    for (size_t i = 0; i < e.strings.strings.count; i++) {
        buffer_add(&strings, numbers(w, 3, (int64_t)e.strings.strings.items[i].size));
        buffer_add(&strings, e.strings.strings.items[i]);
    }
    interner_free(&e.strings);
    return record(w, join(w, numbers(w, 0, 0, 0, 0), kept(w, &strings), kept(w, &e.tree)));
}

static struct span chunk_of(struct world *w, struct span records)
{
    enum { HEADER = 68 };
    struct span checkpoint = event(w, 1, 0, 0, 0, 0, 0), body = join(w, checkpoint, metadata(w), records);
    const uint64_t words[] = {UINT64_C(0x464c520000020001),
                              HEADER + body.size,
                              HEADER,
                              HEADER + checkpoint.size,
                              START_SECONDS * UINT64_C(1000000000),
                              0,
                              START_TICKS,
                              TICKS_PER_SECOND};
    char header[HEADER] = {[HEADER - 1] = 1};
    for (size_t i = 0; i < sizeof words; i++)
        header[i] = (char)(words[i / 8] >> (56 - i % 8 * 8));
    return join(w, {header, HEADER}, body);
}

#define chunk(w, ...) chunk_of(w, join(w, __VA_ARGS__))

static struct span with_byte(struct world *w, struct span bytes, size_t at, char value)
{
    char *copy = arena_copy(&w->arena, bytes);
    copy[at] = value;
    return (struct span){copy, bytes.size};
}

/* One sample, in a method of the class a/B whose name is encoded as given. The pools follow the event. */
static struct span sample_in(struct world *w, struct span name)
{
    return join(w, event(w, SAMPLE, START_TICKS, -5, 0, 0), pool(w, TRACE, 1, numbers(w, -5, 0, 1, 7, 1)),
                pool(w, METHOD, 1, BYTES("\1\3\3a/B"), name));
}

static void a_recording_has_the_figures_of_the_jdk(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/jfr/shop.jfr.gz");
    assert_rows(w, TOTALS,
                "alloc_space|65513968|0\nlock_time|1419279701|0\nnative_samples|34|0\npark_time|87136009|0\n"
                "samples|56|1");
    assert_rows(w,
                "SELECT metric, sum(self), sum(total) FROM flat_profile WHERE (metric, function) IN (VALUES "
                "('alloc_space', 'Shop.basket'), ('lock_time', 'Shop.checkout'), ('samples', 'Shop.合計𝒳')) "
                "GROUP BY 1 ORDER BY 1",
                "alloc_space|27332176|35132088\nlock_time|1348964892|1348964892\nsamples|3|3");
    assert_rows(w, "SELECT taken_at, format FROM runs", "2026-12-26T19:46:38Z|jfr-data");
    assert_rows(w, "SELECT value FROM run_facts WHERE key LIKE '%stackdepth%'", "5");
}

static void every_encoding_of_a_string_gives_utf8(void **state)
{
    struct world *w = *state;
    const struct span names[] = {BYTES("\3\x0a\xc3\xa9\xed\xa0\xb5\xed\xb2\xb3\xc0\x80"),
                                 numbers(w, 4, 3, 0xe9, 0xd835, 0xdcb3), BYTES("\5\1\xe9"), BYTES("\2\x09"),
                                 BYTES("\0")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_true(
            try_import(w, chunk(w, sample_in(w, names[i]), pool(w, STRING, 1, BYTES("\x09\3\1p"))), NULL));
    assert_rows(w, "SELECT function, line FROM stack_frames ORDER BY run_id",
                "a.B.é𝒳\\x00|7\na.B.é𝒳|7\na.B.é|7\na.B.p|7\n[unknown]|7");
}

static void keys_start_afresh_in_each_chunk_and_their_first_definition_counts(void **state)
{
    struct world *w = *state;
    struct span again = pool(w, METHOD, 1, BYTES("\1\1\3\1x"));
    assert_true(try_import(
        w, join(w, chunk(w, sample_in(w, BYTES("\3\1f")), again), chunk(w, sample_in(w, BYTES("\3\1g")))),
        NULL));
    assert_rows(w, "SELECT function, self FROM flat_profile ORDER BY 1", "a.B.f|1\na.B.g|1");
}

static void events_have_their_thread_state_and_time_from_the_earliest(void **state)
{
    struct world *w = *state;
    struct span first =
        chunk(w, event(w, SAMPLE, START_TICKS + TICKS_PER_SECOND, 0, 1, 0),
              pool(w, THREAD, 1, BYTES("\1\3\4main\7")), pool(w, STATE, 1, BYTES("\0\3\3RUN")));
    struct span second = chunk(w, event(w, PARK, START_TICKS - TICKS_PER_SECOND / 2, 3, 2),
                               pool(w, THREAD, 1, BYTES("\2\3\4main\7")));
    assert_true(try_import(w, join(w, first, second), NULL));
    assert_rows(w,
                "SELECT metric, value, thread, labels, time FROM sample_values WHERE value ORDER BY position",
                "park_time|1500|main|{}|0\nsamples|1|main|{\"state\":\"RUN\"}|1.5");
    assert_rows(w, "SELECT taken_at FROM runs", "2026-03-01T09:59:59Z");
}

static void the_default_metric_does_not_depend_on_the_order_of_events(void **state)
{
    struct world *w = *state;
    assert_true(try_import(w,
                           chunk(w, event(w, PARK, 0, 2, 0), event(w, WALL, 0, 9), event(w, TLAB, 0, 8, 0),
                                 event(w, TLAB, 0, 8, 64), event(w, 99, 1, 2, 3)),
                           NULL));
    assert_rows(w, TOTALS, "alloc_space|72|0\npark_time|1000|0\nwall_samples|9|1");
    assert_rows(w, NOTES, "fact|other_events|1");
}

static void samples_of_allocation_anywhere_in_the_file_replace_tlabs(void **state)
{
    struct world *w = *state;
    struct span tlabs = chunk(w, event(w, TLAB, 0, 8, 64));
    assert_true(try_import(w, join(w, tlabs, chunk(w, event(w, ALLOCATION, START_TICKS, 500)), tlabs), NULL));
    assert_rows(w, "SELECT value, time FROM sample_values", "500|0");
    assert_rows(w, NOTES, "fact|other_events|2");
}

static void very_many_events_keep_their_sum_and_get_coarser_times(void **state)
{
    enum { EVENTS = 1200000, TICKS_APART = TICKS_PER_SECOND / 10000 }; /* over 120 s */
    struct world *w = *state;
    struct buffer records = {0}, body = {0};
    for (uint64_t i = 0; i < EVENTS; i++, body.size = 0) {
        put(&body, WALL);
        put(&body, START_TICKS + i * TICKS_APART);
        put(&body, 1 + i % 2);
        put(&records, 1 + body.size);
        buffer_add(&records, buffer_span(&body));
    }
    buffer_free(&body);
    assert_true(try_import(w, chunk_of(w, kept(w, &records)), NULL));
    /* Each 2^20 ns have a sample, which holds up to 11 events worth 17. */
    assert_rows(w,
                "SELECT sum(value), count(*) / 10, max(value), round(max(time), 2) = 120 FROM sample_values",
                "1800000|11444|17|1");
    assert_rows(w, "SELECT round(value * 1e9) = 1048576 FROM run_facts WHERE key = 'time_resolution_seconds'",
                "1");
}

static void a_recording_without_events_is_an_empty_run_with_a_warning(void **state)
{
    struct world *w = *state;
    assert_true(try_import(w, chunk(w, pool(w, METHOD, 0, BYTES(""))), NULL));
    assert_rows(w, TOTALS, "samples|0|1");
    assert_contains(rows_of(w, NOTES), "warning|recordings with no");
}

static void an_unfinished_chunk_is_read_and_the_bytes_after_it_are_skipped(void **state)
{
    struct world *w = *state;
    struct span whole = chunk(w, event(w, WALL, 0, 9));
    for (size_t size = 1; size < 150; size++) {
        struct span rubbish = {memset(arena_array(&w->arena, size, 1), 'F', size), size};
        assert_true(try_import(w, join(w, with_byte(w, whole, 64, 3), rubbish, whole), NULL));
    }
    assert_rows(w, "SELECT DISTINCT total FROM run_metrics", "18");
    assert_rows(w, "SELECT DISTINCT kind, value FROM run_facts WHERE kind <> 'fact' ORDER BY 1",
                "skipped|1\nwarning|1");
}

static void a_cut_chunk_is_skipped_unless_it_is_the_first(void **state)
{
    struct world *w = *state;
    struct span whole = chunk(w, event(w, WALL, 0, 9));
    const struct span lost[] = {span_head(whole, 30), span_head(whole, whole.size - 1),
                                span_head(with_byte(w, with_byte(w, whole, 23, 0), 67, 0), 68)};
    for (size_t i = 0; i < COUNT_OF(lost); i++) {
        assert_refused(w, lost[i], "byte 0: the recording was not finished");
        assert_false(try_import(w, join(w, whole, lost[i]), &(struct read_options){.strict = true}));
        assert_true(try_import(w, join(w, whole, lost[i]), NULL));
    }
    assert_rows(w, "SELECT DISTINCT total FROM run_metrics", "9");
    assert_rows(w, "SELECT count(*) FROM run_facts WHERE kind = 'skipped' AND value = 1", "3");
}

static void damage_is_refused_with_its_place(void **state)
{
    struct world *w = *state;
    struct span whole = chunk(w, event(w, WALL, 0, 9));
    assert_refused(w, with_byte(w, whole, 5, 0), "version 0");
    assert_refused(w, with_byte(w, whole, 67, 0), "without compressed integers");
    assert_refused(w, with_byte(w, whole, 56, (char)0x80), "rate of ticks");
    assert_refused(w, with_byte(w, whole, 31, 68), "byte 24: the header does not point to the metadata");
    assert_refused(w, chunk(w, event(w, WALL, 0)), text_of(w, "byte %zu: a value runs past", whole.size - 1));
    assert_refused(w, chunk(w, BYTES("\1\50")), "a record has a size");
    assert_refused(w, chunk(w, pool(w, STRING, 1, BYTES("\1\6"))), "unknown encoding");
    assert_refused(w, chunk(w, pool(w, 99, 0, BYTES(""))), "not defined");
    assert_refused(w, chunk(w, pool(w, TRACE, 1, numbers(w, 1, 0, INT64_MAX))), "a count is larger");
    assert_refused(w, chunk(w, pool(w, NEST, 1, BYTES("\1"))), "nested too deeply");
    assert_refused(w, chunk(w, event(w, PARK, 0, INT64_MAX, 0)), "64 bits");
    assert_int_equal(sweep_damage(w, write_file(w, "small.jfr", chunk(w, sample_in(w, BYTES("\3\1f"))))), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_recording_has_the_figures_of_the_jdk),
        TEST(every_encoding_of_a_string_gives_utf8),
        TEST(keys_start_afresh_in_each_chunk_and_their_first_definition_counts),
        TEST(events_have_their_thread_state_and_time_from_the_earliest),
        TEST(the_default_metric_does_not_depend_on_the_order_of_events),
        TEST(samples_of_allocation_anywhere_in_the_file_replace_tlabs),
        TEST(very_many_events_keep_their_sum_and_get_coarser_times),
        TEST(a_recording_without_events_is_an_empty_run_with_a_warning),
        TEST(an_unfinished_chunk_is_read_and_the_bytes_after_it_are_skipped),
        TEST(a_cut_chunk_is_skipped_unless_it_is_the_first),
        TEST(damage_is_refused_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
