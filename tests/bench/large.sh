#!/bin/sh
# large.sh BUILD SCALE...: times the import of large profiles, and queries of the stored runs, against md5sum of
# the profile. A trace and a flight recording are timed against Node and the JDK, where those are installed.
set -eu
# shellcheck source=tests/bench/timing.sh
. "$(dirname "$0")/timing.sh"
shift
source=$(cd "$(dirname "$0")" && pwd)
cd "$build/bench"
export PROFDB=large.db

import_afresh() {
    rm -f "$PROFDB"
    once profdb import "${1:-profile.txt}"
}

# time_import_against LABEL FILE PEER...
time_import_against() {
    label=$1 file=$2
    shift 2
    sync "$file"
    heading "$label, $(megabytes "$file")" "$1" profdb
    row "  import" "$(best once "$@" "$file")" "$(best import_afresh "$file")"
    rm -f "$file"
}

time_peers() {
    if command -v node >/dev/null; then
        generate trace "$scale" >trace.json
        time_import_against "trace, scale $scale" trace.json node -e 'JSON.parse(fs.readFileSync(process.argv[1], "utf8"))'
    fi
    if command -v jfr >/dev/null; then
        java -XX:TLABSize=32k -XX:-ResizeTLAB -XX:FlightRecorderOptions:stackdepth=256 "$source/Recorder.java" $((scale * 9)) flight.jfr
        time_import_against "JFR, scale $scale" flight.jfr jfr print --events jdk.ExecutionSample
    fi
}

time_command() {
    row "  $*" "$md5sum" "$(best once profdb "$@")"
}

time_filters() {
    name=app::unit0::resolve_1
    for filter in "--select $name" "--omit $name" "--focus $name" "--hide $name" "--regex --hide ::emit_" \
        "--skip 3" "--max-depth 10" "--self-pct 0.1" "--total-pct 5" "--merge-pct 0.1" --collapse-recursion "$@"; do
        # shellcheck disable=SC2086 # An option and its value.
        time_command top 1 $filter
    done
}

# The second run lacks a tenth of the stacks.
time_two_runs() {
    awk 'NR % 10' profile.txt | profdb import - 2>/dev/null
    time_command diff 1 2 --by path
    time_queries "$source/queries_of_runs.sql" "$PROFDB" base=1 new=2 metric=samples function=app::unit3::emit_72
}

for scale in "$@"; do
    for format in folded perf callgrind; do
        generate $format "$scale" >profile.txt
        sync profile.txt
        heading "$format, scale $scale, $(megabytes profile.txt)" md5sum profdb
        md5sum=$(best once md5sum profile.txt)
        row "  import" "$md5sum" "$(best import_afresh)"
        time_command top profile.txt
        time_command top 1
        time_command tree 1
        time_command callees 1 main
        time_command diff 1 1
        time_command flame 1
        time_command graph 1 --format dot
        case $format in
        folded) time_command stacks 1 && time_filters ;;
        perf) time_command stacks 1 && time_filters "--thread worker-1" "--between 2:12" "--interval 1000:3000" ;;
        esac
        echo "  warehouse: $(megabytes "$PROFDB")"
        [ $format != folded ] || time_two_runs
    done
    time_peers
done
rm -f profile.txt "$PROFDB"
finish
