#!/bin/sh
# Two builds of profdb each write a warehouse, and each reads both: same_answers.sh PROGRAM OTHER_PROGRAM
# All four answers to each question must be the same, byte for byte.
set -eu
work=$(mktemp -d)
exec 3>&2 2>"$work/messages"
trap '[ $? = 0 ] || tail "$work/messages" >&3; rm -rf "$work"' EXIT

write() {
    night=0
    for file in fixtures/nightly/night-*.pb.gz; do
        night=$((night + 1))
        "$1" import "$file" --db "$2" --benchmark nightly --time "2026-11-$(printf %02d "$night")"
    done
    for file in fixtures/callgrind/calc.callgrind.gz fixtures/cube/omp-tasks.cubex.gz fixtures/firefox/vernier-wall.json.gz \
        fixtures/gprof/calc.gprof.txt fixtures/heaptrack/pool.gz fixtures/jfr/shop.jfr.gz fixtures/mercury/tangle-v9.data \
        fixtures/otlp/asprof-cpu.otlp fixtures/perf/cpp-two-events.perf.txt.gz fixtures/pstats/report-py311.pstats \
        fixtures/rprof/names-newline.out fixtures/stackprof/lines.dump fixtures/trace-events/clang14-route.json.gz \
        fixtures/v8/node20.cpuprofile fixtures/results/go/count.txt fixtures/results/jmh/modes.json; do
        "$1" import "$file" --db "$2" --benchmark "${file##*/}" --time 2026-12-01
    done
}

ask() {
    "$1" verify --db "$2" >/dev/null
    for query in 'SELECT id, uid, format, checksum FROM runs' 'SELECT * FROM functions' 'SELECT * FROM flat_profile' \
        'SELECT * FROM call_tree' 'SELECT * FROM call_edges' 'SELECT * FROM sample_values' 'SELECT * FROM result_values'; do
        "$1" sql "$query" --db "$2" --format csv
    done
    "$1" changes --benchmark nightly --db "$2" --format csv
    "$1" diff 1 24 --db "$2" --format csv
    "$1" tree 25 --db "$2" --format csv
    "$1" top 33 --hide main --db "$2" --format csv
    "$1" export 24 --to folded --db "$2"
    "$1" export 30 --to source --db "$2"
}

write "$1" "$work/first.db" >/dev/null
write "$2" "$work/second.db" >/dev/null
ask "$1" "$work/first.db" >"$work/expected"
ask "$1" "$work/second.db" >"$work/first-reads-second"
ask "$2" "$work/first.db" >"$work/second-reads-first"
ask "$2" "$work/second.db" >"$work/second-reads-second"
for answers in "$work"/*-reads-*; do
    cmp "$work/expected" "$answers"
done
echo "$1 and $2 agree on $(wc -l <"$work/expected") lines"
