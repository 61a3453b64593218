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

uint32_t *export_sorted(struct export_job *job, size_t count,
                        int (*compare)(const void *, const void *, void *))
{
    uint32_t *numbers = calloc(count + 1, sizeof *numbers);
    if (!numbers) {
        (void)fail_memory(job->err);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        numbers[i] = (uint32_t)i + 1;
    qsort_r(numbers, count, sizeof *numbers, compare, (void *)job->snapshot);
    return numbers;
}
