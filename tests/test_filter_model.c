/* Random chains of filters on random profiles, against a model that works on lists of stacks. */
#include "tests/support/cli.h"

enum { MOST_SAMPLES = 40, MOST_DEPTH = 7, FUNCTIONS = 5, MOST_STEPS = 4, SEEDS = 400 };

/* A stack is a string with a letter for each frame, root first. '~' is <Other>. */
struct model {
    char stacks[MOST_SAMPLES][MOST_DEPTH + 1];
    int count, whole;
};

static int draw(uint64_t *seed, int limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((*seed >> 33) % (uint64_t)limit);
}

static void drop_empty(struct model *m)
{
    int kept = 0;
    for (int i = 0; i < m->count; i++)
        if (m->stacks[i][0])
            memmove(m->stacks[kept++], m->stacks[i], sizeof m->stacks[i]);
    m->count = kept;
}

static void cut_root(char *stack, size_t frames)
{
    memmove(stack, stack + frames, strlen(stack + frames) + 1);
}

static void keep_frames(char *stack, const char *hidden, bool collapses)
{
    size_t kept = 0;
    for (size_t i = 0; stack[i]; i++)
        if (!strchr(hidden, stack[i]) && !(collapses && kept && stack[kept - 1] == stack[i]))
            stack[kept++] = stack[i];
    if (!kept)
        stack[kept++] = '~';
    stack[kept] = 0;
}

/* The functions whose self cost, or total, is at least `percent`. */
static void find_large(const struct model *m, int percent, bool by_self, char *names)
{
    for (const char *name = "abcde~"; *name; name++) {
        int cost = 0;
        for (int i = 0; i < m->count; i++)
            cost += by_self ? m->stacks[i][strlen(m->stacks[i]) - 1] == *name
                            : strchr(m->stacks[i], *name) != NULL;
        if (100 * cost >= percent * m->whole)
            *names++ = *name;
    }
    *names = 0;
}

static int count_equal(const struct model *m, const char *stack)
{
    int count = 0;
    for (int i = 0; i < m->count; i++)
        count += strcmp(m->stacks[i], stack) == 0;
    return count;
}

static void merge_small(struct model *m, int percent)
{
    for (size_t length = MOST_DEPTH; length > 1; length--) {
        struct model before = *m;
        for (int i = 0; i < m->count; i++)
            if (strlen(m->stacks[i]) == length &&
                100 * count_equal(&before, m->stacks[i]) < percent * m->whole)
                m->stacks[i][length - 1] = 0;
    }
}

enum step {
    SELECT,
    OMIT,
    FOCUS,
    HIDE,
    COLLAPSE,
    SKIP,
    MAX_DEPTH,
    SELF_PCT,
    TOTAL_PCT,
    MERGE_PCT,
    INTERVAL,
    STEPS
};

static void filter_stack(char *stack, enum step step, const char *names, size_t number)
{
    size_t length = strlen(stack), first = strcspn(stack, names);
    if ((step == SELECT && first == length) || (step == OMIT && first < length))
        stack[0] = 0;
    if (step == FOCUS || step == SELF_PCT || step == TOTAL_PCT)
        cut_root(stack, first);
    for (size_t end = strlen(stack); step == TOTAL_PCT && end && !strchr(names, stack[end - 1]); end--)
        stack[end - 1] = 0;
    if (step == SKIP)
        cut_root(stack, number < length ? number : length);
    if (step == HIDE || step == COLLAPSE || step == SKIP)
        keep_frames(stack, step == HIDE ? names : "", step == COLLAPSE);
    if (step == MAX_DEPTH)
        stack[number] = 0;
}

/* Applies one random step to the model, and adds it to the command's words. */
static const char **add_step(struct world *w, uint64_t *seed, enum step step, struct model *m,
                             const char **word)
{
    static const char *const options[] = {
        "--select",  "--omit",      "--focus",    "--hide",      "--collapse-recursion",
        "--skip",    "--max-depth", "--self-pct", "--total-pct", "--merge-pct",
        "--interval"};
    char names[8] = {0};
    int number = 1 + draw(seed, 4), percent = 1 + draw(seed, 30), last = number + draw(seed, MOST_SAMPLES);
    for (int i = 0, count = 1 + draw(seed, 2); step <= HIDE && i < count; i++) {
        names[i] = (char)('a' + draw(seed, FUNCTIONS));
        *word++ = options[step];
        *word++ = text_of(w, "%c", names[i]);
    }
    if (step > HIDE)
        *word++ = options[step];
    if (step > COLLAPSE)
        *word++ = step == INTERVAL ? text_of(w, "%d:%d", number, last)
                                   : text_of(w, "%d", step <= MAX_DEPTH ? number : percent);
    if (step == SELF_PCT || step == TOTAL_PCT)
        find_large(m, percent, step == SELF_PCT, names);
    if (step == MERGE_PCT)
        merge_small(m, percent);
    for (int i = 0; i < m->count; i++) {
        filter_stack(m->stacks[i], step, names, (size_t)number);
        if (step == INTERVAL && (i + 1 < number || i + 1 > last))
            m->stacks[i][0] = 0;
    }
    drop_empty(m);
    return word;
}

