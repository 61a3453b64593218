/* The reports that compare runs. docs/regressions.md explains how they tell a regression from noise.
 *
 * In all of them `base` and `new` are self costs as measured: means over the runs on each side, per iteration
 * if every run has iterations, and NULL where the function is absent. `change` is their difference once the
 * machine's speed is taken out, as a fraction of the whole run. A NULL `function` is the whole run. */
#ifndef QUERY_REGRESS_REGRESS_H
#define QUERY_REGRESS_REGRESS_H

#include "query/scope/scope.h"

/* The smallest change worth reporting, as a fraction of the run, and how many earlier runs are a baseline. */
#define DEFAULT_MIN_CHANGE 0.005
enum { DEFAULT_WINDOW = 10 };

/* What is compared. All zeros but for `min_change` is each run's default metric, unfiltered. */
struct measure {
    const char *metric, *unit;
    struct filters filters;
    double min_change;
};

struct diff_request {
    struct run_set base, new; /* the repetitions of each side */
    struct measure measure;
    const char *by; /* function, path, file or module; NULL for function */
    bool sorts_by_total;
    int64_t limit;
};

/* Columns: verdict base new delta change base_total new_total delta_total base_calls new_calls function file
 * module via; with `by`, that key stands for function, file and module.
 * Facts: metric unit total base_total new_total scale detectable per_iteration exact regressions summary.
 * It leaves `has_regression` clear. */
bool report_diff(struct query *q, const struct diff_request *request, struct table *out, struct error *err);

struct check_request {
    const char *benchmark; /* NULL for all, or for those of `runs` */
    struct run_set runs;   /* those to judge; none for each benchmark's latest */
    struct query *files;   /* NULL, or where `runs` are if they are not stored; needs `benchmark` */
    double iterations;     /* the work that each of those files stands for, or 0 */
    const char *baseline;  /* NULL, or a RUN that narrows the earlier runs */
    struct measure measure;
    size_t window;
    double max_slowdown;  /* a fraction; negative for no limit */
    int64_t max_age, now; /* in seconds; 0 for no limit */
    bool is_strict;
    int64_t limit;
};

/* Columns: benchmark run metric unit verdict base new change function file since via.
 * Section `benchmarks`: benchmark run name taken_at status baseline_runs scale detectable, where `status` is
 * ok, regressed, ongoing, stale, accepted, "too few runs" or "too few samples".
 * Facts: regressions ongoing passed summary. */
bool report_check(struct query *q, const struct check_request *request, struct table *out, struct error *err);

/* Makes the runs baselines, or no longer so. `changed` is how many were not so already. */
bool accept_as_baseline(struct query *q, const struct run_set *runs, bool is_accepted, int64_t *changed,
                        struct error *err);

struct history_request {
    const char *benchmark; /* NULL for all in report_changes, and for the only one in report_history */
    struct measure measure;
    size_t window;
    int64_t limit;
    const struct run_set *runs; /* NULL, or the only runs to read */
    /* NULL, or where to keep what was read of `benchmark` for further reports with the same request. It
     * starts as NULL, and is released with look_back_free. */
    struct look_back **kept;
};

void look_back_free(struct look_back *look);

/* Columns: benchmark run name commit taken_at metric unit kind shape base new change function file until via.
 * `kind` is regression, improvement, moved or outlier; `shape` is step, or creep from `run` to `until`. */
bool report_changes(struct query *q, const struct history_request *request, struct table *out,
                    struct error *err);

/* Columns: run name commit taken_at self share total calls kind, oldest first. `kind` is as in report_changes
 * on the run where something happened, else NULL. Facts: benchmark function metric unit per_iteration. */
bool report_history(struct query *q, const struct history_request *request, const char *function,
                    struct table *out, struct error *err);

#endif
