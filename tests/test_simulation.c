/* A short run of `make simulate`. */
#include "tests/support/harness.h"

#include "tests/bench/simulation.h"

static void check_rates(size_t functions, size_t nights, size_t trials)
{
    double *shares = zipf_shares(functions, 1);
    struct scenario scenario = {shares, functions, .samples = 5000, .wobble = 0.05, .machine = 0.15};
    assert_true(false_alarm_rate(&scenario, nights, 1) <= 0.01);
    struct detection steps = detection_rate(&scenario, 0.02, 1, trials, 2);
    assert_true(steps.found >= 0.9);
    assert_true(steps.dated_right >= 0.9);
    free(shares);
}

static void with_100_functions_alarms_are_rarely_false_and_steps_are_found(void **state)
{
    (void)state;
    check_rates(100, 600, 40);
}

static void with_5000_functions_alarms_are_rarely_false_and_steps_are_found(void **state)
{
    (void)state;
    check_rates(5000, 120, 10);
}

static void with_100_cases_alarms_are_rarely_false_and_steps_are_found(void **state)
{
    (void)state;
    struct scenario scenario = {.functions = 100, .wobble = 0.05, .of_cases = true};
    assert_true(false_alarm_rate(&scenario, 400, 1) <= 0.01);
    assert_true(detection_rate(&scenario, 0.4, 1, 30, 2).found >= 0.85);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_100_functions_alarms_are_rarely_false_and_steps_are_found),
        cmocka_unit_test(with_5000_functions_alarms_are_rarely_false_and_steps_are_found),
        cmocka_unit_test(with_100_cases_alarms_are_rarely_false_and_steps_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
