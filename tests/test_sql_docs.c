/* The manual's SQL, run as printed, and its list of the schema. */
#include "tests/support/cli.h"

#include "schema/support/array.h"

#define MAIN "main (m.py:1);"
#define PARSE MAIN "parse (p.py:7)"
#define DRAW MAIN "draw (d.py:2)"
#define READ ";read (io.py:3)"

/* Runs 1 to 3 have totals of 20, 25 and 50; 4 has modules; 5 has threads, times and ranks. */
static void import_examples(struct world *w)
{
    import_as(w, "n1", PARSE READ " 10\n" PARSE " 6\n" DRAW " 4\n", "--time", "2026-01-01");
    import_as(w, "n2", PARSE READ " 12\n" PARSE " 8\n" DRAW " 5\n", "--time", "2026-01-02");
    import_as(w, "n3",
              PARSE READ " 30\n" PARSE " 7\n" MAIN "parse (p.py:9) 3\n" DRAW " 2\n" DRAW READ " 3\n" DRAW
                         ";draw (d.py:2) 5\n",
              "--time", "2026-01-03");
    import_as(w, "modules.csv",
              "id,parent_id,function,module,samples\n1,,start,app,1\n2,1,solve,app,2\n3,2,gemm,libblas,40\n"
              "4,2,solve,app,3\n5,4,gemm,libblas,20\n6,1,gemm,libblas,100\n",
              "--benchmark", "modules");
    import_as(w, "perf.txt",
              "one 11 100.000000: 1 cycles:\n\t10 f (/bin/app)\n\n"
              "two 12 100.500000: 1 cycles:\n\t10 f (/bin/app)\n\n"
              "one 11 100.700000: 1 cycles:\n\t10 f (/bin/app)\n\n"
              "one 11 101.200000: 1 cycles:\n\t10 f (/bin/app)\n\n",
              "--benchmark", "threads");
    succeed(w, "sql", "--write",
            "INSERT INTO label_sets VALUES (101, '{\"rank\":0}'), (102, '{\"rank\":1}');"
            "UPDATE samples SET label_set_id = 100 + thread_id WHERE run_id = 5;"
            "UPDATE threads SET label = name");
}

static const struct recipe {
    const char *heading, *run, *function, *answer;
} recipes[] = {
    {"The costliest functions", "3", "", "read,33,66\nparse,10,20\ndraw,7,14\n"},
    {"A function's trend over the nights", "", "parse", "n1,6,16\nn2,8,20\nn3,10,40\n"},
    {"A function's change from each night to the next", "", "parse", "n1,6,\nn2,8,2\nn3,10,2\n"},
    /* 25 / 20, and 50 / 22.5 */
    {"Each night against the median of the five before", "", "", "n1,20,\nn2,25,1.25\nn3,50,2.22\n"},
    /* read is 10 12 33: 12 + 0.8 * 21, and 12.74 / 18.33. draw is 4 5 7: 1.528 / 5.333. parse is 6 8 10: 2
       / 8. */
    {"The noisiest functions", "", "", "read,12,28.8,0.69\ndraw,5,6.6,0.29\nparse,8,9.6,0.25\n"},
    {"What grew between two runs", "3", "", "read,10,33,23\nparse,6,10,4\ndraw,4,7,3\n"},
    {"Paths that are new since a run", "3", "", "\"main;draw;draw\",5\n\"main;draw;read\",3\n"},
    {"The cost below a function, by module", "4", "solve", "libblas,60\napp,5\n"},
    {"Who calls a function", "3", "read", "parse,30\ndraw,3\n"},
    {"The hottest lines", "3", "", "io.py,3,33\nd.py,2,7\np.py,7,7\np.py,9,3\n"},
    {"Functions by pattern", "3", "", "read,33\n"},
    {"The slowest rank", "5", "", "0,3,1.5\n1,1,0.5\n"},
    {"The cost in each second, by thread", "5", "", "0,one,2\n0,two,1\n1,one,1\n"},
    {"The deepest stacks", "3", "",
     "3,main > parse > read,30\n3,main > draw > draw,5\n3,main > draw > read,3\n"},
    {"Levels and full paths, by a recursive CTE of your own", "3", "",
     "0,main,50\n1,\"main;draw\",10\n2,\"main;draw;draw\",5\n2,\"main;draw;read\",3\n1,\"main;parse\",40\n"
     "2,\"main;parse;read\",30\n"},
    {"Totals, by walking up from the samples", "3", "", "main,50\nparse,40\nread,33\ndraw,10\n"},
};

