#include "cli/export/export.h"

#include "cli/render/render.h"
#include "schema/units.h"

#include <math.h>

bool export_flush(struct export_job *job)
{
    if (job->is_terminal) {
        struct buffer harmless = {0};
        console_add_text(&harmless, buffer_span(&job->text), true);
        harmless.failed |= job->text.failed;
        buffer_free(&job->text);
        job->text = harmless;
    }
    return render_flush(&job->text, job->out, job->err);
}

bool export_is_positive(struct export_job *job, struct value value)
{
    job->losses.negative += value_as_real(value) < 0;
    return value_as_real(value) > 0;
}

const char *export_whole_unit(const struct snapshot_metric *metric)
{
    return metric->is_real && unit_nanoseconds(metric->unit) ? "nanoseconds" : metric->unit;
}

bool export_whole_value(struct export_job *job, const struct snapshot_metric *metric, struct value value,
                        double *carry, int64_t *out)
{
    *out = value_as_integer(value);
    if (!metric->is_real || value_as_real(value) == 0)
        return true;
    int64_t scale = unit_nanoseconds(metric->unit);
    double exact = value_as_real(value) * (double)(scale ? scale : 1), whole = rint(exact);
    if (!(fabs(exact) < 9e18))
        return fail(job->err, "export it --to folded, speedscope or csv, which hold any number",
                    "a value of '%s' does not fit in 64 bits as a whole number of %s", metric->name,
                    export_whole_unit(metric));
    /* 0.02 s is a whole number of nanoseconds, although a double cannot say so. */
    if (fabs(exact - whole) > fabs(exact) * 1e-12) {
        job->losses.rounded++;
        whole = rint(exact + *carry);
        *carry += exact - whole;
    }
    *out = (int64_t)whole;
    return true;
}

/* qsort passes no context to its comparison, so each item carries it. */
struct sorted_number {
    uint32_t number;
    int (*compare)(const void *, const void *, void *);
    const struct snapshot *snapshot;
};

static int compare_numbers(const void *left, const void *right)
{
    const struct sorted_number *a = left, *b = right;
    return a->compare(&a->number, &b->number, (void *)a->snapshot);
}

uint32_t *export_sorted(struct export_job *job, size_t count,
                        int (*compare)(const void *, const void *, void *))
{
    struct sorted_number *items = calloc(count + 1, sizeof *items);
    uint32_t *numbers = items ? calloc(count + 1, sizeof *numbers) : NULL;
    if (!numbers) {
        free(items);
        (void)fail_memory(job->err);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        items[i] = (struct sorted_number){(uint32_t)i + 1, compare, job->snapshot};
    qsort(items, count, sizeof *items, compare_numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = items[i].number;
    free(items);
    return numbers;
}
