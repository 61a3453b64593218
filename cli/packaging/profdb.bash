# shellcheck shell=bash
# Bash completion for profdb. The program says what can follow, already quoted; none of it is evaluated here.
_profdb() {
    local answer lines ending
    # A warehouse that is locked or far away must not hold up the prompt.
    answer=$(timeout 1 "${1/#\~/$HOME}" --complete bash "${COMP_LINE:0:COMP_POINT}" 2>/dev/null && echo .) ||
        answer=$'files\n.'
    mapfile -t lines <<<"${answer%$'\n.'}"
    [[ ${lines[0]} == files ]] && compopt -o default
    COMPREPLY=()
    for ending in "${lines[@]:1}"; do
        COMPREPLY+=("$2$ending")
    done
}
complete -F _profdb profdb
