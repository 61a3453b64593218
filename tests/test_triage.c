/* Findings' ids, the decisions on them, and settings. */
#include "tests/support/nights.h"

#include "tests/support/warehouse.h"

#define BOTH_USUAL USUAL "main;b;g 1000\n"
#define BOTH_SLOW SLOW "main;b;g 3000\n"

static const char *id_of(struct world *w, const char *function)
{
    return report_rows(
        w, "id", "sql",
        text_of(w, "SELECT id FROM findings WHERE function = '%s' ORDER BY taken_at LIMIT 1", function));
}

static void add_two_regressions(struct world *w)
{
    add_nights(w, 1, 8, BOTH_USUAL);
    add_nights(w, 9, 11, BOTH_SLOW);
}

static void an_id_is_the_same_tomorrow_and_in_another_warehouse(void **state)
{
    struct world *w = *state;
    const char *other = path_of(w, "other.db");
    add_nights(w, 1, 8, USUAL);
    add_nights(w, 9, 9, SLOW);
    const char *id = pick(w, profdb(w, "check", "--format", "json").out, "finding");
    add_nights(w, 10, 14, SLOW);
    succeed(w, "tag", "9", "--set-commit", "abc");
    assert_string_equal(id_of(w, "f"), id);
    for (int day = 14; day > 2; day--)
        succeed(w, "import", write_night(w, day, 1, day < 9 ? USUAL : SLOW), "--name", text_of(w, "n%d", day),
                "--time", day_of(w, day), "--db", other);
    assert_string_equal(report_rows(w, "id", "findings", "--db", other), id);
}

static void prune_forgets_no_regression(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 8, USUAL);
    add_nights(w, 9, 20, SLOW);
    const char *id = id_of(w, "f");
    succeed(w, "prune", "--keep-last", "6");
    assert_string_equal(gate(w, "--strict"), "1 f|ongoing|NULL");
    assert_string_equal(report_rows(w, "id name base new", "findings"), text_of(w, "%s|n9|1000|4000", id));
    add_nights(w, 21, 22, USUAL);
    assert_string_equal(gate(w, "--strict"), "0 ");
    assert_contains(report_rows(w, "id status", "findings"), text_of(w, "%s|fixed", id));
}

static void a_decision_is_about_one_finding(void **state)
{
    struct world *w = *state;
    add_two_regressions(w);
    succeed(w, "triage", text_of(w, "%.5s", id_of(w, "f")), "--as", "accepted", "--note", "a <b> 'c'",
            "--link", "https://example.com/1", "--author", "ada");
    assert_string_equal(gate(w, "--strict"), "1 g|ongoing|9");
    assert_string_equal(report_rows(w, "function note link decided_by", "findings", "--status", "accepted"),
                        "f|a <b> 'c'|https://example.com/1|ada");
    succeed(w, "triage", id_of(w, "g"), "--as", "investigating");
    assert_string_equal(gate(w, "--strict"), "1 g|ongoing|9");
    succeed(w, "triage", id_of(w, "f"), "--as", "open");
    assert_string_equal(report_rows(w, "function status note", "findings"),
                        "f|open|a <b> 'c'\ng|investigating|NULL");
    assert_contains(refuse(w, "triage", "zzzz", "--as", "noise"), "zzzz");
    refuse(w, "triage", id_of(w, "f"), "--as", "fixed");
}

static void an_accepted_level_is_the_baseline_and_noise_is_not(void **state)
{
    struct world *w = *state;
    add_two_regressions(w);
    succeed(w, "triage", id_of(w, "f"), "--as", "accepted");
    succeed(w, "triage", id_of(w, "g"), "--as", "noise");
    assert_string_equal(gate(w, "--strict"), "0 ");
    add_nights(w, 12, 12, BOTH_SLOW);
    assert_string_equal(gate(w, NULL), "1 g|regressed|12");
}

static void a_decision_survives_upkeep(void **state)
{
    struct world *w = *state;
    const char *other = path_of(w, "other.db");
    add_two_regressions(w);
    const char *id = id_of(w, "f");
    succeed(w, "triage", id, "--as", "accepted");
    succeed(w, "reimport");
    succeed(w, "prune", "--keep-last", "2");
    succeed(w, "merge", path_of(w, "profiles.db"), "--db", other);
    assert_string_equal(report_rows(w, "id", "findings", "--status", "accepted", "--db", other), id);
    assert_string_equal(gate(w, "--strict", "--db", other), "1 g|ongoing|NULL");
}

static void a_decision_and_an_id_follow_a_finding_that_a_late_import_shifts(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 7, USUAL);
    add_nights(w, 9, 11, SLOW);
    const char *id = id_of(w, "f");
    succeed(w, "triage", id, "--as", "investigating");
    add_nights(w, 8, 8, SLOW);
    assert_string_equal(report_rows(w, "name status", "findings"), "n8|investigating");
    succeed(w, "triage", id, "--as", "accepted");
    assert_string_equal(report_rows(w, "name status", "findings"), "n8|accepted");
}

static void settings_hold_until_an_option_overrides_them(void **state)
{
    struct world *w = *state;
    add_two_regressions(w);
    succeed(w, "settings", "min-change=50");
    assert_string_equal(gate(w, "--strict"), "0 ");
    succeed(w, "settings", "--benchmark", "default", "min-change=2.5%");
    assert_string_equal(gate(w, "--strict"), "1 f|ongoing|9");
    assert_string_equal(gate(w, "--strict", "--min-change", "5"), "0 ");
    assert_string_equal(report_rows(w, "benchmark key value", "settings"),
                        "NULL|min-change|50\ndefault|min-change|2.5");
    succeed(w, "settings", "min-change=");
    succeed(w, "settings", "--benchmark", "default", "min-change=", "ignore=f");
    assert_string_equal(gate(w, "--strict"), "1 g|ongoing|9");
    assert_contains(refuse(w, "settings", "windwo=3"), "did you mean 'window'");
    refuse(w, "settings", "max-age=soon");
}

static void a_retired_benchmark_fails_no_job(void **state)
{
    struct world *w = *state;
    add_two_regressions(w);
    succeed(w, "settings", "max-age=2d");
    assert_int_equal(profdb(w, "check").status, 1);
    succeed(w, "settings", "--benchmark", "default", "retired=yes");
    assert_int_equal(profdb(w, "check", "--strict").status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_id_is_the_same_tomorrow_and_in_another_warehouse),
        TEST(prune_forgets_no_regression),
        TEST(a_decision_is_about_one_finding),
        TEST(an_accepted_level_is_the_baseline_and_noise_is_not),
        TEST(a_decision_survives_upkeep),
        TEST(a_decision_and_an_id_follow_a_finding_that_a_late_import_shifts),
        TEST(settings_hold_until_an_option_overrides_them),
        TEST(a_retired_benchmark_fails_no_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
