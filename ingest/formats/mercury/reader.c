/* Mercury's deep profiler. The stacks are those of a depth-first walk of its contexts; every arc, the
 * recursive ones too, is also a call. A total that recursion has blurred is given as a range. */
#include "ingest/formats/mercury/cliques.h"

#include "schema/support/map.h"

/* What is known of a function's total, over all of the run's files. The counts are of the cliques on the
 * walk's path: those with the function as a member, and those that it enters or calls. */
struct bounds {
    uint32_t possibly_active, surely_active;
    uint64_t least[DEEP_COSTS], most[DEEP_COSTS];
};

struct mercury {
    uint32_t metrics[DEEP_METRICS];
    int64_t word_bytes;
    ARRAY(struct bounds) bounds; /* by function */
};

struct walker {
    struct builder *out;
    struct mercury *run;
    struct deep_profile deep;
    struct deep_cliques cliques;
    uint32_t *functions, *nodes; /* by context; 0 for the root, which is no frame */
    struct map open_calls; /* by caller and callee: 1, plus the cliques on the path that were so entered */
};

static void declare_metrics(struct mercury *run, struct builder *out)
{
    static const char *const names[] = {
        [DEEP_CALLSEQS] = "callseqs", [DEEP_TICKS] = "ticks", [DEEP_ALLOCS] = "allocs",
        [DEEP_WORDS] = "words",       [DEEP_CALLS] = "calls", [DEEP_EXITS] = "exits",
        [DEEP_FAILS] = "fails",       [DEEP_REDOS] = "redos", [DEEP_EXCPS] = "excps"};
    for (enum deep_metric m = 0; m < DEEP_METRICS; m++)
        run->metrics[m] = builder_metric(out, (struct metric_spec){
                                                  .name = span_of(names[m]),
                                                  .unit = span_of(m == DEEP_WORDS ? "words" : "count"),
                                                  .kind = m == DEEP_TICKS ? METRIC_SAMPLED : METRIC_COUNTED,
                                                  .is_default = m == DEEP_CALLSEQS,
                                                  .is_memory = m == DEEP_ALLOCS,
                                                  .lacks_totals = m >= DEEP_COSTS,
                                                  .counts_calls = m == DEEP_CALLS,
                                                  .period = value_nonzero(m == DEEP_TICKS),
                                              });
}

static void note_facts(const struct walker *w)
{
    const struct deep_profile *deep = &w->deep;
    const struct {
        const char *key;
        int64_t value;
    } facts[] = {
        {"word_bytes", deep->word_bytes},
        {"quanta_per_second", deep->ticks_per_second},
        {"user_quanta", deep->user_quanta},
        {"instrumentation_quanta", deep->instrumentation_quanta},
        {"call_sequence_numbers", deep->callseqs},
        {"dynamic_call_sites", deep->arc_count},
        {"static_call_sites", deep->site_count},
        {"dynamic_procedures", deep->context_count},
        {"static_procedures", deep->procedure_count},
        {"cliques", (int64_t)w->cliques.clique_count},
    };
    builder_fact(w->out, "program", value_span(deep->program));
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        builder_fact(w->out, facts[i].key, value_integer(facts[i].value));
}

static bool declare_functions(struct walker *w)
{
    struct deep_profile *deep = &w->deep;
    uint32_t *known = arena_array(&deep->arena, (size_t)deep->procedure_count + 1, sizeof *known);
    w->functions = arena_array(&deep->arena, (size_t)deep->context_count + 1, sizeof *w->functions);
    w->nodes = arena_array(&deep->arena, (size_t)deep->context_count + 1, sizeof *w->nodes);
    bool ok = known && w->functions && w->nodes && array_extend(&w->run->bounds, 1);
    for (uint32_t i = 1; ok && i <= deep->context_count; i++) {
        const struct deep_procedure *p = &deep->procedures[deep->contexts[i].procedure];
        uint32_t *function = &known[deep->contexts[i].procedure];
        if (i == deep->root)
            continue;
        if (!*function)
            *function = builder_function(
                w->out, (struct function_spec){p->name, p->file, p->module, p->line, .distinct = p->line});
        w->functions[i] = *function;
        ok = array_extend(&w->run->bounds, (size_t)*function + 1);
    }
    return ok;
}

