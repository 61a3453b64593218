#!/bin/sh
# judge.sh night PROFILE [--results FILE]     pull, import, check, push
# judge.sh change PROFILE [--results FILE]    pull and check; nothing is stored
# judge.sh start PROFILE [--results FILE]     import and push: one of a benchmark's first runs
# It runs in a full clone, with $REMOTE and $BENCHMARK set. It exits with 1 if the check fails, and with 2 on an error.
set -eu
task=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PROFDB="$scratch/profiles.db"

pull() {
    profdb pull "$REMOTE" --benchmark "$BENCHMARK" --last 30
}

import() {
    profdb import "$@" --benchmark "$BENCHMARK" --name "$(date -u +%F)" --commit "$(git rev-parse HEAD)"
}

# With --must-see, too few runs fail the check, and so do runs that could not show a change of that many percent.
check() {
    profdb check "$@" --benchmark "$BENCHMARK" --must-see "${MUST_SEE:-50}" --repo . --format "${FORMAT:-markdown}"
}

status=0
case $task in
night)
    pull
    import "$@"
    check || status=$?
    profdb push "$REMOTE" # A night that fails is kept too, or tomorrow would raise the same alarm.
    ;;
change)
    pull
    check "$@" --max-age "${MAX_AGE:-7d}"
    ;;
start)
    import "$@"
    profdb push "$REMOTE"
    ;;
*)
    echo "judge.sh: the first word is night, change or start" >&2
    status=2
    ;;
esac
exit "$status"
