# Sourced by a CLI's hook command, with the event's name as $1 and its payload on stdin. With "wait" as $2,
# it then waits for the user's decision. With "review", it waits for checks, if the host has asked for that.
# It needs no running host: the payload waits in the spool until one commits it.
exec 2>/dev/null
folder=${REINS_HOOK%/*}
event=$1
mode=$2

# Holds the CLI back while one of its hooks waits for the user.
if [ "$mode" = pause ]; then
  while read -r _; do :; done
  for bell in "$folder"/bell.*; do
    waiter=${bell##*.}
    while [ -p "$bell" ] && kill -0 "${waiter%_*}"; do sleep 1; done
  done
  exit 0
fi

# The first process to report owns the launch while it lives, so an agent that it starts cannot speak for it.
owner=
read -r owner <"$folder/owner"
if [ "$owner" != "$PPID" ]; then
  if [ -n "$owner" ] && kill -0 "$owner"; then
    cat >/dev/null
    exit 0
  fi
  echo "$PPID" >"$folder/owner"
fi

umask 077
set -- "$folder"/spool/*
name=$#.$$.$event
bell=
if [ $# -ge 1000 ]; then
  # Past this many waiting events, only the latest of each kind is kept.
  name=latest.$event
elif { [ "$mode" = wait ] && [ ! -f "$folder/answers/$event" ]; } ||
  { [ "$mode" = review ] && [ -f "$folder/review" ]; }; then
  # The time tells this hook from an earlier one with the same pid.
  waiter=$$_$(date +%s)
  mkfifo "$folder/bell.$waiter" && bell=$folder/bell.$waiter name=$#.$waiter.$event && command exec 3<>"$bell"
fi

# printf is built in, so the token is in no argv.
{ printf '%s\n' "$REINS_TOKEN"; cat; } >"$folder/incoming.$$" && mv -f "$folder/incoming.$$" "$folder/spool/$name" || bell=
# Nothing watches the spool of a remote machine.
[ ! -f "$folder/pane.sh" ] || /bin/sh "$folder/pane.sh" ring >/dev/null

[ ! -f "$folder/answers/$event" ] || cat "$folder/answers/$event"
[ "$bell" ] || exit 0

# Rings after a day, when the hook or its CLI has gone, or when the user has attached to tmux by hand.
# A review goes on only while the host renews its lease, and after a lapse none waits until the host asks again.
(
  trap 'kill $!; exit' TERM
  rounds=43200 lapses=0
  while kill -0 $$ && kill -0 "$PPID" && [ -p "$bell" ] && [ $((rounds -= 1)) != 0 ]; do
    if [ "$mode" = wait ]; then
      [ -f "$folder/pane.sh" ] && /bin/sh "$folder/pane.sh" watched && break
    elif [ -f "$bell.lease" ]; then
      rm "$bell.lease" && lapses=0
    elif [ $((lapses += 1)) -gt 3 ]; then
      rm -f "$folder/review"
      break
    fi
    sleep 2 &
    wait $!
  done
  echo >&3
) >/dev/null &
trap 'kill $!; rm -f "$bell"; exit 0' HUP INT TERM
read -r _ <&3
kill $!

# The bell carries no decision, because a read-only sandbox can still write to a FIFO. Whoever removes the
# answer's file has it: this hook, or a host that has given up.
answer=$(cat "$bell.answer") && rm "$bell.answer" && printf %s "$answer"
rm -f "$bell" "$bell.lease"
