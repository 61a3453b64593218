# shellcheck shell=sh
# What the benchmarks share. The script's first argument is the build directory.
export LC_ALL=C
build=$(cd "$1" && pwd)
PATH=$build:$build/tests/bench:$PATH
failures=$build/bench/failures
mkdir -p "$build/bench"
rm -f "$failures"

# once COMMAND...: prints "MILLISECONDS MB". Exit status 1 is a regression found, and no failure.
once() {
    figures=$(measure "$@" 2>"$build/bench/messages") || [ $? = 1 ] || {
        echo "$* failed: $(head -n 1 "$build/bench/messages")" >>"$failures"
        figures="0 0"
    }
    echo "$figures"
}

least() {
    sort -n | head -n 1
}

# best once COMMAND..., or best FUNCTION that calls `once`: the line with the least time.
best() {
    for _ in $(seq "$REPEATS"); do
        "$@"
    done | least
}

# row LABEL BASE MEASURED, each a line of `once`
row() {
    echo "$2 $3" | LABEL=$1 awk '{
        printf "%-44s", ENVIRON["LABEL"]
        if ($1 && $3) printf "%11.1f %11.1f %7.2f %8d\n", $1, $3, $3 / $1, $4; else print "     failed"
    }'
}

# heading LABEL BASE MEASURED
heading() {
    printf '\n%-44s%11s %11s %7s %8s\n' "$1" "$2" "$3" ratio 'peak MB'
}

megabytes() {
    wc -c <"$1" | awk '{ printf "%.1f MB", $1 / 1e6 }'
}

finish() {
    printf '\nWall times in milliseconds, the least of %s.\n' "$REPEATS"
    [ ! -f "$failures" ] || { uniq "$failures" >&2 && exit 1; }
}
