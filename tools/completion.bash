# shellcheck shell=bash
# Completion for facekit. It reads the command's own --help, so it knows every subcommand and option.
_facekit() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=("$1") word help subcommands words
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    help=$("${command[@]}" --help 2>/dev/null)
    subcommands=$(sed -En '/^subcommands:/I,$ s/^  ([a-z]+) .*/\1/p' <<<"$help")
    if [ "$word" = "$current" ] || ! grep -qxFe "$word" <<<"$subcommands"; then
      break
    fi
    command+=("$word")
  done
  if [[ $current == -* ]]; then
    words=$(grep -E '^ {2,10}-' <<<"$help" | grep -oE '^[ ,a-z-]+' | grep -oE -- '--[a-z-]+')
  elif [[ $previous == --* ]]; then
    words=$(sed -En "s/^ +$previous [A-Z]+:\{([^}]*)\}.*/\1/p" <<<"$help" | tr , ' ')
  else
    words=$subcommands
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _facekit facekit
