#!/bin/sh
# A plugin's worker with no SDK, for faults. It logs the configs and events that it is given, and
# runs a script from its folder at three points: start.sh, config.sh, and act.sh for an action or a job.
say() { printf '{"jsonrpc":"2.0",%s}\n' "$1"; }
# ask calls the host, and makes the whole answer the result.
ask() {
  say "\"id\":\"own\",\"method\":\"$1\",\"params\":$2"
  read -r result
}
hook() {
  # shellcheck source=/dev/null
  if [ -f "$1.sh" ]; then . "./$1.sh"; fi
}

while read -r line; do
  id=${line#*\"id\":}
  result=null
  case $line in
  *'"method":"initialize"'*) hook start && result='{"ok":true,"supportedMethods":["configChanged"]}' ;;
  *'"method":"configChanged"'*) printf '%s\n' "$line" >&2 && hook config ;;
  *'"method":"onEvent"'*) printf '%s\n' "$line" >&2 ;;
  *'"method":"performAction"'* | *'"method":"runJob"'*) hook act ;;
  *'"method":"health"'*) result='{"status":"ok"}' ;;
  esac
  say "\"id\":${id%%,*},\"result\":$result"
done
