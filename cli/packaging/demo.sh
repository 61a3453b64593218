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
printf '\n# %s\n' "A nightly job imports the night's CPU profile of a Go program, and checks it. Here are 24 nights."
alarms=
for night in fixtures/nightly/night-*.pb.gz; do
    profdb import "$night" --benchmark nightly 2>/dev/null
    status=0
    report=$(profdb check) || status=$?
    case $status in
    0) ;;
    1) alarms="$alarms ${night##*/}" && printf '\n$ profdb import %s --benchmark nightly\n$ profdb check\n%s\n' "$night" "$report" ;;
    *) exit 1 ;;
    esac
done
printf '\n# The job failed on:%s\n' "$alarms"
if [ "$alarms" != " night-13.pb.gz night-19.pb.gz" ]; then
    echo "The demo stops: the source changed on nights 13 and 19, and on no other." >&2
    exit 1
fi

show "What is there to decide on?" \
    "profdb findings --status open"
show "When did that function change?" \
    "profdb history main.dedupeIDs --limit 14"
show "Where did the time go last night?" \
    "profdb top latest --limit 8"
show "Which functions vary most from night to night?" \
    "profdb sql 'SELECT function, min(self) / 1e9 AS least_seconds, max(self) / 1e9 AS most_seconds
              FROM flat_profile WHERE metric = :metric
              GROUP BY function ORDER BY max(self) - min(self) DESC LIMIT 5' --param metric=cpu"
show "What changed between nights 8 to 12 and nights 13 to 17?" \
    "profdb diff 8..12 13..17 --limit 5"

export PROFDB="$1/demo-words.db"
rm -rf "$PROFDB" "$1/demo-words"
printf '\n$ export PROFDB=%s\n' "$PROFDB"
show "Another project: a repository of a small C program, and callgrind's counts of three of its commits." \
    "sh fixtures/history/repository.sh $1/demo-words && profdb import --manifest fixtures/history/nights.csv --benchmark words"
show "The last night fails. Seven commits came in that day." \
    "profdb check --repo $1/demo-words" 1
finding=$(profdb sql --format tsv "SELECT id FROM findings WHERE status = 'open'" | tail -n 1)
show "The code that grew was inlined, and the message of its commit gives nothing away." \
    "profdb suspects $finding --repo $1/demo-words --limit 2"
printf '\n# The guilty commit: '
git -C "$1/demo-words" log -1 --format='%h by %an, "%s"' \
    "$(profdb suspects "$finding" --repo "$1/demo-words" --format tsv | sed -n 2p | cut -f 2)"
