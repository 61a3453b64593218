#compdef profdb
# Zsh completion for profdb. The program says what can follow; none of it is evaluated here.

local answer result=1
local -a names
# A warehouse that is locked or far away must not hold up the prompt.
answer=$(timeout 1 ${${(Q)words[1]}/#\~/$HOME} --complete zsh "${words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null) ||
    answer=files
names=(${(f)answer})
shift names
_describe profdb names && result=0
if [[ $answer == files* ]]; then
    compset -P 1 '--*='
    _files && result=0
fi
return result
