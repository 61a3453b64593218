#include "cli/web/visit.h"

struct finder {
    struct visit *visit;
    struct query *q;
    const char *asked;  /* the address's benchmark, or NULL */
    const char *nearby; /* the benchmark that a term is most likely of, or NULL */
    const char *newest; /* the one that recorded last */
    enum selecting purpose;
};

/* A form has no room for the command line's exactness. A number is an id, a commit or a date needs no '@',
 * and a term is first looked for in the benchmark at hand. The error is that of the plainest reading. */
static bool select_term(const struct finder *f, struct span text, struct run_set *out, struct error *err)
{
    const char *plain = visit_text(f->visit, "%.*s", (int)text.size, text.data),
               *at = visit_text(f->visit, "@%s", plain), *first = span_is_digits(text) ? at : plain;
    const char *const readings[][2] = {{at, f->nearby}, {first, NULL}, {at, NULL}, {plain, f->newest}};
    struct error ignored;
    if ((first == at && !f->asked && runs_select(f->q, at, NULL, f->purpose, out, &ignored)) ||
        runs_select(f->q, first, f->nearby, f->purpose, out, err))
        return true;
    /* Another benchmark's `latest~9` is no answer where this one has too few runs. */
    for (size_t i = 0; i < COUNT_OF(readings) && !(f->nearby && span_starts(text, "latest")); i++)
        if (runs_select(f->q, readings[i][0], readings[i][1], f->purpose, out, &ignored))
            return true;
    return false;
}

static bool select_terms(const struct finder *f, struct span text, struct run_set *out, struct error *err)
{
    ARRAY(int64_t) ids = {0};
    struct error ignored;
    bool ok = true;
    if (!span_contains(text, ","))
        return select_term(f, text, out, err);
    for (struct span rest = text, term; ok && span_next(&rest, ',', &term);) {
        ok = select_term(f, span_trim(term), out, err);
        for (size_t i = 0; ok && i < out->count; i++)
            ok = array_add(&ids, out->ids[i]) || fail_memory(err);
    }
    ok = ok ? runs_of_ids(f->q, ids.items, ids.count, out, err) : select_term(f, text, out, &ignored);
    free(ids.items);
    return ok;
}

static bool find_side(struct finder *f, enum side side, struct span text, struct error *err)
{
    struct subject_side *out = &f->visit->subject.sides[side];
    struct run_set runs;
    struct buffer exact = {0};
    if (!select_terms(f, text, &runs, err) ||
        !run_traits_read(f->q, runs.ids[runs.count - 1], &out->traits, err))
        return false;
    for (size_t i = 0; i < runs.count; i++)
        buffer_format(&exact, "%s@%lld", i ? "," : "", (long long)runs.ids[i]);
    out->runs = runs;
    out->exact = visit_text(f->visit, "%s", buffer_text(&exact));
    out->term = runs.count == 1 ? out->exact + 1 : visit_text(f->visit, "%.*s", (int)text.size, text.data);
    f->nearby = out->traits.benchmark;
    f->purpose = out->traits.is_results ? SELECT_RESULTS : SELECT_TO_COMBINE;
    f->visit->has_failed |= exact.failed;
    buffer_free(&exact);
    return true;
}

static int64_t run_at_step(const struct table *near, int64_t step)
{
    for (size_t i = 0; i < table_row_count(near); i++)
        if (table_cell(near, table_row(near, i), "step").integer == step)
            return table_cell(near, table_row(near, i), "run").integer;
    return 0;
}

static bool find_near(struct query *q, struct subject_side *side, const struct run_set *others,
                      struct error *err)
{
    if (side->runs.count &&
        !report_runs_near(q, side->runs.ids[side->runs.count - 1], others, &side->near, err))
        return false;
    side->earlier = side->runs.count == 1 ? run_at_step(&side->near, -1) : 0;
    side->later = side->runs.count == 1 ? run_at_step(&side->near, 1) : 0;
    return true;
}

/* A comparison that names no base has the run before. */
static bool find_usual_base(struct finder *f, struct error *err)
{
    struct subject_side new = {f->visit->subject.sides[NEW].runs};
    bool ok = find_near(f->q, &new, &new.runs, err) &&
              (!new.earlier ||
               find_side(f, BASE, span_of(visit_text(f->visit, "@%lld", (long long)new.earlier)), err));
    table_free(&new.near);
    return ok;
}

