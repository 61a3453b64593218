#include "ingest/formats/csv/titles.h"

#include "ingest/sheet/cells.h"
#include "schema/units.h"

/* The parentheses of East Asian keyboards. */
#define WIDE_OPEN "\xef\xbc\x88"
#define WIDE_CLOSE "\xef\xbc\x89"

bool is_listed(struct span word, const char *const *list)
{
    while (*list && !span_is_caseless(word, *list))
        list++;
    return *list != NULL;
}

bool is_time_unit(struct span unit)
{
    return span_ends(unit_spelling(unit), "seconds");
}

bool is_known_unit(struct span unit)
{
    return is_time_unit(unit) || span_is(unit_spelling(unit), "bytes");
}

void title_split(struct span title, struct metric_spec *spec)
{
    struct span name, unit, inner = title;
    spec->name = title;
    if ((span_chop(&inner, ")") && span_split_last(inner, "(", &name, &unit)) ||
        (span_chop(&inner, "]") && span_split_last(inner, "[", &name, &unit)) ||
        (span_chop(&inner, WIDE_CLOSE) && span_split_last(inner, WIDE_OPEN, &name, &unit))) {
        if (cell_trim(name).size && is_known_unit(cell_trim(unit))) {
            spec->name = cell_trim(name);
            spec->unit = cell_trim(unit);
        }
    } else if (span_split_last(title, "_", &name, &unit) || span_split_last(title, " ", &name, &unit)) {
        spec->unit = is_known_unit(unit) ? unit : spec->unit;
    } else if (title.size > 2 && is_known_unit(title)) {
        spec->unit = title;
    }
}

/* Takes the next word of a key, without the brackets and marks around it. */
static bool next_word(struct span *key, struct span *word)
{
    do {
        size_t size = 0;
        while (size < key->size && key->data[size] && !strchr("_()[]%.", key->data[size]))
            size++;
        *word = span_head(*key, size);
        *key = span_tail(*key, size < key->size ? size + 1 : size);
    } while (!word->size && key->size);
    return word->size;
}

static bool is_total_word(struct span word)
{
    return is_one_of(word, "total", "totals", "inclusive", "incl", "cumulative", "cum", "cumtime");
}

/* cProfile's tottime is the time in the function itself. */
static bool is_self_word(struct span word)
{
    return is_one_of(word, "self", "exclusive", "excl", "flat", "own", "tottime");
}

static bool has_word(struct span key, bool (*is_wanted)(struct span word))
{
    for (struct span word; next_word(&key, &word);)
        if (is_wanted(word))
            return true;
    return false;
}

bool title_is_total(struct span key)
{
    return has_word(key, is_total_word);
}

bool title_is_self(struct span key)
{
    return has_word(key, is_self_word);
}

static struct span next_plain_word(struct span *key)
{
    struct span word;
    while (next_word(key, &word) && (is_total_word(word) || is_self_word(word) || is_known_unit(word)))
        continue;
    return word;
}

bool titles_match(struct span a, struct span b)
{
    for (struct span word; span_equal(word = next_plain_word(&a), next_plain_word(&b));)
        if (!word.size)
            return true;
    return false;
}
