#!/bin/sh
# growth.sh BUILD BENCHMARKS NIGHTS: times commands on a warehouse of all these runs, and on one that has only
# the last 20 nights of the first benchmark.
set -eu
# shellcheck source=tests/bench/timing.sh
. "$(dirname "$0")/timing.sh"
benchmarks=$2 nights=$3
source=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$build/bench/growth"
cd "$build/bench/growth"

if [ -z "${REUSE:-}" ] || [ ! -f large.db ]; then
    find . -type f -delete
    generate nights "$benchmarks" "$nights"
    { head -n 1 manifest.csv && grep ,bench-1, manifest.csv | tail -n 20; } >small.csv
    profdb import --manifest small.csv --db small.db 2>import.log || { cat import.log >&2 && exit 1; }
    once profdb import --manifest manifest.csv --db large.db |
        awk '{ printf "Filling the large warehouse took %.1f s and %d MB of memory.\n", $1 / 1e3, $2 }'
    gzipped=$(find . -name '*.folded' -exec gzip -c {} + | wc -c)
    echo "It takes $(megabytes large.db), $(($(wc -c <large.db) / gzipped)) times as much as its gzipped profiles."
    find . -name '*.folded' -delete
fi
generate nights 1 $((nights + REPEATS))
sync

ask() {
    profdb sql "$2" --db "$1" --format csv | tail -n 1
}

time_command() {
    row "$*" "$(best once profdb "$@" --db small.db)" "$(best once profdb "$@" --db large.db)"
}

time_view() {
    query="SELECT * FROM $1 WHERE run_id ="
    latest="SELECT max(id) FROM runs WHERE benchmark = 'bench-1'"
    row "$1, of one run" \
        "$(best once profdb sql "$query $(ask small.db "$latest")" --format csv --db small.db)" \
        "$(best once profdb sql "$query $(ask large.db "$latest")" --format csv --db large.db)"
}

import_next_nights() {
    for night in $(seq $((nights + 1)) $((nights + REPEATS))); do
        once profdb import "1-$night.folded" --benchmark bench-1 --tag extra=yes --db "$1"
    done | least
}

count="SELECT count(*) FROM runs"
heading "" "$(ask small.db "$count") runs" "$(ask large.db "$count") runs"
time_command runs
time_command top bench-1@latest
time_command top bench-1@latest --max-depth 8
time_command tree bench-1@latest
time_command callees bench-1@latest main
time_command flame bench-1@latest
time_command diff bench-1@latest~1 bench-1@latest
time_command check --benchmark bench-1
for view in flat_profile call_tree call_edges stack_frames sample_values; do
    time_view $view
done
row import "$(import_next_nights small.db)" "$(import_next_nights large.db)"
row "rm, of those runs" "$(once profdb rm extra=yes --db small.db)" "$(once profdb rm extra=yes --db large.db)"

printf '\nThese show every night of a benchmark:\n'
time_command history main --benchmark bench-1
time_command changes --benchmark bench-1
time_command report --benchmark bench-1
printf '\nThese show every benchmark:\n'
time_command check
time_command report
time_command changes

last=$(ask large.db "SELECT max(id) FROM runs WHERE benchmark = 'bench-1'")
time_queries "$source/queries_of_nights.sql" large.db benchmark=bench-1 metric=samples "base=$((last - benchmarks))" "new=$last" \
    "function=$(ask large.db "SELECT function FROM flat_profile WHERE run_id = $last ORDER BY self DESC, function LIMIT 1 OFFSET 20")"
finish
