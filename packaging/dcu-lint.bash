# shellcheck shell=bash
# Bash completion for dcu-lint. Options, checks and targets come from the program itself.

_dcu_lint_words() {
  local program=$1 option=$2
  case $option in
  --checks | explain) "$program" --no-config --list-checks | cut -d' ' -f1 ;;
  --target) "$program" --list-targets | cut -d' ' -f1 ;;
  --format) echo text json sarif github gitlab html ;;
  --lang) echo en zh ;;
  --fail-on) echo error warning never ;;
  --color) echo auto always never ;;
  --backend) echo auto hip cuda sim ;;
  -) "$program" --help | grep -oE '^  -[-A-Za-z]+' ;;
  esac
}

_dcu_lint() {
  local program=${COMP_WORDS[0]/#\~/$HOME}
  local current=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} prefix='' words
  # Bash makes three words of --format=json.
  if [[ $current == = ]]; then
    current=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  elif [[ $current == -* && $option != --checks ]]; then
    option=-
  fi
  if [[ $option == --checks && $current =~ ^(.*,)?-? ]]; then
    prefix=${BASH_REMATCH[0]}
  elif [[ $option == --target && $current == *,* ]]; then
    prefix=${current%,*},
  fi
  words=$(_dcu_lint_words "$program" "$option" 2>/dev/null)
  mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$words" -- "${current#"$prefix"}")
  if [[ $COMP_CWORD == 1 && $option != - ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W 'verify port init server explain' -f -- "$current")
  fi
}

complete -o default -F _dcu_lint dcu-lint
