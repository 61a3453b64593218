#!/bin/sh
# Runs libFuzzer targets one after another: run.sh DIRECTORY SECONDS TARGET...
# DIRECTORY holds the program. Each target's corpus, log and findings stay there, and the next run carries on.
set -eu
directory=$1 seconds=$2 status=0
shift 2
# A small quarantine keeps memory in the cache. To see who allocated a block, run the program on the finding alone.
export ASAN_OPTIONS="quarantine_size_mb=8:malloc_context_size=0:${ASAN_OPTIONS-}"

# Fixtures are unpacked, since no mutation survives a checksum.
seed() {
    case $1 in
    manifest) printf 'path,benchmark,name,time,commit,tag:branch\nMakefile,b,"a ""n""",25/04/2026 02:00,4f2a,main\n' >"$2/seed" ;;
    timestamp) printf '%s\n' 2026-11-01T02:00:00.5+01:00 '03/04/2026 2:00 PM' 'Sun Nov 1 02:00:00 UTC 2026' 1793498400 | split -l 1 - "$2/seed" ;;
    selector) for run in latest~1 server@all @4f2a 1..3 monday,2 branch=main client@2026-11-03; do printf %s "$run" >"$2/$run"; done ;;
    filters) printf '%s\n' 'select a' 'omit idle' 'focus b' regex 'hide ^(a|b)$' 'skip 1' 'max-depth 2' 'self-pct 10' 'total-pct 5%' \
        'merge-pct 40' collapse-recursion normalize 'thread 1' 'label k=v' 'between 0:1.5' 'interval 1:2' | split -l 2 - "$2/seed" ;;
    folded) printf 'main;a b;c_[k] 12\nmain 1.5\n# note\n' >"$2/one" && printf 'main;a 1 2\n 3 4\n' >"$2/two" ;;
    perf-data) printf PERFILE2 >"$2/seed" ;;
    jfr-data) : ;; # The fixture is too slow to mutate; the tests' chunks are the seeds.
    jfr) gzip -dc fixtures/jfr/short.jfr.json.gz >"$2/short" ;;
    go-* | google-benchmark | jmh | pytest-benchmark | hyperfine | cargo-bench | criterion-* | results-*) : ;; # The tests read every fixture.
    cube_dump) cp fixtures/cube/*.txt "$2" ;;
    cpuprofile | heapprofile) cp fixtures/v8/*."$1" "$2" ;;
    *) for file in fixtures/"$1"/*; do gzip -dcf "$file" >"$2/${file##*/}"; done ;;
    esac
}

for target; do
    corpus=$directory/corpus/$target log=$directory/$target.log
    mkdir -p "$corpus"
    seed "$target" "$corpus"
    case $target in
    timestamp | selector | filters) longest=200 ;;
    callgrind | csv | folded | heaptrack | manifest | perf | rprof | go-* | cargo-bench | *-csv) longest=4096 ;; # Any first lines will do, and are far quicker.
    jfr) longest=131072 ;;
    *) longest=65536 ;;
    esac
    "$directory/fuzz" -entropic_scale_per_exec_time=1 --target="$target" -max_total_time="$seconds" -max_len="$longest" -timeout=60 -malloc_limit_mb=512 \
        -print_final_stats=1 -artifact_prefix="$directory/$target-" "$corpus" >"$log" 2>&1 && outcome=passed || outcome="FAILED, see $log"
    [ "$outcome" = passed ] || status=1
    echo "$target: $(sed -n 's/^stat::number_of_executed_units: *//p' "$log") inputs, $outcome"
done
exit "$status"
