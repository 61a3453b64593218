#!/bin/sh
# demo.sh BUILD: imports a nightly series into BUILD/demo.db, and finds its two regressions.
set -eu
PATH=$(cd "$1" && pwd):$PATH
export PROFDB="$1/demo.db"
rm -f "$PROFDB" "$PROFDB-journal"

# show REMARK COMMAND [STATUS]
show() {
    printf '\n# %s\n$ %s\n' "$1" "$2"
    status=0
    sh -c "$2" 2>&1 || status=$?
    if [ "$status" != "${3:-0}" ]; then
        echo "The demo stops: that command exited with $status, not with ${3:-0}." >&2
        exit 1
    fi
}

echo "\$ export PROFDB=$PROFDB"
show "Keep 24 nights of a Go program's CPU profiles." \
    "profdb import fixtures/nightly/*.pb.gz --benchmark nightly"
show "The latest runs." \
    "profdb runs --limit 5"
show "Where did the time go last night?" \
    "profdb top latest --limit 8"
show "Which functions vary most from night to night?" \
    "profdb sql 'SELECT function, min(self) / 1e9 AS least_seconds, max(self) / 1e9 AS most_seconds
              FROM flat_profile WHERE metric = :metric
              GROUP BY function ORDER BY max(self) - min(self) DESC LIMIT 5' --param metric=cpu"
show "What changed between nights 8 to 12 and nights 13 to 17?" \
    "profdb diff 8..12 13..17 --limit 5"
show "A nightly job would have stopped on night 13, with exit status 1..." \
    "profdb check night-13.pb.gz" 1
show "...and on night 19." \
    "profdb check night-19.pb.gz" 1
show "The whole history at once." \
    "profdb changes --benchmark nightly"
