#compdef limbsmith
# Completion of limbsmith for zsh.

_limbsmith() {
    local line word=${(Q)PREFIX}
    local -a answer parts offers
    answer=(${(f)"$(_LIMBSMITH_COMPLETE=1 ${(Q)~words[1]} "${(@Q)words[2,CURRENT-1]}" "$word" 2>/dev/null)"})
    [[ $word == --*=* ]] && compset -P 1 '*='
    for line in $answer; do
        parts=("${(@ps:\t:)line}")
        case $parts[1] in
        plain) offers+=("${parts[2]//:/\\:}${parts[3]:+:$parts[3]}") ;;
        file) _files; return ;;
        dir) _files -/; return ;;
        esac
    done
    _describe limbsmith offers
}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    _limbsmith "$@"
else
    (( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }
    compdef _limbsmith limbsmith
fi
