#!/bin/sh
# Runs libFuzzer targets one after another: run.sh DIRECTORY SECONDS TARGET...
# DIRECTORY holds the program. Each target's corpus, log and findings stay there, and the next run carries on.
set -eu
directory=$1 seconds=$2 status=0
shift 2
# A small quarantine keeps memory in the cache. To see who allocated a block, run the program on the finding alone.
export ASAN_OPTIONS="quarantine_size_mb=8:malloc_context_size=0:${ASAN_OPTIONS-}"

# A remote with a file of each kind. Each seed is a run and one of those.
seed_remote() {
    work=$(mktemp -d)
    export PROFDB="$work/profiles.db"
    for night in 1 2 3 4 5; do
        printf 'events: Ir\nfn=f\n1 %d\n' $((night < 3 ? 100 : 200)) >"$work/$night"
        "$PROFDB_PROGRAM" import "$work/$night" --name "n$night" --time "2026-11-0$night" --commit "c$night" --tag k=v --rename '^g$=h'
    done
    "$PROFDB_PROGRAM" push "$work/remote"
    "$PROFDB_PROGRAM" tag n1 a=b --remove k --set-commit c0 --set-time 2026-10-31
    "$PROFDB_PROGRAM" accept n1
    "$PROFDB_PROGRAM" settings window=5
    "$PROFDB_PROGRAM" triage "$("$PROFDB_PROGRAM" findings --format csv | sed -n '2s/,.*//p')" --as investigating
    "$PROFDB_PROGRAM" rm n5
    "$PROFDB_PROGRAM" push "$work/remote"
    find "$work/remote" -mindepth 2 -type f | while read -r file; do
        printf %s "${file#"$work"/remote/}" >"$work/remote-path"
        { tail -n +2 "$work"/remote/*/*/runs/2026-11-01* && printf '\n--next file--\n' && tail -n +2 "$file"; } >"$work/remote-file"
        cp "$work/$1" "$2/${file##*/}"
    done
    rm -r "$work"
}

# Fixtures are unpacked, since no mutation survives a checksum.
seed() {
    case $1 in
    manifest) printf 'path,benchmark,name,time,commit,tag:branch\nMakefile,b,"a ""n""",25/04/2026 02:00,4f2a,main\n' >"$2/seed" ;;
    timestamp) printf '%s\n' 2026-11-01T02:00:00.5+01:00 '03/04/2026 2:00 PM' 'Sun Nov 1 02:00:00 UTC 2026' 1793498400 | split -l 1 - "$2/seed" ;;
    selector) for run in latest~1 server@all @4f2a 1..3 monday,2 branch=main client@2026-11-03; do printf %s "$run" >"$2/$run"; done ;;
    filters) printf '%s\n' 'select a' 'omit idle' 'focus b' regex 'hide ^(a|b)$' 'skip 1' 'max-depth 2' 'self-pct 10' 'total-pct 5%' \
        'merge-pct 40' collapse-recursion normalize 'thread 1' 'label k=v' 'between 0:1.5' 'interval 1:2' | split -l 2 - "$2/seed" ;;
    remote) seed_remote remote-file "$2" >/dev/null 2>&1 ;;
    remote-path) seed_remote remote-path "$2" >/dev/null 2>&1 ;;
    source) for file in schema/support/arena.[ch] tests/sharing/test_jobs.py tests/bench/Recorder.java tests/browser/eslint.config.js \
        fixtures/results/go/source/text/text_test.go fixtures/results/cargo/source/benches/text.rs fixtures/results/google/shop.cc; do
        { echo "$file" && cat "$file"; } >"$2/${file##*/}"
    done ;;
    symbol) grep -o '{"[^"]*"' tests/test_names.c | tr -d '{"' | while read -r name; do printf %s "$name" >"$2/$(echo "$name" | cksum)"; done ;;
    settings) printf '%s\n' min-change=5% window=30 max-age=2d split-by=host metric=a,b baseline=latest~1 'ignore=^gc' retired=yes | split -l 2 - "$2/seed" ;;
    sql-mistake) printf '%s\n' 'SELECT "slef" FROM flat_profile f -- a' "WITH a AS (SELEC 'x') /* b */ SELECT medain(:p) FROM ruins" 'SELECT :p' | split -l 1 - "$2/seed" ;;
    git-log) printf '\001b\000a 4f2a9c1\000Ann\0002026-11-02\000Fix\n\ndiff --git a.c b.c\nrename from a.c\nrename to b.c\nindex 1..2 100644\n@@ -1 +1,2 @@\n-a;\n+b;\n+// c\n' >"$2/seed" ;;
    request) printf 'top.json\nrun=latest&focus=a%%20b&regex&sql=x%%0d%%0ay\nlocalhost:8080\nhttp://localhost:8080\n' >"$2/seed" ;;
    outline) : ;; # Any bytes are one.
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
    timestamp | selector | filters | settings | sql-mistake | outline | remote-path | request) longest=200 ;;
    remote | git-log | source | symbol | callgrind | csv | folded | heaptrack | manifest | perf | rprof | go-* | cargo-bench | *-csv) longest=4096 ;; # Any first lines will do, and are far quicker.
    jfr) longest=131072 ;;
    *) longest=65536 ;;
    esac
    "$directory/fuzz" -entropic_scale_per_exec_time=1 --target="$target" -max_total_time="$seconds" -max_len="$longest" -timeout=60 -malloc_limit_mb=512 \
        -print_final_stats=1 -artifact_prefix="$directory/$target-" "$corpus" >"$log" 2>&1 && outcome=passed || outcome="FAILED, see $log"
    [ "$outcome" = passed ] || status=1
    echo "$target: $(sed -n 's/^stat::number_of_executed_units: *//p' "$log") inputs, $outcome"
done
exit "$status"
