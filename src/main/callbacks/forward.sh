# Sourced by a CLI's hook command, with the event's name as $1 and its payload on stdin.
# It needs no running host: the payload waits in the spool until one commits it.
exec 2>/dev/null
folder=${REINS_HOOK%/*}
event=$1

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

# Past 1000 waiting events, only the latest of each kind is kept.
set -- "$folder"/spool/*
name=$#.$$.$event
[ $# -lt 1000 ] || name=latest.$event

umask 077
# printf is built in, so the token is in no argv.
{ printf '%s\n' "$REINS_TOKEN"; cat; } >"$folder/incoming.$$" && mv -f "$folder/incoming.$$" "$folder/spool/$name"
# Nothing watches the spool of a remote machine.
[ ! -f "$folder/pane.sh" ] || /bin/sh "$folder/pane.sh" ring >/dev/null

[ ! -f "$folder/answers/$event" ] || cat "$folder/answers/$event"