static struct bounds *bounds_of(const struct walker *w, uint32_t context)
{
    return &w->run->bounds.items[w->functions[context]];
}

static uint64_t call_key(const struct walker *w, const struct deep_arc *arc)
{
    return map_pair(w->functions[arc->caller], w->functions[arc->callee]);
}

/* As in mdprof, an arc into a clique costs all that lies behind it, and one within a clique only the callee's
 * own cost. Below another call between the same two functions, it has been counted already. */
static void add_call(struct walker *w, uint32_t id)
{
    const struct deep_profile *deep = &w->deep;
    const struct deep_arc *arc = &deep->arcs[id];
    const struct deep_vertex *callee = &w->cliques.vertices[arc->callee];
    const struct deep_procedure *caller = &deep->procedures[deep->contexts[arc->caller].procedure];
    const struct deep_site *site = &deep->sites[deep->site_lists.items[caller->first_site + arc->slot]];
    uint32_t call = builder_call(w->out, w->functions[arc->caller], w->functions[arc->callee], site->line,
                                 builder_path(w->out, site->file));
    bool enters = callee->entry == arc->callee && callee->arc == id,
         is_counted = map_get(&w->open_calls, call_key(w, arc)) > 1;
    if (!enters && callee->entry != w->cliques.vertices[arc->caller].entry)
        builder_warn(w->out, "second ways into a clique, whose cost is shown under the first");
    builder_call_count(w->out, call, arc->own[DEEP_CALLS]);
    for (enum deep_metric m = 0; m < DEEP_METRICS; m++) {
        int64_t cost = m >= DEEP_COSTS ? arc->own[m]
                       : is_counted    ? 0
                       : enters        ? callee->total[m]
                                       : arc->own[m];
        builder_call_cost(w->out, call, w->run->metrics[m], value_integer(cost));
    }
}

/* Any member may be active during all of the clique's work, except while the first call to the entry runs its
 * own code. */
static void enter_clique(struct walker *w, uint32_t entry)
{
    const struct deep_vertex *vertices = w->cliques.vertices;
    const struct deep_arc *arc = &w->deep.arcs[vertices[entry].arc];
    for (uint32_t member = entry; member; member = vertices[member].next_member) {
        struct bounds *bounds = bounds_of(w, member);
        for (size_t m = 0; !bounds->possibly_active && m < DEEP_COSTS; m++)
            bounds->most[m] += (uint64_t)(vertices[entry].total[m] - (member == entry ? 0 : arc->own[m]));
        bounds->possibly_active++;
    }
}

static bool enter(struct walker *w, uint32_t context)
{
    const struct deep_vertex *vertex = &w->cliques.vertices[context];
    const struct deep_arc *arc = &w->deep.arcs[vertex->arc];
    struct bounds *bounds = bounds_of(w, context);
    bool is_entry = vertex->entry == context;
    w->nodes[context] = builder_node(w->out, w->nodes[arc->caller], w->functions[context]);
    bounds_of(w, arc->caller)->surely_active += is_entry;
    for (size_t m = 0; !bounds->surely_active && m < DEEP_COSTS; m++)
        bounds->least[m] += (uint64_t)vertex->total[m];
    if (is_entry) {
        uint32_t *open = map_slot(&w->open_calls, call_key(w, arc));
        if (!open)
            return false;
        *open = *open ? *open + 1 : 2;
        bounds->surely_active++;
        enter_clique(w, context);
    }
    const struct deep_context *calls = &w->deep.contexts[context];
    for (size_t i = 0; i < calls->arc_count; i++) {
        uint32_t id = w->deep.arc_lists.items[calls->first_arc + i];
        if (w->deep.arcs[id].callee)
            add_call(w, id);
    }
    return true;
}

