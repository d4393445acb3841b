# Completion of limbsmith for bash.

_limbsmith() {
    local word=${COMP_WORDS[COMP_CWORD]} words=() each kind value rest
    # Bash cuts --target=avx2 into three words.
    for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $each == = ]] || words+=("$each")
    done
    [[ $word == = ]] && word=
    word=${word#[\"\']}
    COMPREPLY=()
    while IFS=$'\t' read -r kind value rest; do
        case $kind in
        plain) COMPREPLY+=("$value") ;;
        file | dir)
            compopt -o filenames 2>/dev/null
            while IFS= read -r value; do
                COMPREPLY+=("$value")
            done < <(compgen "-${kind:0:1}" -- "${word//\\/}")
            ;;
        esac
    done < <(_LIMBSMITH_COMPLETE=1 "${1/#\~\//$HOME/}" ${words[@]+"${words[@]}"} "$word" 2>/dev/null)
}

complete -F _limbsmith limbsmith
