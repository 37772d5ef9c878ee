# shellcheck shell=bash
# Bash completion for gridbatch. The build appends _gridbatch_look_up, made from the command's
# tables: given "COMMAND OPTION", it sets `kind` and `words`, or fails if that takes no value.

_gridbatch_choose() {
    local command=${COMP_WORDS[1]} previous=${COMP_WORDS[COMP_CWORD - 1]} word
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        _gridbatch_look_up command
        return
    fi
    for word in "${COMP_WORDS[@]:2:COMP_CWORD-2}"; do
        if [[ $word == -- ]]; then
            kind=files
            [[ $previous == -- ]] && _gridbatch_look_up "$command --"
            return
        fi
    done
    # Bash splits --option=value into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if [[ $previous == -* ]] && _gridbatch_look_up "$command $previous"; then
        return
    elif [[ $current == -* ]]; then
        _gridbatch_look_up "$command option"
    else
        _gridbatch_look_up "$command operand"
    fi
}

_gridbatch() {
    local current=${COMP_WORDS[COMP_CWORD]} kind='' words=''
    _gridbatch_choose
    COMPREPLY=()
    # Readline itself is best at file names that need quoting.
    case $kind in
    files) compopt -o default ;;
    directories) compopt -o dirnames ;;
    programs)
        compopt -o default
        [[ $current == */* ]] || mapfile -t COMPREPLY < <(compgen -c -- "$current")
        ;;
    words) mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current") ;;
    esac
}

complete -F _gridbatch gridbatch
