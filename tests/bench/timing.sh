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

# time_queries FILE DB NAME=VALUE...: each query of the file, in sqlite3 where that is installed, and in profdb sql.
time_queries() {
    queries=$1 queried=$2
    shift 2
    : >"$build/bench/parameters.sql"
    for parameter; do
        echo ".parameter set :${parameter%%=*} '${parameter#*=}'" >>"$build/bench/parameters.sql"
        set -- "$@" --param "$parameter"
        shift
    done
    heading "$(basename "$queried"), $(megabytes "$queried")" sqlite3 profdb
    for number in $(seq 2 "$(awk -v RS= 'END { print NR }' "$queries")"); do
        awk -v RS= "NR == $number" "$queries" >"$build/bench/query.sql"
        title=$(sed -n '1s/^-- //p' "$build/bench/query.sql")
        ours=$(best once profdb sql --db "$queried" --file "$build/bench/query.sql" "$@")
        if [ "$title" = "${title% (profdb)}" ] && command -v sqlite3 >/dev/null; then
            row "  $title" "$(best once sqlite3 "$queried" ".read '$build/bench/parameters.sql'" ".read '$build/bench/query.sql'")" "$ours"
        else
            echo "$ours" | LABEL="  ${title% (profdb)}" awk '{ printf "%-44s%11s %11.1f %7s %8d\n", ENVIRON["LABEL"], "", $1, "", $2 }'
        fi
    done
}
