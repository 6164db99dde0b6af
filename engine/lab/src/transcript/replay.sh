#!/usr/bin/env bash
# Replays steps from Resplay on a real Redis, with one redis-cli for each client.
#
#   bash THIS-FILE HOST PORT [--even-with-data]
#
# It sends the commands at the end of this file, a PING on each new connection, and INFO once. It flushes nothing
# unless a step does. Waits are real: LONGEST_WAIT=5 cuts them to 5 seconds. A password goes in REDISCLI_AUTH.
# shellcheck disable=SC2016,SC2317,SC2329
set -u

fail() {
  printf '%s\n' "$1" >&2
  exit 2
}

[[ $# == 2 || ($# == 3 && $3 == --even-with-data) ]] || fail "Usage: bash $0 HOST PORT [--even-with-data]"
[[ ${LONGEST_WAIT:-0} =~ ^[0-9]+$ ]] || fail 'LONGEST_WAIT is a whole number of seconds.'
cli=(redis-cli -h "$1" -p "$2")
keyspace=$("${cli[@]}" INFO keyspace 2>&1)
[[ $keyspace == *'# Keyspace'* ]] || fail "No Redis answers at $1:$2: $keyspace"
[[ $# == 3 || $keyspace != *keys=* ]] ||
  fail "The Redis at $1:$2 holds data, which these steps may change. To go on, add --even-with-data."

folder=$(mktemp -d) || exit
names=() pids=() shown=()
trap 'kill ${pids[@]+"${pids[@]}"} 2>/dev/null; rm -rf "$folder"' EXIT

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
  settle
}

# send CLIENT COMMAND. With a count before it, redis-cli takes no word (exit, connect) as meant for itself.
send() {
  printf '%s> %s\n' "${names[$1]}" "$2"
  kill -0 "${pids[$1]}" 2>/dev/null || fail "${names[$1]} has lost its connection."
  printf '1 %s\n' "$2" >"$folder/$1.in"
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
  sleep "$seconds"
}

finish() {
  local client
  for client in "${!pids[@]}"; do show "$client"; done
}

# The steps.
