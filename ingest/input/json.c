/* Follows a reader's rules through the events of yajl. */
#include "ingest/input/json.h"

#include "schema/support/arena.h"
#include "schema/support/array.h"
#include "schema/support/limits.h"

#include <setjmp.h>
#include <stdio.h>
#include <yajl/yajl_parse.h>

/* A rule. One with a key is linked to the next such within the same place. */
struct step {
    struct json_rule rule;
    size_t key_size;
    uint32_t bit;
    const struct step *next;
    bool takes_every_key;
};

/* An object or array that is open. */
struct level {
    const struct step *step;
    uint32_t keys_seen;
};

struct json {
    const struct json_grammar *grammar;
    void *context;
    struct error *err;

    const struct step *coming; /* of the next value; NULL if that is passed over */
    size_t ignored;            /* how many objects and arrays are open in what is passed over */
    ARRAY(struct level) levels;
    const struct step *first[JSON_MOST_PLACES], *item[JSON_MOST_PLACES]; /* by key; in an array */
    struct step top, steps[JSON_MOST_RULES];

    yajl_handle parser;
    int64_t block_offset;
    struct buffer unparsed;
    bool is_in_string, is_escaped; /* These and `word` are kept only under has_non_finite. */
    struct span word;              /* what is still to come of a NaN or an Infinity */
    struct arena memory;
    jmp_buf no_memory;
};

/* ---- Memory ---- */

/* yajl uses what it allocates without a check. So a failure jumps out of it, and its memory is in an arena,
 * which can be freed whatever state it was left in. Each piece follows its capacity. */
static void *resize(void *context, void *old, size_t size)
{
    struct json *j = context;
    size_t had = old ? ((size_t *)old)[-1] : 0, capacity = size > 2 * had ? size : 2 * had;
    if (old && size <= had)
        return old;
    if (size > LIMIT_LINE_BYTES) {
        (void)fail(j->err, "check that this is a profile, and that no closing quote is missing",
                   "a JSON value is longer than the limit of %d MiB", (int)(LIMIT_LINE_BYTES >> 20));
        longjmp(j->no_memory, 1);
    }
    size_t *piece = arena_array(&j->memory, capacity / sizeof *piece + 2, sizeof *piece);
    if (!piece) {
        (void)fail_memory(j->err);
        longjmp(j->no_memory, 1);
    }
    *piece++ = capacity;
    return old ? memcpy(piece, old, had) : piece;
}

static void *allocate(void *context, size_t size)
{
    return resize(context, NULL, size);
}

static void release(void *context, void *piece)
{
    (void)context;
    (void)piece;
}

/* ---- Events ---- */

static const char *type_name(unsigned types)
{
    return types & JSON_OBJECT    ? "an object"
           : types & JSON_ARRAY   ? "an array"
           : types & JSON_TEXT    ? "a string"
           : types & JSON_REAL    ? "a number"
           : types & JSON_INTEGER ? "a whole number"
           : types & JSON_BOOLEAN ? "true or false"
                                  : "null";
}

static bool fail_type(struct json *j, unsigned found)
{
    const struct json_rule *rule = &j->coming->rule;
    const char *key = rule->key, *hint = j->grammar->hint;
    for (size_t i = j->levels.count; !key && i-- > 0;)
        key = j->levels.items[i].step->rule.key;
    if (!key)
        return fail(j->err, hint, "%sthe JSON should be %s, but is %s", j->levels.count ? "an item of " : "",
                    type_name(rule->types), type_name(found));
    return fail(j->err, hint, "%s\"%s\" should be %s, but is %s", rule->key ? "" : "an item of ", key,
                type_name(rule->types), found == JSON_REAL ? "a fraction or too large" : type_name(found));
}

static inline int take(struct json *j, unsigned type, struct value value)
{
    const struct json_rule *rule = &j->coming->rule;
    return rule->types & type ? j->grammar->take(j->context, rule->place, value, j->err) : fail_type(j, type);
}

static int on_null(void *context)
{
    struct json *j = context;
    return !j->coming || j->coming->rule.key || take(j, JSON_NULL, value_null());
}

static int on_boolean(void *context, int truth)
{
    struct json *j = context;
    return !j->coming || take(j, JSON_BOOLEAN, value_text(truth ? "true" : "false"));
}

static int on_string(void *context, const unsigned char *text, size_t size)
{
    struct json *j = context;
    return !j->coming || take(j, JSON_TEXT, value_span((struct span){(const char *)text, size}));
}

static int take_real(struct json *j, double real)
{
    struct value number = json_number(real);
    return take(j, number.type == VALUE_INTEGER ? JSON_INTEGER : JSON_REAL, number);
}

