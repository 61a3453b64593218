#include "tests/support/nights.h"

#include "schema/support/timestamp.h"

#include <math.h>

const char *write_night(struct world *w, int seed, double speed, const char *extra)
{
    struct buffer text = {0};
    for (int i = 0; i < 40; i++) {
        double mean = 1500 + 50 * i, noise = (i * 7 + seed * (i + 3)) % 11 - 5;
        buffer_format(&text, "main;stage%d;work%d %.0f\n", i % 4, i, speed * (mean + noise * sqrt(mean) / 4));
    }
    for (struct span rest = span_of(extra), line, stack, count; span_next_line(&rest, &line);) {
        double value = 0;
        assert_true(span_split_last(line, " ", &stack, &count) && span_real(count, &value));
        buffer_format(&text, "%.*s %.0f\n", SPAN_SHOWN(stack), speed * value);
    }
    const char *path = write_file(w, text_of(w, "%d.folded", seed), buffer_span(&text));
    buffer_free(&text);
    return path;
}

const char *day_of(struct world *w, int day)
{
    char text[TIMESTAMP_SIZE];
    return text_of(w, "%s", timestamp_format(1577836800 + 86400 * (int64_t)day, text));
}

void add_nights(struct world *w, int first, int last, const char *extra)
{
    for (int day = first; day <= last; day++)
        succeed(w, "import", write_night(w, day, 1, extra), "--name", text_of(w, "n%d", day), "--time",
                day_of(w, day));
}

void add_counts(struct world *w, int day, const char *costs)
{
    const char *calls = "# callgrind format\nevents: Ir\nfl=main.c\nfn=main\n1 0\n", *bodies = "";
    for (struct span rest = span_of(costs), word, name, cost; span_next_word(&rest, &word);) {
        struct span file = span_of("main.c");
        assert_true(span_split(word, "=", &name, &cost));
        span_split(name, "@", &name, &file);
        calls = text_of(w, "%scfl=%.*s\ncfn=%.*s\ncalls=1 1\n1 %.*s\n", calls, SPAN_SHOWN(file),
                        SPAN_SHOWN(name), SPAN_SHOWN(cost));
        bodies = text_of(w, "%sfl=%.*s\nfn=%.*s\n1 %.*s\n", bodies, SPAN_SHOWN(file), SPAN_SHOWN(name),
                         SPAN_SHOWN(cost));
    }
    import_as(w, text_of(w, "c%d", day), text_of(w, "%s%s", calls, bodies), "--time", day_of(w, day));
}

const char *gate_outcome(struct world *w, struct outcome outcome)
{
    if (outcome.status == 2)
        fail_test("%s", outcome.err);
    return text_of(w, "%d %s", outcome.status, pick(w, outcome.out, "function verdict since"));
}