/* A side that is an id comes first, since it tells the other's benchmark. */
static bool find_sides(struct finder *f, struct error *err)
{
    const struct page *page = f->visit->page;
    struct span texts[SIDES] = {0};
    for (enum side side = 0; side < SIDES; side++)
        if (page_run_field(page, side))
            texts[side] = span_trim(span_of(address_field(&f->visit->address, page_run_field(page, side))));
    if (!page_run_field(page, NEW) || (!texts[NEW].size && page->flags & PAGE_MAY_LACK_RUN))
        return true;
    if (!f->newest)
        return fail(err, "'profdb import FILE' adds one", "there are no runs yet");
    bool is_base_first = span_is_digits(texts[BASE]) && !span_is_digits(texts[NEW]);
    if ((is_base_first && !find_side(f, BASE, texts[BASE], err)) ||
        !find_side(f, NEW, texts[NEW].size ? texts[NEW] : span_of("latest"), err))
        return false;
    return texts[BASE].size ? is_base_first || find_side(f, BASE, texts[BASE], err)
                            : !page_takes(page, "new") || find_usual_base(f, err);
}

static bool find_menus(struct visit *visit, struct error *err)
{
    struct query *q = &visit->call.query;
    struct page_subject *s = &visit->subject;
    struct subject_side *new = &s->sides[NEW], *base = &s->sides[BASE];
    struct run_set all = new->runs;
    if (base->runs.count && new->runs.count)
        all.json = visit_text(visit, "%.*s,%s", (int)strlen(base->runs.json) - 1, base->runs.json,
                              new->runs.json + 1);
    return find_near(q, new, &base->runs, err) &&
           (base->runs.count || !new->runs.count || !page_run_field(visit->page, BASE)
                ? find_near(q, base, &new->runs, err)
                : report_runs_near(q, new->runs.ids[new->runs.count - 1], &new->runs, &base->near, err)) &&
           report_metrics_at_hand(q, &all, s->benchmark, &s->metrics, err);
}

static const char *benchmark_named(const struct table *benchmarks, const char *name)
{
    for (size_t i = 0; i < table_row_count(benchmarks); i++) {
        const struct value *row = table_row(benchmarks, i);
        const char *own = table_cell(benchmarks, row, "benchmark").text;
        if (name ? strcmp(own, name) == 0 : table_cell(benchmarks, row, "is_newest").integer != 0)
            return own;
    }
    return NULL;
}

bool subject_find(struct visit *visit, struct error *err)
{
    struct page_subject *s = &visit->subject;
    const char *asked = address_field(&visit->address, "benchmark");
    bool wants_results = !(visit->page->flags & PAGE_OF_PROFILES) ||
                         (visit->page->flags & PAGE_OF_RESULTS && address_field(&visit->address, "case"));
    struct finder f = {visit, &visit->call.query, asked, asked,
                       .purpose = wants_results ? SELECT_RESULTS : SELECT_TO_COMBINE};
    struct error ignored;
    if (!report_benchmarks(f.q, &s->benchmarks, err))
        return false;
    f.newest = benchmark_named(&s->benchmarks, NULL);
    bool ok = runs_check_benchmark(f.q, asked, err) && find_sides(&f, err);
    s->benchmark = s->sides[NEW].runs.count ? s->sides[NEW].traits.benchmark
                   : f.nearby               ? benchmark_named(&s->benchmarks, f.nearby)
                                            : NULL;
    return find_menus(visit, ok ? err : &ignored) && ok;
}

const struct value *subject_benchmark_row(const struct page_subject *s)
{
    for (size_t i = 0; s->benchmark && i < table_row_count(&s->benchmarks); i++)
        if (strcmp(table_cell(&s->benchmarks, table_row(&s->benchmarks, i), "benchmark").text,
                   s->benchmark) == 0)
            return table_row(&s->benchmarks, i);
    return NULL;
}

void subject_free(struct page_subject *s)
{
    table_free(&s->sides[BASE].near);
    table_free(&s->sides[NEW].near);
    table_free(&s->benchmarks);
    table_free(&s->metrics);
}
