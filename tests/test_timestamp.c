#include "tests/support/harness.h"

#include "schema/support/array.h"
#include "schema/support/timestamp.h"

/* The time in ISO's form, or the error. */
static const char *reading_of(struct world *w, const char *text, enum date_order order)
{
    struct timestamp time;
    char iso[TIMESTAMP_SIZE];
    bool ok = timestamp_parse(span_of(text), order, &time, &w->err);
    return text_of(w, "%s", ok ? timestamp_format(time.seconds, iso) : w->err.message);
}

static void the_usual_spellings_of_a_date_agree(void **state)
{
    static const char *const dates[] = {"2026-11-25",
                                        "2026/11/25",
                                        "2026.11.25",
                                        "20261125",
                                        "25.11.2026",
                                        "25.11.26",
                                        "25/11/2026",
                                        "11/25/26",
                                        "25-11-2026",
                                        "25-Nov-26",
                                        "25 November 2026",
                                        "Nov. 25, 2026",
                                        "Wednesday, November 25th, 2026",
                                        " 2026-nov-25 "};
    for (size_t i = 0; i < COUNT_OF(dates); i++)
        assert_string_equal(reading_of(*state, dates[i], DATE_ORDER_UNKNOWN), "2026-11-25T00:00:00Z");
}

static void the_usual_spellings_of_a_time_agree(void **state)
{
    /* date -u -d 2026-11-25T14:05:00Z +%s */
    static const char *const times[] = {"2026-11-25T14:05:00Z",
                                        "2026-11-25 14:05",
                                        "2026-11-25T15:05:00.25+01:00",
                                        "20261125T140500Z",
                                        "25.11.2026 14.05",
                                        "25.11.2026 14.05.00",
                                        "25.11.2026 2.05 pm",
                                        "11/25/2026 2:05 PM",
                                        "25 Nov 2026 at 2:05:00 p.m.",
                                        "Wed Nov 25 14:05:00 2026",
                                        "Wed Nov 25 14:05:00 UTC 2026",
                                        "Wed Nov 25 09:05:00 2026 -0500",
                                        "Wed, 25 Nov 2026 19:35:00 +0530",
                                        "2026-11-25 16:05:00+02",
                                        "1795615500",
                                        "@1795615500"};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        assert_string_equal(reading_of(*state, times[i], DATE_ORDER_UNKNOWN), "2026-11-25T14:05:00Z");
    assert_string_equal(reading_of(*state, "2026-11-25 12:30 AM", DATE_ORDER_UNKNOWN),
                        "2026-11-25T00:30:00Z");
}

static void a_date_with_two_readings_needs_the_order(void **state)
{
    struct world *w = *state;
    assert_contains(reading_of(w, "03/04/2026", DATE_ORDER_UNKNOWN), "with the day or with the month");
    assert_contains(w->err.hint, "--date-order");
    assert_string_equal(reading_of(w, "03/04/2026", DATE_ORDER_DMY), "2026-04-03T00:00:00Z");
    assert_string_equal(reading_of(w, "03/04/2026", DATE_ORDER_MDY), "2026-03-04T00:00:00Z");
    assert_string_equal(reading_of(w, "04/04/2026", DATE_ORDER_UNKNOWN), "2026-04-04T00:00:00Z");
    assert_contains(reading_of(w, "26-11-01", DATE_ORDER_DMY), "start or end with the year");
}

static void what_is_no_date_is_refused(void **state)
{
    static const char *const texts[] = {"",
                                        "latest",
                                        "12",
                                        "2026-11",
                                        "2026-02-30",
                                        "2026-13-01",
                                        "2026-11-25 24:00",
                                        "2026-11-25 14:5",
                                        "2026-11-25 14.5",
                                        "2026-11-25 14:05.5",
                                        "2026-11-25 14:05:0",
                                        "2026-11-25_14-05",
                                        "2026-11-25 14:05 CST",
                                        "2026-11-25 14:05 PM",
                                        "1.2.3",
                                        "Nov 25",
                                        "a1b2c3d",
                                        "2026-11-25 1:00 2:00"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_contains(reading_of(*state, texts[i], DATE_ORDER_UNKNOWN), "is not a date");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_usual_spellings_of_a_date_agree),
        TEST(the_usual_spellings_of_a_time_agree),
        TEST(a_date_with_two_readings_needs_the_order),
        TEST(what_is_no_date_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