/* Rprof's text keeps the samples' order, and has the leaf first. */
static const char *draw_profile(struct world *w, uint64_t *seed, struct model *m)
{
    const char *text = "sample.interval=1000\n";
    *m = (struct model){0};
    m->count = m->whole = 1 + draw(seed, MOST_SAMPLES);
    for (int i = 0; i < m->count; i++) {
        int depth = 1 + draw(seed, MOST_DEPTH), shared = i ? draw(seed, depth + 1) : 0;
        const char *earlier = m->stacks[i ? draw(seed, i) : 0];
        for (int level = 0; level < depth; level++)
            m->stacks[i][level] =
                (char)(level < shared && earlier[level] ? earlier[level] : 'a' + draw(seed, FUNCTIONS));
        while (depth-- > 0)
            text = text_of(w, "%s\"%c\" %s", text, m->stacks[i][depth], depth ? "" : "\n");
    }
    return write_file(w, "random.out", span_of(text));
}

static void check_stacks(const struct model *m, const char *rows, uint64_t seed)
{
    int sum = 0;
    for (struct span rest = span_of(rows), row, path, self, name; span_next_line(&rest, &row);) {
        char stack[MOST_DEPTH + 1] = {0};
        int64_t count = 0;
        assert_true(span_split(row, "|", &path, &self) && span_integer(self, &count));
        for (size_t i = 0; i < MOST_DEPTH && span_next(&path, ';', &name); i++)
            stack[i] = (char)(span_is(name, "<Other>") ? '~' : name.data[0]);
        if (count != count_equal(m, stack))
            fail_test("seed %d: %s has %d, not %d", (int)seed, stack, (int)count, count_equal(m, stack));
        sum += (int)count;
    }
    assert_int_equal(sum, m->count);
}

static void check_totals(struct world *w, const struct model *m, const char *rows)
{
    const char *expected = "";
    for (const char *name = "~abcde"; *name; name++) {
        int total = 0;
        for (int i = 0; i < m->count; i++)
            total += strchr(m->stacks[i], *name) != NULL;
        if (total)
            expected = text_of(w, "%s%s%s|%d", expected, *expected ? "\n" : "",
                               *name == '~' ? "<Other>" : text_of(w, "%c", *name), total);
    }
    assert_string_equal(rows, expected);
}

static void chains_agree_with_a_model_on_lists_of_stacks(void **state)
{
    struct world *w = *state;
    for (uint64_t start = 1; start <= SEEDS; start++) {
        struct model m;
        uint64_t seed = start;
        const char *words[4 * MOST_STEPS + 8] = {"stacks", draw_profile(w, &seed, &m), "--metric=samples",
                                                 "--format=json"};
        const char **word = words + 4;
        /* Adjacent filters of one kind would be one step. */
        for (int steps = 1 + draw(&seed, MOST_STEPS), step = draw(&seed, STEPS); steps > 0; steps--)
            word = add_step(w, &seed, step = (step + 1 + draw(&seed, STEPS - 1)) % STEPS, &m, word);
        check_stacks(&m, pick(w, expect_success(run_profdb(w, "", words)), "path self"), start);
        /* A backtrace takes another way to the same stacks: through the samples and their stored frames. */
        *word = "--backtrace";
        const char *json = expect_success(run_profdb(w, "", words));
        check_stacks(&m,
                     rows_of(w, text_of(w,
                                        "SELECT value ->> 'path', sum(value ->> 'self') FROM json_each('%s', "
                                        "'$.rows') GROUP BY 1",
                                        json)),
                     start);
        words[0] = "top";
        *word = "--sort=name";
        check_totals(w, &m, pick(w, expect_success(run_profdb(w, "", words)), "function total"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(chains_agree_with_a_model_on_lists_of_stacks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
