#include "tests/support/harness.h"

#define FIXTURES "fixtures/mercury/"
#define TANGLE FIXTURES "tangle-v9.data"
#define CALLSEQS                                                                                             \
    "SELECT self, total_min, total, total_kind FROM flat_profile WHERE metric = 'callseqs' AND function = "
#define CALLERS "SELECT caller, calls, cost FROM call_edges WHERE metric = 'callseqs' AND callee = "

static void add_number(struct buffer *out, uint64_t number)
{
    for (int shift = 63; shift > 0; shift -= 7)
        if (number >> shift)
            buffer_add_char(out, (char)(number >> shift | 0x80));
    buffer_add_char(out, (char)(number & 0x7f));
}

static void add_fixed(struct buffer *out, uint64_t number)
{
    for (int shift = 0; shift < 64; shift += 8)
        buffer_add_char(out, (char)(number >> shift));
}

#define add_literal(out, bytes) buffer_add_bytes(out, bytes, sizeof(bytes) - 1)

/* The root, and below it a chain of contexts of m.p/1-0, each entered once at the given cost. */
static struct span chain(struct world *w, uint64_t depth, uint64_t callseqs)
{
    struct buffer out = {0};
    add_literal(&out, "Mercury deep profiler data version 8\n\1x");
    const uint64_t header[] = {0x108, depth, 1, depth + 1, 1};
    for (size_t i = 0; i < sizeof header / sizeof *header; i++)
        add_fixed(&out, header[i]);
    add_literal(&out, "\144\0\0\0\1");
    for (uint64_t id = 1; id <= depth + 1; id++) {
        add_literal(&out, "\4");
        add_number(&out, id);
        add_literal(&out, "\1\1\0");
        add_number(&out, id <= depth ? id : 0);
        if (id > depth)
            break;
        add_literal(&out, "\2");
        add_number(&out, id);
        add_number(&out, id + 1);
        add_literal(&out, "\12\1");
        add_number(&out, callseqs);
    }
    add_literal(&out, "\1\1\0\1\0\7\0"
                      "\3\1\0\1m\1m\1p\1\0\3m.m\5\0\1\1");
    struct span copy = {arena_copy(&w->arena, buffer_span(&out)), out.size};
    buffer_free(&out);
    return copy;
}

static void every_measurement_is_that_of_mdprof(void **state)
{
    struct world *w = *state;
    import_file(w, FIXTURES "queens-v8-32bit.data");
    assert_rows(
        w, "SELECT metric, self, total FROM flat_profile WHERE function = 'queens.queen/2-0' ORDER BY metric",
        "allocs|0|462634\ncalls|3|NULL\ncallseqs|3|650028\nexcps|0|NULL\nexits|93|NULL\nfails|2|NULL\n"
        "redos|92|NULL\nticks|0|2\nwords|0|925268");
    assert_rows(w, "SELECT value FROM run_facts WHERE key IN ('cliques', 'word_bytes') ORDER BY key",
                "37\n4");
    assert_rows(w, "SELECT name FROM run_metrics JOIN metrics ON id = metric_id WHERE is_default",
                "callseqs");
}

static void both_versions_and_each_kind_of_coverage_are_read(void **state)
{
    struct world *w = *state;
    import_file(w, TANGLE);
    import_file(w, FIXTURES "tangle-v8-staticcov.data");
    import_file(w, FIXTURES "queens-v9-nocov.data");
    assert_rows(w, "SELECT total FROM run_metrics WHERE is_default ORDER BY run_id",
                "257042\n257042\n652753");
}

static void procedures_have_the_names_that_mdprof_shows(void **state)
{
    struct world *w = *state;
    import_file(w, TANGLE);
    import_file(w, FIXTURES "calc-before-v9.data");
    assert_rows(
        w,
        "SELECT name, module, line FROM functions WHERE name GLOB '* lambda *' OR name GLOB '* for *' "
        "OR name GLOB '*=*' OR name GLOB '*runtime*' ORDER BY 1, 3",
        "Compare for builtin.string/0|builtin|24\n"
        "Unify for tangle.shape/1 mode 2|tangle|154\n"
        "tangle.main lambda line 77/2+1|tangle|94\n"
        "tangle.sum__rows lambda line 40/3|tangle|74\n"
        "tangle.sum__rows lambda line 40/3|tangle|84\n"
        "tree234.search/3-0 [K = string]|tree234|24");
}

