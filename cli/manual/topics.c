#include "cli/manual/topics.h"

const char profdb_purpose[] =
    "profdb keeps profiles in one SQLite file, answers questions about them, and finds regressions.";

const struct term first_steps[] = {
    {"profdb top cpu.pb.gz", "look at one profile, with no set-up"},
    {"profdb import nightly/ --benchmark app", "keep a series in ./profiles.db"},
    {"profdb check", "has the latest run regressed?"},
    {0},
};

static const struct term run_forms[] = {
    {"cpu.pb.gz", "a profile's own path, read without a warehouse; - is standard input"},
    {"12, night-12", "a run's id, or its exact name"},
    {"latest, latest~3", "the latest run, and the one 3 before it in its benchmark"},
    {"app@X, @X",
     "within the benchmark app, or within any: X is latest, latest~N, all, an id, a name, a commit "
     "(or its first 4 characters or more), or a date such as 2026-11-01"},
    {"A,B", "both"},
    {"A..B", "all from A to B, both included; the ends may be dates"},
    {"branch=main", "the runs with this tag"},
    {0},
};

static const struct term function_forms[] = {
    {"NAME", "its name as imported, or its key: the name demangled, with what drifts between builds masked"},
    {"NAME@FILE", "the function of that name in this source file"},
    {"NAME@#ID", "the one with this function_id in the view flat_profile, where one file has several"},
    {0},
};

static const struct term output_formats[] = {
    {"text", "for people: units, percentages and 25 rows, fitted to the terminal"},
    {"markdown, html", "the same, for a pull request or a browser"},
    {"csv, tsv", "all rows, with exact numbers in the metric's own unit; TSV quotes as CSV does, so a text "
                 "with a tab, a line break or a quote stands in double quotes"},
    {"json", "the same as one object: rows, and where they apply metric, unit, total and exact"},
    {0},
};

static const struct term exit_statuses[] = {
    {"0", "done"},
    {"1", "a regression was found, by check or by diff --fail"},
    {"2", "an error of any kind"},
    {0},
};

static const struct term variables[] = {
    {"PROFDB", "the warehouse, where --db is not given"},
    {"COLUMNS", "the width of text that does not go to a terminal"},
    {"NO_COLOR", "if not empty, text has no colour"},
    {0},
};

const struct topic topics[] = {
    {"RUN", "Naming a run", "A RUN is one of:", run_forms,
     .closing =
         "--benchmark B narrows every RUN. Several runs are added up; diff takes them as repetitions."},
    {"FUNCTION", "Naming a function", "A FUNCTION is one of:", function_forms,
     .closing = "Functions of the same name are added up, and the report says so."},
    {"filters", "Filters",
     "Filters apply in the order written, each to what the one before has left. Adjacent ones of the same "
     "kind that take a name mean \"either\". Percentages are of the whole run.",
     .options = filter_options, .examples = "profdb top latest --focus parse --hide memcpy --normalize"},
    {"formats", "Profile formats",
     "A profile's format is recognised by its content, also inside gzip or zstd. --from names one of:",
     .lists_readers = true},
    {"output", "Output formats",
     "Data goes to standard output or to -o FILE, and messages go to standard error. --format is one of:",
     output_formats},
    {"status", "Exit status", "profdb exits with:", exit_statuses},
    {"environment", "Environment", "profdb reads these variables:", variables},
    {0},
};
