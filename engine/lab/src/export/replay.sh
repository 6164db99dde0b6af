#!/usr/bin/env bash
# Replays steps from Resplay on a real Redis, with one redis-cli for each client.
#
#   bash THIS-FILE HOST PORT [--even-with-data | --flush]
#
# The steps are at the end of this file. None is sent if one would touch what they did not make themselves. Their keys
# and libraries stay. Settings are set back, and a script of theirs that still runs is killed.
#
#   --even-with-data   Run beside the keys and libraries that the server holds.
#   --flush            The whole server is yours: erase all that it holds, and send every step.
#
# Waits are real: LONGEST_WAIT=5 cuts them to 5 seconds. A password goes in REDISCLI_AUTH.
# shellcheck disable=SC1003,SC1112,SC2016,SC2317,SC2329
set -u

fail() {
  printf '%s\n' "$1" >&2
  exit 2
}

option=${3:-}
[[ $# == 2 || ($# == 3 && ($option == --even-with-data || $option == --flush)) ]] ||
  fail "Usage: bash $0 HOST PORT [--even-with-data | --flush]"
[[ ${LONGEST_WAIT:-0} =~ ^[0-9]+$ ]] || fail 'LONGEST_WAIT is a whole number of seconds.'
cli=(redis-cli -h "$1" -p "$2")

# ask WORD...
ask() { "${cli[@]}" --raw "$@" 2>&1; }

keyspace=$(ask INFO keyspace)
[[ $keyspace == *'# Keyspace'* ]] || fail "No Redis answers at $1:$2: $keyspace"
[[ -n $option || ($keyspace != *keys=* && $(ask FUNCTION LIST) != *library_name*) ]] ||
  fail "The Redis at $1:$2 holds data. To run these steps beside it, add --even-with-data."

names=() pids=() shown=() script_sent_at=() settings=() values=()
origin=0 refusals=0 sleeper=''

# A STEP is how many lines below `begin` it stands.

# refuse STEP CAUSE
refuse() {
  printf '%s:%d: %s\n' "$0" $((origin + $1)) "$2" >&2
  refusals=$((refusals + 1))
}

# needs_flush STEP CAUSE
needs_flush() {
  [[ $option == --flush ]] || refuse "$1" "$2. If the whole server is yours to erase, add --flush"
}

# always_refuse_if STEP DATABASE QUESTION BAD-SIGN CAUSE. Only an error begins with a capital.
always_refuse_if() {
  local answer
  answer=$(printf '%s\n' "$3" | ask -n "$2")
  if LC_ALL=C grep -Eiq -e "$4" <<<"$answer"; then
    refuse "$1" "$5"
  elif [[ $answer == [[:upper:]]* ]]; then
    refuse "$1" "$3 gave $answer"
  fi
}

refuse_if() { [[ $option == --flush ]] || always_refuse_if "$@"; }

# Another program may have made a key, or begun to listen, since the start.
stop_if() {
  has_script || refuse_if "$@"
  ((refusals == 0)) || fail 'That step and the rest were not sent.'
}

# keep SETTING
keep() {
  local answer
  answer=$(ask CONFIG GET "$1")
  [[ $answer != [[:upper:]]* ]] || fail "CONFIG GET gave $answer, so $1 could not be set back. Nothing was sent."
  [[ -z $answer ]] || settings+=("$1") values+=("$(sed 1d <<<"$answer")")
}

begin() {
  ((refusals == 0)) || fail 'Nothing was sent.'
  folder=$(mktemp -d) || exit
  trap tidy EXIT
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 141' PIPE
  trap 'exit 143' TERM
  [[ $option == --flush ]] || return 0
  [[ $(ask FLUSHALL) == OK ]] || fail 'The server refused FLUSHALL.'
  ask SCRIPT FLUSH >/dev/null
  ask FUNCTION FLUSH >/dev/null
}

tidy() {
  local at status=$?
  trap '' HUP INT PIPE TERM
  end_script || status=2
  kill ${pids[@]+"${pids[@]}"} ${sleeper:+"$sleeper"} 2>/dev/null
  [[ $option != --flush ]] || ask CLIENT UNPAUSE >/dev/null
  for ((at = 0; at < ${#settings[@]}; at++)); do
    set_back "${settings[at]}" "${values[at]}" || status=2
  done
  rm -rf "$folder"
  exit "$status"
}

# Whether a script of ours has no reply yet. While another program's runs, ours are soon refused.
has_script() {
  local client
  for client in "${!script_sent_at[@]}"; do
    (($(wc -l <"$folder/$client.out") == script_sent_at[client])) && return 0
  done
  return 1
}

end_script() {
  local answer deadline=$((SECONDS + 60))
  while has_script && answer=$(ask PING) && [[ $answer == BUSY* ]]; do
    ((SECONDS < deadline)) || { echo 'A script of these steps still runs, and cannot be killed.' >&2 && return 1; }
    settle
    has_script || break
    if [[ $answer == *'FUNCTION KILL'* ]]; then ask FUNCTION KILL; else ask SCRIPT KILL; fi >/dev/null
  done
  return 0
}

# set_back SETTING VALUE
set_back() {
  local answer deadline=$((SECONDS + 5))
  while answer=$(ask CONFIG SET "$1" "$2") && [[ $answer == BUSY* ]] && ((SECONDS < deadline)); do settle; done
  [[ $answer == OK ]] || { printf 'Still to do: CONFIG SET %s "%s"\n%s\n' "$1" "$2" "$answer" >&2 && return 1; }
}

# name CLIENT NAME
name() { names[$1]=$2; }

# join CLIENT DATABASE. Its input is also open for writing, so that it never ends.
join() {
  mkfifo "$folder/$1.in"
  : >"$folder/$1.out"
  "${cli[@]}" -n "$2" --no-raw <>"$folder/$1.in" >>"$folder/$1.out" 2>&1 &
  pids[$1]=$! shown[$1]=0
  echo PING >"$folder/$1.in"
  await "$1" 1 1500
  shown[$1]=$count
}

leave() {
  show "$1"
  kill "${pids[$1]}" 2>/dev/null
  wait "${pids[$1]}" 2>/dev/null
  unset "pids[$1]"
  rm "$folder/$1.in"
  # A script outlives its client, and is then known as that of client 0.
  if (($(wc -l <"$folder/$1.out") == ${script_sent_at[$1]:--1})); then
    : >"$folder/0.out"
    script_sent_at[0]=0
  fi
  unset "script_sent_at[$1]"
  settle
}

forget_script() { unset 'script_sent_at[0]'; }

# send CLIENT COMMAND. With a count before it, redis-cli takes no word (exit, connect) as meant for itself.
send() {
  printf '%s> %s\n' "${names[$1]}" "$2"
  kill -0 "${pids[$1]}" 2>/dev/null || fail "${names[$1]} has lost its connection."
  printf '1 %s\n' "$2" >"$folder/$1.in"
}

send_script() {
  script_sent_at[$1]=$(($(wc -l <"$folder/$1.out")))
  send "$@"
}

send_kill() {
  [[ $option == --flush ]] || has_script || [[ $(ask PING) != BUSY* ]] ||
    fail "$0:${BASH_LINENO[0]}: the running script is another program's. That step and the rest were not sent."
  send "$@"
}

# await CLIENT LINES TRIES, at 50 tries a second. It leaves the number of lines so far in `count`.
await() {
  local try
  for ((try = 0; try < $3; try++)); do
    count=$(($(wc -l <"$folder/$1.out")))
    ((count >= shown[$1] + $2)) && return
    sleep 0.02
  done
  return 1
}

# hear CLIENT LINES. Resplay gave that many lines, and this server may give fewer.
hear() {
  if await "$1" 1 1500; then await "$1" "$2" 50; else echo "(${names[$1]} got no reply here, unlike in Resplay)"; fi
  show "$1"
}

# show CLIENT
show() {
  local line
  count=$(($(wc -l <"$folder/$1.out")))
  ((count > shown[$1])) || return 0
  while IFS= read -r line; do
    printf '%s< %s\n' "${names[$1]}" "$line"
  done < <(sed -n "$((shown[$1] + 1)),${count}p" "$folder/$1.out")
  shown[$1]=$count
}

# Nothing shows when the server has taken a command that blocks, or has seen a client go.
settle() { sleep 0.2; }

# pass SECONDS
pass() {
  local seconds=$1
  if [[ -n ${LONGEST_WAIT:-} ]] && ((${seconds%.*} >= 10#$LONGEST_WAIT)); then seconds=$LONGEST_WAIT; fi
  ((10#${seconds%.*} < 5)) || echo "(waiting $seconds seconds)"
  # A signal ends `wait` at once, but not `sleep`.
  sleep "$seconds" &
  sleeper=$!
  wait "$sleeper"
  sleeper=''
}

finish() {
  local client
  for client in "${!pids[@]}"; do show "$client"; done
}

# What the steps need of the server and, after `begin`, the steps.