static void the_entry_of_a_clique_has_its_exact_cost_and_other_members_a_range(void **state)
{
    struct world *w = *state;
    import_file(w, TANGLE);
    /* The clique costs 13,500, of which the calls that enter it cost 1,500 themselves. */
    assert_rows(w, CALLSEQS "'tangle.hub/2-0'", "3000|13500|13500|exact");
    assert_rows(w, CALLSEQS "'tangle.right/1-0'", "3000|6000|12000|range");
    assert_rows(w, CALLSEQS "'list.foldl/4-0'", "31876|63501|63501|exact");
}

static void recursive_arcs_are_calls_with_their_own_cost(void **state)
{
    struct world *w = *state;
    import_file(w, TANGLE);
    assert_rows(w, CALLERS "'tangle.hub/2-0' ORDER BY 1",
                "tangle.main/2-0|1500|13500\ntangle.right/1-0|1500|1500");
    assert_rows(w, CALLERS "'tangle.right/1-0' ORDER BY 1",
                "tangle.hub/2-0|1500|1500\ntangle.left/1-0|1500|1500");
}

static void a_call_site_has_its_line_and_its_own_file(void **state)
{
    struct world *w = *state;
    import_file(w, FIXTURES "calc-before-v9.data");
    assert_rows(w,
                "SELECT DISTINCT name, path, c.line, calls FROM calls c JOIN paths p ON p.id = file_id "
                "JOIN functions f ON f.id = callee_id",
                "list.map/3-0|list.opt|46|120");
}

static void combined_files_add_up_their_ranges(void **state)
{
    struct world *w = *state;
    const char *paths[] = {TANGLE, FIXTURES "tangle-v8-staticcov.data", FIXTURES "queens-v8-32bit.data"};
    assert_int_equal(try_import_files(w, paths, 2), 1);
    assert_rows(w, CALLSEQS "'tangle.right/1-0'", "6000|12000|24000|range");
    assert_int_equal(try_import_files(w, paths, 3), 0);
    assert_contains(w->err.message, "words have another size");
}

static void a_deep_chain_counts_each_cost_once(void **state)
{
    struct world *w = *state;
    try_import(w, chain(w, 50000, 2), NULL);
    assert_rows(w, CALLSEQS "'m.p/1-0'", "100000|100000|100000|exact");
    assert_rows(w, CALLERS "'m.p/1-0'", "m.p/1-0|49999|99998");
}

static void other_versions_are_refused_by_name(void **state)
{
    assert_refused(*state, span_of("Mercury deep profiler data version 6\n"), "has version 6");
    assert_refused(*state, span_of("Mercury deep profiler data\n"), "has no version");
    assert_refused(*state, span_of("Mercury deep profiler data version 8\r\n"), "line endings");
}

static void a_sum_that_overflows_is_refused(void **state)
{
    assert_refused(*state, chain(*state, 2, INT64_MAX), "64 bits");
    assert_refused(*state, chain(*state, 1, UINT64_MAX), "64 bits");
}

static void no_cut_off_file_is_accepted(void **state)
{
    struct world *w = *state;
    assert_int_equal(sweep_damage(w, TANGLE), 0);
    assert_int_equal(sweep_damage(w, write_file(w, "chain", chain(w, 3, 1))), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_measurement_is_that_of_mdprof),
        TEST(both_versions_and_each_kind_of_coverage_are_read),
        TEST(procedures_have_the_names_that_mdprof_shows),
        TEST(the_entry_of_a_clique_has_its_exact_cost_and_other_members_a_range),
        TEST(recursive_arcs_are_calls_with_their_own_cost),
        TEST(a_call_site_has_its_line_and_its_own_file),
        TEST(combined_files_add_up_their_ranges),
        TEST(a_deep_chain_counts_each_cost_once),
        TEST(other_versions_are_refused_by_name),
        TEST(a_sum_that_overflows_is_refused),
        TEST(no_cut_off_file_is_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
