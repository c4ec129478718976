// Each shell's side of completion. It passes on the line as text, and takes the reply as text: nothing is evaluated.
import type { Shell } from "../commands.js";

/** The scripts call the command with this. `reply.ts` has what follows it, and what comes back. */
export const COMPLETION_REQUEST = "__complete";

export function completionScript(shell: Shell): string {
  return { bash, zsh, fish }[shell]();
}

function bash(): string {
  return `_streamop() {
  local kind offer
  COMPREPLY=()
  {
    IFS= read -r kind
    while IFS= read -r offer; do COMPREPLY+=("$offer"); done
  } < <(streamop ${COMPLETION_REQUEST} bash "\${COMP_LINE:0:COMP_POINT}" "\${COMP_LINE:COMP_POINT}" "$2" 2>/dev/null </dev/null)
  if [[ $kind == words ]]; then compopt +o default 2>/dev/null; fi
  return 0
}
complete -o default -F _streamop streamop
`;
}

function zsh(): string {
  return `#compdef streamop
_streamop() {
  local -a lines offers
  local before="\${(j: :)words[1,CURRENT-1]} \${words[CURRENT]}" after=" \${(j: :)words[CURRENT+1,-1]}"
  lines=("\${(@f)$(streamop ${COMPLETION_REQUEST} zsh "$before" "$after" 2>/dev/null </dev/null)}")
  if [[ $lines[1] != words ]]; then
    compset -P '*='
    _files
    return
  fi
  offers=("\${(@)lines[3,-1]}")
  _describe value offers -p "$lines[2]"
}
if [[ $funcstack[1] == _streamop ]]; then _streamop "$@"; else compdef _streamop streamop; fi
`;
}

/** Fish shows a completion nothing of the line past the word in hand. */
function fish(): string {
  return `function __streamop_has_words
  set -l before (commandline -cp | string collect)
  set -g __streamop_reply (streamop ${COMPLETION_REQUEST} fish "$before" 2>/dev/null </dev/null)
  test "$__streamop_reply[1]" = words
end
complete -c streamop -e
complete -c streamop -n __streamop_has_words -f -a '$__streamop_reply[2..]'
`;
}