/* Each cell as it reads with six digits, so that 28.800000000000004 is 28.8. */
static const char *rounded(struct world *w, struct span rest)
{
    const char *text = "";
    while (rest.size) {
        struct span cell = span_head(rest, strcspn(rest.data, ",\n"));
        double number;
        text = span_real(cell, &number) ? text_of(w, "%s%g%c", text, number, rest.data[cell.size])
                                        : text_of(w, "%s%.*s", text, (int)cell.size + 1, cell.data);
        rest = span_tail(rest, cell.size + 1);
    }
    return text;
}

static void each_recipe_gives_the_answer_that_arithmetic_does(void **state)
{
    struct world *w = *state;
    struct span rest = read_file(w, "docs/sql.md"), before, sql, heading;
    size_t count = 0;
    import_examples(w);
    for (; span_split(rest, "```sql\n", &before, &rest) && span_split(rest, "```", &sql, &rest); count++) {
        assert_true(count < COUNT_OF(recipes));
        const struct recipe *recipe = &recipes[count];
        assert_true(span_split_last(before, "### ", &before, &heading) &&
                    span_starts(heading, recipe->heading));
        const char *rows = succeed(w, "sql", arena_copy(&w->arena, sql), "--format=csv",
                                   "--param=metric=samples", "--param=base=1", "--param=benchmark=default",
                                   "--param=runs=1..3", text_of(w, "--param=run=%s", recipe->run),
                                   text_of(w, "--param=function=%s", recipe->function));
        assert_string_equal(rounded(w, span_of(strchr(rows, '\n') + 1)), recipe->answer);
    }
    assert_int_equal(count, COUNT_OF(recipes));
}

/* The columns whose line in the definition has a comment that does not call them internal. */
static const char *public_columns(struct world *w, struct span definition)
{
    const char *list = "";
    for (struct span line, code, comment, name;
         span_next_line(&definition, &line) && !span_starts(line, ")");) {
        if (!span_starts(line, "  ") || !span_split(line, "-- ", &code, &comment) ||
            span_starts(comment, "internal"))
            continue;
        if (span_next_word(&code, &name)) {
            span_chop(&name, ",");
            list = text_of(w, "%s `%.*s`", list, SPAN_SHOWN(name));
        }
    }
    return list;
}

static void the_schema_page_lists_every_public_column_and_no_other(void **state)
{
    struct world *w = *state;
    const char *page = arena_copy(&w->arena, read_file(w, "docs/schema.md"));
    struct span names =
        span_of(rows_of(w, "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')"
                           " AND name NOT GLOB 'sqlite_*' AND sql NOT GLOB '*( -- Internal*'"));
    size_t defined = 0, listed = 0;
    for (struct span name; span_next_line(&names, &name); defined++) {
        const char *row = strstr(page, text_of(w, "\n| `%.*s` |", SPAN_SHOWN(name)));
        if (!row)
            fail_test("docs/schema.md lacks %.*s", SPAN_SHOWN(name));
        const char *sql =
            rows_of(w, text_of(w, "SELECT sql FROM sqlite_schema WHERE name = '%.*s'", SPAN_SHOWN(name)));
        assert_contains(arena_copy(&w->arena, (struct span){row + 1, strcspn(row + 1, "\n")}),
                        text_of(w, "|%s |", public_columns(w, span_of(sql))));
    }
    for (const char *row = page; (row = strstr(row, "\n| `")); row++)
        listed++;
    assert_true(defined > 10);
    assert_int_equal(listed, defined);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_recipe_gives_the_answer_that_arithmetic_does),
        TEST(the_schema_page_lists_every_public_column_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
