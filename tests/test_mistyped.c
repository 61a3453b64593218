/* A name that is mistyped in profdb's own code is an error, and no silent NULL. */
#include "tests/support/harness.h"

#include "cli/call.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void a_parameter_must_be_given_if_only_as_null(void **state)
{
    struct world *w = *state;
    int64_t is_null;
    assert_false(
        sql_integer(w->db, "SELECT :run IS NULL", PARAMS({"rnu", value_integer(1)}), &is_null, &w->err));
    assert_contains(w->err.message, "no value for :run");
    assert_false(sql_integer(w->db, "SELECT :run IS NULL", NULL, &is_null, &w->err));
    assert_false(sql_run(w->db, "SELECT 1; SELECT :run", NULL, &w->err));
    assert_true(sql_integer(w->db, "SELECT :run IS NULL", PARAMS({"unused"}, {"run"}), &is_null, &w->err));
    assert_int_equal(is_null, 1);
}

static bool fill(struct world *w, struct table *table, unsigned flags)
{
    table_add_columns(table,
                      (const struct column[]){{"self", COLUMN_COST}, {"total", COLUMN_COST, flags}, {0}});
    return table_fill(table, &(struct query){w->db}, "SELECT 1 AS self, 2 AS totl", NULL, ALL_ROWS, &w->err);
}

static void a_column_must_be_in_the_statement_unless_it_is_set_later(void **state)
{
    struct world *w = *state;
    struct table table = {0};
    assert_false(fill(w, &table, 0));
    assert_contains(w->err.message, "lacks the column 'total'");
    table_free(&table);
    assert_true(fill(w, &table, SET_LATER));
    assert_int_equal(table_cell(&table, table_row(&table, 0), "total").type, VALUE_NULL);
    table_free(&table);
}

static void a_cell_must_be_in_the_table_unless_it_is_asked_for_if_any(void **state)
{
    struct world *w = *state;
    struct table table = {0};
    assert_true(fill(w, &table, SET_LATER));
    assert_int_equal(table_cell_if_any(&table, table_row(&table, 0), "slef").type, VALUE_NULL);
    assert_true(table_check(&table, &w->err));
    table_cell(&table, table_row(&table, 0), "slef");
    assert_false(table_check(&table, &w->err));
    assert_contains(w->err.message, "'slef'");
    table_set(&table, table_row(&table, 0), "totl", value_integer(1));
    assert_false(table_check(&table, &w->err));
    assert_contains(w->err.message, "'totl'");
    table_free(&table);
}

static void an_option_must_be_one_of_some_command(void **state)
{
    struct world *w = *state;
    const struct console console = {.err = fopen(path_of(w, "said"), "w")};
    const struct call call = {&console, command_named("runs")};
    assert_null(call_option(&call, "keep-last"));
    int status;
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        setbuf(console.err, NULL);
        signal(SIGABRT, SIG_DFL);
        _exit(call_flag(&call, "keep-lats"));
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    fclose(console.err);
    assert_contains(read_file(w, path_of(w, "said")).data, "--keep-lats");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_parameter_must_be_given_if_only_as_null),
        TEST(a_column_must_be_in_the_statement_unless_it_is_set_later),
        TEST(a_cell_must_be_in_the_table_unless_it_is_asked_for_if_any),
        TEST(an_option_must_be_one_of_some_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