static int take_long_number(struct json *j, struct span text)
{
    int64_t integer;
    double real;
    if (span_integer(text, &integer))
        return take(j, JSON_INTEGER, value_integer(integer));
    bool is_real = span_real(text, &real);
    if ((!is_real || span_is_digits(text)) && j->coming->rule.types & JSON_TEXT)
        return take(j, JSON_TEXT, value_span(text));
    if (!is_real)
        return fail(j->err, j->grammar->hint, "the number %.*s is out of range", SPAN_SHOWN(text));
    return take_real(j, real);
}

/* Most numbers are a few digits, with or without a point. Both sides of the division are then exact, so it
 * gives the same as strtod, which would take a tenth of a trace's time. */
static int on_number(void *context, const char *text, size_t size)
{
    enum { SAFE_DIGITS = 18 };
    struct json *j = context;
    if (!j->coming)
        return true;
    int64_t digits = 0, divisor = 0;
    for (size_t i = 0; i < size; i++) {
        if (i == SAFE_DIGITS || (!is_digit(text[i]) && text[i] != '.'))
            return take_long_number(j, (struct span){text, size});
        digits = text[i] == '.' ? digits : digits * 10 + (text[i] - '0');
        divisor = text[i] == '.' ? 1 : divisor * 10;
    }
    if (!divisor)
        return take(j, JSON_INTEGER, value_integer(digits));
    return digits <= INT64_C(1) << 53 ? take_real(j, (double)digits / (double)divisor)
                                      : take_long_number(j, (struct span){text, size});
}

/* Keys are too short for memcmp to pay. */
static bool has_key(const struct step *step, const unsigned char *key, size_t size)
{
    if (step->key_size != size)
        return false;
    while (size && (unsigned char)step->rule.key[size - 1] == key[size - 1])
        size--;
    return !size;
}

static int on_key(void *context, const unsigned char *key, size_t size)
{
    struct json *j = context;
    if (j->ignored)
        return true;
    struct level *level = &j->levels.items[j->levels.count - 1];
    const struct step *step = j->first[level->step->rule.place];
    if (step && step->takes_every_key) {
        j->coming = step;
        return j->grammar->take_key(j->context, step->rule.place, (struct span){(const char *)key, size},
                                    j->err);
    }
    while (step && !has_key(step, key, size))
        step = step->next;
    if (!(j->coming = step))
        return true;
    if (level->keys_seen & step->bit && !j->grammar->keys_may_repeat)
        return fail(j->err, j->grammar->hint, "the key \"%s\" comes twice in one object", step->rule.key);
    level->keys_seen |= step->bit;
    return true;
}

/* In an array the next value is an item. In an object a key comes first, and decides. */
static void expect_item(struct json *j)
{
    j->coming = j->levels.count ? j->item[j->levels.items[j->levels.count - 1].step->rule.place] : &j->top;
}

static inline int begin(struct json *j, unsigned type)
{
    const struct json_grammar *grammar = j->grammar;
    const struct step *step = j->coming;
    if (j->levels.count + j->ignored >= LIMIT_NESTING)
        return fail(j->err, "have the profiler cut its stacks shorter",
                    "the JSON is nested deeper than the limit of %d levels", LIMIT_NESTING);
    if (!step || (grammar->ignores && grammar->ignores(j->context, step->rule.place))) {
        j->coming = NULL;
        j->ignored++;
        return true;
    }
    if (!(step->rule.types & type))
        return fail_type(j, type);
    if (!array_add(&j->levels, (struct level){step}))
        return fail_memory(j->err);
    expect_item(j);
    return grammar->begin(j->context, step->rule.place, j->err);
}

static int on_object(void *context)
{
    return begin(context, JSON_OBJECT);
}

static int on_array(void *context)
{
    return begin(context, JSON_ARRAY);
}

static int on_end(void *context)
{
    struct json *j = context;
    if (j->ignored) {
        if (!--j->ignored)
            expect_item(j);
        return true;
    }
    int place = j->levels.items[--j->levels.count].step->rule.place;
    expect_item(j);
    return j->grammar->end(j->context, place, j->err);
}

/* ---- Parsing ---- */

static void link_rules(struct json *j)
{
    j->coming = &j->top;
    for (size_t i = j->grammar->rule_count; i-- > 0;) {
        struct json_rule rule = j->grammar->rules[i];
        const struct step *next = j->first[rule.within];
        j->steps[i] = (struct step){rule, span_of(rule.key).size, next ? next->bit << 1 : 1, next,
                                    span_is(span_of(rule.key), JSON_EVERY_KEY)};
        (rule.key ? j->first : j->item)[rule.within] = &j->steps[i];
        if (rule.within == JSON_TOP)
            j->top.rule.types |= rule.key ? JSON_OBJECT : JSON_ARRAY;
    }
}

