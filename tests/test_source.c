/* The definitions in source files, and reports that show source. */
#include "tests/support/repository.h"

#include "query/source/parts.h"

/* For each line, the name of the definition that holds it, or a dash. */
static const char *holders(struct world *w, const char *file, const char *text)
{
    struct interner names = {0};
    struct source_parts parts = {0};
    const char *all = "";
    assert_true(parts_find(language_of(span_of(file)), span_of(text), &names, &parts));
    int64_t number = 0;
    for (struct span rest = span_of(text), line; span_next(&rest, '\n', &line);) {
        const struct source_part *part = parts_at(&parts, ++number);
        all = text_of(w, "%s%s%s", all, *all ? " " : "", part ? interner_get(&names, part->name).data : "-");
    }
    free(parts.items);
    interner_free(&names);
    return all;
}

static void c_has_functions_macros_and_types(void **state)
{
    assert_string_equal(
        holders(
            *state, "a.c",
            "#define M(x) \\\r\n  (x)\r\n/* f()\nint no(void) {\n */\ntypedef struct {\n  int n;\n} pair;\n"
            "#if A\n  int g(void) {\n  }\n#endif\nstatic struct pair *\nf(int a,\n  int b)\n{\n#if B\n  def "
            "= 1;\n#endif\nout:\n"
            "  return 0;\n}\nint table[] = {\n  1};\n"),
        "M M - - - pair pair pair - g g - f f f f f f f f f f table table");
}

static void methods_are_told_apart_within_their_class(void **state)
{
    struct world *w = *state;
    assert_string_equal(holders(w, "a.py",
                                "class A:\n    N = 1\n    @cached\n    def f(self):\n        '''\ndef "
                                "no():\n'''\n        def g():\n            pass\n        return g\n"),
                        "A N f f f f f g g f");
    assert_string_equal(
        holders(
            w, "A.java",
            "public class A {\n  int n;\n  @Override\n  public List<B> run(int a) {\n    go();\n  }\n}\n"),
        "A A run run run run A");
    assert_string_equal(holders(w, "a.rs",
                                "impl<T> Job<T> {\n    pub fn run(&self)\n    where\n        T: Copy,\n    "
                                "{\n    }\n}\nconst N: usize = 9;\n"),
                        "Job run run run run run Job N");
    assert_string_equal(holders(w, "a.rb", "module A\n  def self.run\n    1\n  end\nend\n"),
                        "A run run run A");
}

static void functions_can_be_values(void **state)
{
    struct world *w = *state;
    assert_string_equal(
        holders(w, "a.go",
                "func (p *parser) Open(a int) {\n\tgo()\n}\nconst (\n\tN = 1\n)\nvar re *Regexp = New()\n"),
        "Open Open Open - N - re");
    assert_string_equal(
        holders(
            w, "a.js",
            "export const go = async (a) => {\n  a;\n};\nx = {\n  run: function (b) {\n    b;\n  },\n};\n"),
        "go go go x run run run x");
    assert_string_equal(holders(w, "a.R", "fit <- function(x) {\n  x\n}\n"), "fit fit fit");
}

static void a_profiles_name_gives_the_name_in_the_source(void **state)
{
    static const char *const names[][2] = {{"app::Job<std::vector<int> >::run(int) const", "run"},
                                           {"example.com/app.(*parser).Open.func1.2", "Open"},
                                           {"com.example.Ledger$Inner.save", "save"},
                                           {"<app::Job as core::Drop>::drop::{{closure}}", "drop"},
                                           {"slices.Sort[go.shape.int]", "Sort"},
                                           {"<genexpr>", ""}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(text_of(*state, "%.*s", SPAN_SHOWN(source_name_of(span_of(names[i][0])))),
                            names[i][1]);
}

static void add_two_commits(struct world *w)
{
    const char *first = start_repository(w);
    const char *second = commit_edit(w, "app/text.py", "    y = x[:LIMIT]\n",
                                     "    x = sorted(x)\n    y = x[:LIMIT]\n", "Sort");
    import_as(w, "a", "events: Ir\nfl=/ci/1/app/text.py\nfn=parse\n4 1000\n5 10\n", "--commit", first,
              "--time", "2026-11-01");
    import_as(w, "b", "events: Ir\nfl=/ci/2/app/text.py\nfn=parse\n4 300\n5 1000\n6 10\n", "--commit", second,
              "--time", "2026-11-02");
}

static void diff_matches_lines_by_their_text_at_each_commit(void **state)
{
    struct world *w = *state;
    add_two_commits(w);
    assert_string_equal(
        report_rows(w, "line base new verdict source", "diff", "a", "b", "--by", "line", REPO),
        "4|NULL|300|regressed|x = sorted(x)\n5|1000|1000|unchanged|y = x[:LIMIT]\n6|10|10|unchanged|return "
        "y");
    assert_string_equal(report_rows(w, "line base new", "diff", "a", "b", "--by", "line"),
                        "5|10|1000\n6|NULL|10\n4|1000|300");
    assert_contains(refuse(w, "diff", "a,b", "b", "--by", "path", REPO), "--by line");
}

static void function_shows_the_source_of_its_runs_commit(void **state)
{
    struct world *w = *state;
    add_two_commits(w);
    assert_string_equal(
        json_at(w, succeed(w, "function", "a", "parse", REPO, "--format", "json"), "$.lines[0].source"),
        "y = x[:LIMIT]");
    assert_contains(succeed(w, "function", "a", "parse", "--source-dir", path_of(w, "repo")),
                    "The source is as it is now");
    assert_contains(refuse(w, "function", "a,b", "parse", REPO), "several");
    assert_contains(refuse(w, "function", path_of(w, "a"), "parse", REPO), "has none");
}

static void a_macro_at_the_edge_of_a_part_or_of_the_file_keeps_its_own_lines(void **state)
{
    assert_string_equal(holders(*state, "a.c", "int n;\n#define M \\\n  1 \\"), "n M M");
    struct interner names = {0};
    struct source_parts parts = {0};
    const char *text = "DECLARE(a,\n  b)\n#define M 1\nint n;\n";
    assert_true(parts_find(language_of(span_of("a.c")), span_of(text), &names, &parts));
    assert_int_equal(parts_at(&parts, 3)->kind, PART_MACRO);
    assert_int_equal(parts_at(&parts, 3)->parent, 0);
    free(parts.items);
    interner_free(&names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(c_has_functions_macros_and_types),
        TEST(methods_are_told_apart_within_their_class),
        TEST(functions_can_be_values),
        TEST(a_profiles_name_gives_the_name_in_the_source),
        TEST(diff_matches_lines_by_their_text_at_each_commit),
        TEST(function_shows_the_source_of_its_runs_commit),
        TEST(a_macro_at_the_edge_of_a_part_or_of_the_file_keeps_its_own_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
