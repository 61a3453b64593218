/* hyperfine's JSON. A run of a command is a repetition. Nothing is told until the end, since a command's name
 * depends on the others. */
#include "ingest/formats/results/fields.h"

static const char hint[] = "record it with 'hyperfine --export-json FILE'";

enum place {
    COMMAND = JSON_TOP + 1,
    MEDIAN,
    USER,
    SYSTEM,
    TIME,
    PEAK,
    EXIT_CODE,
    FIELDS,
    RESULTS = FIELDS,
    RESULT,
    TIMES,
    PEAKS,
    EXIT_CODES,
    PARAMETERS,
    PARAMETER
};

static const struct json_rule rules[] = {
    {JSON_TOP, "results", JSON_ARRAY, RESULTS},
    {RESULTS, NULL, JSON_OBJECT, RESULT},
    {RESULT, "command", JSON_TEXT, COMMAND},
    {RESULT, "median", JSON_NUMBER, MEDIAN},
    {RESULT, "user", JSON_NUMBER, USER},
    {RESULT, "system", JSON_NUMBER, SYSTEM},
    {RESULT, "times", JSON_ARRAY, TIMES},
    {TIMES, NULL, JSON_NUMBER, TIME},
    {RESULT, "memory_usage_byte", JSON_ARRAY, PEAKS},
    {PEAKS, NULL, JSON_NUMBER, PEAK},
    {RESULT, "exit_codes", JSON_ARRAY, EXIT_CODES},
    {EXIT_CODES, NULL, JSON_INTEGER | JSON_NULL, EXIT_CODE},
    {RESULT, "parameters", JSON_OBJECT, PARAMETERS},
    {PARAMETERS, JSON_EVERY_KEY, JSON_TEXT, PARAMETER},
};

struct command {
    struct field fields[FIELDS]; /* EXIT_CODE has the last that was not 0. */
    struct buffer parameters;    /* each "name = value" and a NUL */
    size_t failures, exits;
};

struct hyperfine {
    struct builder *out;
    ARRAY(struct command) commands;
    struct tally settings; /* of each command alone, and with each of its parameters */
    struct tally names;
    struct buffer key, name;
};

static int hyperfine_bid(struct span head)
{
    return json_has(head, "results.*.command") && json_has(head, "results.*.mean") ? BID_CERTAIN : BID_NONE;
}

static struct command *last_command(struct hyperfine *h)
{
    return &h->commands.items[h->commands.count - 1];
}

static bool begin(void *context, int place, struct error *err)
{
    struct hyperfine *h = context;
    return place != RESULT || array_extend(&h->commands, h->commands.count + 1) || fail_memory(err);
}

static bool take_key(void *context, int place, struct span key, struct error *err)
{
    (void)place, (void)err;
    buffer_add(&last_command(context)->parameters, key);
    buffer_add_text(&last_command(context)->parameters, " = ");
    return true;
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct command *c = last_command(context);
    if (place == TIME || place == PEAK)
        return field_add(&c->fields[place], value_as_real(value), err);
    if (place == PARAMETER) {
        buffer_add(&c->parameters, value_as_span(value));
        buffer_add_char(&c->parameters, 0);
        return !c->parameters.failed || fail_memory(err);
    }
    if (place == EXIT_CODE) {
        c->exits++;
        if (value.type == VALUE_INTEGER && !value.integer)
            return true;
        c->failures++;
    }
    return field_set(&c->fields[place], value, err);
}

/* The command's hash stands for it, so that memory does not grow with its length times its parameters. */
static struct span setting_key(struct hyperfine *h, uint64_t command, struct span parameter)
{
    h->key.size = 0;
    buffer_add_bytes(&h->key, &command, sizeof command);
    buffer_add(&h->key, parameter);
    return buffer_span(&h->key);
}

static bool end_command(struct hyperfine *h, const struct command *c, struct error *err)
{
    size_t runs = c->fields[TIME].numbers.count;
    if (!field_require(&c->fields[COMMAND], "command", hint, err) ||
        (!runs && !field_require(&c->fields[MEDIAN], "times", hint, err)))
        return false;
    if (runs && c->exits && runs != c->exits)
        return fail(err, hint, "'%.*s' has %zu times, but %zu exit codes",
                    SPAN_SHOWN(field_text(&c->fields[COMMAND])), runs, c->exits);
    uint64_t hash = hash_bytes(field_text(&c->fields[COMMAND]));
    bool ok = tally_add(&h->settings, setting_key(h, hash, span_of("")));
    for (struct span rest = buffer_span(&c->parameters), parameter; ok && span_next(&rest, 0, &parameter);)
        ok = tally_add(&h->settings, setting_key(h, hash, parameter));
    return (ok && !h->key.failed) || fail_memory(err);
}