static void leave(struct walker *w, uint32_t context)
{
    const struct deep_vertex *vertices = w->cliques.vertices;
    const struct deep_arc *arc = &w->deep.arcs[vertices[context].arc];
    if (vertices[context].entry != context)
        return;
    map_probe(&w->open_calls, call_key(w, arc))->value--;
    bounds_of(w, arc->caller)->surely_active--;
    bounds_of(w, context)->surely_active--;
    for (uint32_t member = context; member; member = vertices[member].next_member)
        bounds_of(w, member)->possibly_active--;
}

static bool add_profile(struct walker *w)
{
    if (!declare_functions(w))
        return false;
    for (size_t i = 0; i < w->cliques.step_count && !builder_failed(w->out); i++) {
        struct deep_step step = w->cliques.steps[i];
        if (step.is_return)
            leave(w, step.context);
        else if (!enter(w, step.context))
            return false;
    }
    for (uint32_t i = 1; i <= w->deep.arc_count; i++) {
        const struct deep_arc *arc = &w->deep.arcs[i];
        uint32_t sample =
            builder_sample(w->out, (struct sample){builder_node_stack(w->out, w->nodes[arc->callee])});
        for (enum deep_metric m = 0; m < DEEP_METRICS; m++)
            builder_add(w->out, sample, w->run->metrics[m], value_integer(arc->own[m]));
    }
    note_facts(w);
    return true;
}

static void mercury_free(void *data)
{
    struct mercury *run = data;
    free(run->bounds.items);
    free(run);
}

static struct mercury *mercury_of(struct builder *out)
{
    struct reader_state *state = builder_reader_state(out);
    if (!state->data && (state->data = calloc(1, sizeof(struct mercury)))) {
        state->release = mercury_free;
        declare_metrics(state->data, out);
    }
    return state->data;
}

static bool check_word_size(struct walker *w, const char *file, struct error *err)
{
    if (w->run->word_bytes && w->run->word_bytes != w->deep.word_bytes)
        return fail_at(err, where_file(file), "import them as separate runs, without --combine",
                       "its words have another size than those of the run's first file");
    w->run->word_bytes = w->deep.word_bytes;
    return true;
}

static int mercury_bid(struct span head)
{
    return span_starts(head, DEEP_FIRST_LINE) ? BID_CERTAIN : BID_NONE;
}

static bool mercury_read(struct input *in, struct builder *out, struct error *err)
{
    struct walker w = {out, mercury_of(out)};
    const char *file = input_where(in).file;
    struct span bytes;
    bool ok = (w.run || fail_memory(err)) && input_all(in, &bytes, err) &&
              deep_parse(&w.deep, bytes, file, err) && check_word_size(&w, file, err) &&
              deep_find_cliques(&w.cliques, &w.deep, file, err) && (add_profile(&w) || fail_memory(err));
    map_free(&w.open_calls);
    deep_free(&w.deep);
    return ok;
}

/* Where the bounds meet, the stacks give that total already. */
static bool mercury_finish(struct builder *out, struct error *err)
{
    const struct mercury *run = builder_reader_state(out)->data;
    (void)err;
    for (uint32_t function = 1; function < run->bounds.count; function++) {
        const struct bounds *bounds = &run->bounds.items[function];
        for (size_t m = 0; m < DEEP_COSTS; m++)
            if (bounds->least[m] != bounds->most[m])
                builder_total(out, function, run->metrics[m],
                              (struct total){TOTAL_RANGE, value_integer((int64_t)bounds->most[m]),
                                             value_integer((int64_t)bounds->least[m])});
    }
    return true;
}

const struct reader mercury_reader = {
    .name = "mercury", .bid = mercury_bid, .read = mercury_read, .finish = mercury_finish};
