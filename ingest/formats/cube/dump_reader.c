/* The text of cube_dump: the structure alone, or with files of values before or after it. */
#include "ingest/formats/cube/dump.h"

#include "ingest/formats/csv/csv.h"

struct dump {
    struct cube_report report;
    bool has_structure, has_values;
    ARRAY(struct origin) early_values; /* files that came before the structure */
    struct arena arena;
};

static void dump_free(void *data)
{
    struct dump *dump = data;
    cube_report_free(&dump->report);
    free(dump->early_values.items);
    arena_free(&dump->arena);
    free(dump);
}

static struct dump *dump_of(struct builder *out)
{
    struct reader_state *state = builder_reader_state(out);
    if (state->data)
        return state->data;
    struct dump *dump = calloc(1, sizeof *dump);
    if (!dump)
        return NULL;
    *state = (struct reader_state){dump, dump_free};
    return cube_report_start(&dump->report, out, true) ? dump : NULL;
}

static bool hold_values(struct dump *dump, struct input *in, struct error *err)
{
    struct span all;
    if (!input_all(in, &all, err))
        return false;
    struct origin origin = {arena_copy(&dump->arena, span_of(input_where(in).file)),
                            -1,
                            {arena_copy(&dump->arena, all), all.size}};
    return (origin.name && origin.bytes.data && array_add(&dump->early_values, origin)) || fail_memory(err);
}

static bool read_early_values(struct dump *dump, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < dump->early_values.count; i++) {
        struct input *in = input_open(dump->early_values.items[i], NULL, false, err);
        ok = in && cube_read_dump_values(&dump->report, in, err);
        input_close(in);
    }
    return ok;
}

/* CupyBe's data frame starts with "Cnode ID" too, but names its functions. */
static int cube_dump_bid(struct span head)
{
    return cube_is_dump_structure(head) || (cube_is_dump_values(head) && !csv_is_profile(head)) ? BID_CERTAIN
                                                                                                : BID_NONE;
}

static bool cube_dump_read(struct input *in, struct builder *out, struct error *err)
{
    struct dump *dump = dump_of(out);
    if (!dump)
        return fail_memory(err);
    if (cube_is_dump_values(input_head(in))) {
        dump->has_values = true;
        return dump->has_structure ? cube_read_dump_values(&dump->report, in, err)
                                   : hold_values(dump, in, err);
    }
    if (dump->has_structure)
        return fail_at(err, input_where(in), "import each report as a run of its own",
                       "a run takes only one output of 'cube_dump -w'");
    dump->has_structure = true;
    return cube_read_dump_structure(&dump->report, in, err) && read_early_values(dump, err);
}

static bool cube_dump_finish(struct builder *out, struct error *err)
{
    struct dump *dump = builder_reader_state(out)->data;
    if (!dump->has_structure)
        return fail(err, CUBE_DUMP_HOW, "these are the values of a CUBE report, without its call tree");
    if (dump->has_values)
        return true;
    builder_warn(out, "call trees with no values (add the csv2 output of cube_dump with --combine)");
    if (dump->report.metrics.count == 1)
        builder_metric(out, (struct metric_spec){span_of("time"), span_of("seconds"), METRIC_TIMED});
    return cube_declare_metrics(&dump->report, err);
}

const struct reader cube_dump_reader = {
    .name = "cube_dump", .bid = cube_dump_bid, .read = cube_dump_read, .finish = cube_dump_finish};