static bool feed(struct json *j, struct span block)
{
    yajl_status status = yajl_parse(j->parser, (const unsigned char *)block.data, block.size);
    if (status == yajl_status_ok) {
        j->block_offset += (int64_t)block.size;
        return true;
    }
    j->block_offset += (int64_t)yajl_get_bytes_consumed(j->parser) - 1;
    if (status == yajl_status_client_canceled)
        return false;
    struct span why = span_trim(span_of((const char *)yajl_get_error(j->parser, 0, NULL, 0))), kind;
    span_split(why, "error: ", &kind, &why);
    span_chop(&why, ".");
    return fail(j->err,
                j->grammar->is_sequence
                    ? "mend the file there, or record the profile again"
                    : "mend the file there, or record the profile again; a file holds one JSON value",
                "this is not valid JSON: %.*s", SPAN_SHOWN(why));
}

/* yajl knows neither NaN nor Infinity, so it is fed a number in their place. Outside its strings, JSON has no
 * N and no I. */
static bool parse_block(struct json *j, struct span block)
{
    const struct span too_large = span_of("1e999 ");
    size_t fed = 0;
    for (size_t at = 0; j->grammar->has_non_finite && at < block.size; at++) {
        char c = block.data[at];
        if (j->is_in_string) {
            j->is_in_string = j->is_escaped || c != '"';
            j->is_escaped = !j->is_escaped && c == '\\';
        } else if (!j->word.size && c != 'N' && c != 'I') {
            j->is_in_string = c == '"';
        } else {
            if (!feed(j, (struct span){block.data + fed, at - fed}))
                return false;
            j->word = j->word.size ? j->word : span_of(c == 'N' ? "NaN" : "Infinity");
            if (c != j->word.data[0])
                return fail(j->err, "mend the file there, or record it again",
                            "this is not valid JSON: a word is neither NaN nor Infinity");
            j->word = span_tail(j->word, 1);
            int64_t offset = j->block_offset;
            bool ok = j->word.size || feed(j, too_large);
            j->block_offset = offset + ok;
            if (!ok)
                return false;
            fed = at + 1;
        }
    }
    return feed(j, span_tail(block, fed));
}

/* Whether the text starts with the escape of a surrogate whose second digit is among `digits`. */
static bool is_surrogate(struct span text, const char *digits)
{
    return span_skip(&text, "\\u") && text.size >= 4 && (text.data[0] | 32) == 'd' && text.data[1] &&
           strchr(digits, text.data[1]) && is_hex_digit(text.data[2]) && is_hex_digit(text.data[3]);
}

/* JavaScript leaves half a surrogate pair where it cuts a string, and yajl would join that with whatever
 * follows. So it becomes a question mark first, and an escape near the end waits for the next block. */
static bool parse_mended(struct json *j, struct span block, bool is_last)
{
    enum { ESCAPE = 6, PAIR = 2 * ESCAPE };
    struct buffer *text = &j->unparsed;
    if (!text->size && (!block.size || !memchr(block.data, '\\', block.size)))
        return parse_block(j, block);
    buffer_add(text, block);
    if (text->failed)
        return fail_memory(j->err);
    size_t ready = text->size;
    for (size_t at = 0; at < ready; at += 2) {
        char *escape = memchr(text->data + at, '\\', ready - at);
        if (!escape)
            break;
        at = (size_t)(escape - text->data);
        struct span rest = span_tail(buffer_span(text), at);
        if (rest.size < PAIR && !is_last)
            ready = at;
        else if (is_surrogate(rest, "89abAB") && !is_surrogate(span_tail(rest, ESCAPE), "cdefCDEF"))
            memcpy(escape, (char[ESCAPE]){'\\', 'u', '0', '0', '3', 'f'}, ESCAPE);
    }
    bool ok = parse_block(j, span_head(buffer_span(text), ready));
    text->size -= ready;
    memmove(text->data, text->data + ready, text->size);
    return ok;
}

static bool fail_cut_off(struct json *j)
{
    return fail(j->err, "check that the profiler ran to its end, and that the file was copied whole",
                "the JSON is cut off");
}

/* A line break ends a number, and is an error within any other token. */
static bool parse_end(struct json *j)
{
    yajl_status status = yajl_parse(j->parser, (const unsigned char *)"\n", 1);
    if (status == yajl_status_client_canceled)
        return false;
    if (status == yajl_status_ok && yajl_complete_parse(j->parser) == yajl_status_ok)
        return true;
    return (j->grammar->may_stop && j->grammar->may_stop(j->context, j->levels.count + j->ignored)) ||
           fail_cut_off(j);
}