/* As hyperfine prints it: "make (threads = 4)", with the parameters that tell equal commands apart. */
static void name_command(struct hyperfine *h, const struct command *c)
{
    struct span command = field_text(&c->fields[COMMAND]);
    uint64_t hash = hash_bytes(command);
    uint32_t namesakes = tally_get(&h->settings, setting_key(h, hash, span_of("")));
    h->name.size = 0;
    buffer_add(&h->name, command);
    for (struct span rest = buffer_span(&c->parameters), parameter; span_next(&rest, 0, &parameter);) {
        if (tally_get(&h->settings, setting_key(h, hash, parameter)) < namesakes) {
            buffer_add_text(&h->name, h->name.size == command.size ? " (" : ", ");
            buffer_add(&h->name, parameter);
        }
    }
    buffer_add_text(&h->name, h->name.size == command.size ? "" : ")");
}

static void tell(struct builder *out, uint32_t handle, const char *name, const char *unit, double value,
                 size_t runs)
{
    builder_result(out, handle, builder_result_metric(out, span_of(name), span_of(unit), BETTER_BY_UNIT),
                   value, (int64_t)runs);
}

static void tell_figures(struct builder *out, uint32_t handle, const struct field *f)
{
    size_t runs = f[TIME].numbers.count;
    for (size_t i = 0; i < runs; i++)
        tell(out, handle, "time", "s", f[TIME].numbers.items[i], 1);
    if (!runs) {
        tell(out, handle, "time", "s", value_as_real(f[MEDIAN].value), 0);
        warn_of_summary(out);
    }
    for (size_t i = USER; i <= SYSTEM; i++)
        if (f[i].value.type != VALUE_NULL)
            tell(out, handle, i == USER ? "user_time" : "system_time", "s", value_as_real(f[i].value), runs);
    for (size_t i = 0; i < f[PEAK].numbers.count; i++)
        if (f[PEAK].numbers.items[i] != 0) /* On Windows it is not measured. */
            tell(out, handle, "max_rss", "bytes", f[PEAK].numbers.items[i], 1);
}

static bool tell_command(struct hyperfine *h, const struct command *c, struct error *err)
{
    uint32_t handle;
    name_command(h, c);
    if (!case_apart(h->out, &h->names, &h->name, span_of(""), &handle, err))
        return false;
    if (!c->failures) {
        tell_figures(h->out, handle, c->fields);
        return true;
    }
    h->name.size = 0;
    buffer_format(&h->name, "%zu of %zu runs failed", c->failures, c->exits);
    if (c->fields[EXIT_CODE].value.type == VALUE_INTEGER)
        buffer_format(&h->name, ", with exit code %lld", (long long)c->fields[EXIT_CODE].value.integer);
    builder_case_outcome(h->out, handle, CASE_FAILED, buffer_span(&h->name));
    return !h->name.failed || fail_memory(err);
}

static bool end(void *context, int place, struct error *err)
{
    struct hyperfine *h = context;
    if (place != JSON_TOP)
        return place != RESULT || end_command(h, last_command(h), err);
    bool ok = h->commands.count || fail(err, hint, "the file has no command");
    for (size_t i = 0; ok && i < h->commands.count; i++)
        ok = tell_command(h, &h->commands.items[i], err);
    return ok;
}

static bool hyperfine_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules, COUNT_OF(rules),     hint, begin, end,
                                                take,  .take_key = take_key};
    struct hyperfine h = {out};
    bool ok = json_read(in, &grammar, &h, err);
    for (size_t i = 0; i < h.commands.count; i++) {
        fields_free(h.commands.items[i].fields, FIELDS);
        buffer_free(&h.commands.items[i].parameters);
    }
    free(h.commands.items);
    tally_free(&h.settings);
    tally_free(&h.names);
    buffer_free(&h.key);
    buffer_free(&h.name);
    return ok;
}

const struct reader hyperfine_reader = {.name = "hyperfine", .bid = hyperfine_bid, .read = hyperfine_read};