static void start_parser(struct json *j)
{
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,   NULL,     on_number, on_string,
                                             on_object, on_key,     on_end, on_array, on_end};
    j->parser = yajl_alloc(&callbacks, &(yajl_alloc_funcs){allocate, resize, release, j}, j);
    yajl_config(j->parser, yajl_dont_validate_strings, 1);
    yajl_config(j->parser, yajl_allow_multiple_values, j->grammar->is_sequence);
}

/* Parses `head`, then the input if there is one. After a failure, block_offset is where it happened. */
static bool parse_all(struct json *j, struct span head, struct input *in)
{
    link_rules(j);
    start_parser(j);
    bool ok = parse_block(j, head);
    for (struct span block; ok && in && input_block(in, &block);)
        ok = parse_mended(j, block, false);
    return ok && parse_mended(j, span_of(""), true) && parse_end(j);
}

static bool parse(struct json *j, struct span head, struct input *in)
{
    if (setjmp(j->no_memory))
        return false;
    return parse_all(j, head, in);
}

static void json_free(struct json *j)
{
    arena_free(&j->memory);
    buffer_free(&j->unparsed);
    free(j->levels.items);
}

bool json_read(struct input *in, const struct json_grammar *grammar, void *context, struct error *err)
{
    struct json j = {grammar, context, err};
    bool ok = parse(&j, span_of(""), in);
    if (!ok)
        error_locate(err, where_offset(input_where(in).file, j.block_offset < 0 ? 0 : j.block_offset));
    json_free(&j);
    return ok && !input_failed(in, err);
}

/* ---- Other encodings ---- */

struct json *json_open(const struct json_grammar *grammar, void *context, struct error *err)
{
    struct json *j = malloc(sizeof *j);
    if (j) {
        *j = (struct json){grammar, context, err};
        link_rules(j);
    }
    return j;
}

bool json_tell_begin(struct json *j, enum json_type type)
{
    return begin(j, type);
}

bool json_tell_key(struct json *j, struct span key)
{
    return on_key(j, (const unsigned char *)key.data, key.size);
}

bool json_tell_value(struct json *j, struct value value)
{
    if (value.type == VALUE_NULL || !j->coming)
        return on_null(j);
    return value.type == VALUE_REAL ? take_real(j, value.real)
                                    : take(j, value.type == VALUE_INTEGER ? JSON_INTEGER : JSON_TEXT, value);
}

bool json_tell_end(struct json *j)
{
    return on_end(j);
}

bool json_tell_line(struct json *j, struct span line)
{
    if (setjmp(j->no_memory))
        return false;
    if (!j->parser)
        start_parser(j);
    return parse_mended(j, line, true) && ((!j->levels.count && !j->ignored) || fail_cut_off(j));
}

void json_close(struct json *j)
{
    if (j)
        json_free(j);
    free(j);
}

/* ---- Bids ---- */

struct search {
    int place;
    bool found;
};

static bool search_goes_on(void *context, int place, struct error *err)
{
    struct search *search = context;
    (void)err;
    search->found = place == search->place;
    return !search->found;
}

static bool search_value(void *context, int place, struct value value, struct error *err)
{
    (void)value;
    return search_goes_on(context, place, err);
}

bool json_check(struct input *in, struct error *err)
{
    static const struct json_rule rules[] = {{JSON_TOP, "", JSON_ANY, 1}, {JSON_TOP, NULL, JSON_ANY, 1}};
    static const struct json_grammar grammar = {rules,
                                                COUNT_OF(rules),
                                                "remove what is not a part of an object or an array",
                                                search_goes_on,
                                                search_goes_on,
                                                search_value,
                                                .is_sequence = true};
    return json_read(in, &grammar, &(struct search){.place = -1}, err);
}

bool json_has(struct span head, const char *path)
{
    struct json_rule rules[8];
    struct search search = {0};
    char keys[128], *rest = keys;
    if (!span_starts(span_trim_left(head), path[0] == '*' ? "[" : "{"))
        return false;
    snprintf(keys, sizeof keys, "%s", path);
    while (rest && search.place < (int)COUNT_OF(rules)) {
        const char *key = strsep(&rest, ".");
        if (strcmp(key, "*") == 0)
            key = NULL;
        else if (!span_contains(head, key)) /* Much quicker than parsing, and most often enough. */
            return false;
        rules[search.place] = (struct json_rule){search.place, key, JSON_ANY, search.place + 1};
        search.place++;
    }
    struct error unused;
    struct json_grammar grammar = {rules,        (size_t)search.place, "", search_goes_on, search_goes_on,
                                   search_value, .is_sequence = true};
    struct json j = {&grammar, &search, &unused};
    parse(&j, head, NULL);
    json_free(&j);
    return search.found;
}
