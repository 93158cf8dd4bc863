# All that is done to one launch on its host. The first argument names one of the functions below.
# Each launch has its own copy, after lines that set $folder, $tmux, $server and $window, so a later release can
# still follow it. A keeper that runs it sets $boundary, which separates the parts of an answer.
cd "$folder" || exit
unset TMUX TMUX_TMPDIR
target="=reins:=$window"

# The log is kept to about this size, in files that are named for the offset at which they begin.
LOG_BYTES=4194304
MAX_MODES=256

call_tmux() { "$tmux" -u -f /dev/null -L "$server" "$@"; }

# $1: columns, $2: rows, $3: rows of scrollback, $4: the shell line that records, $5: the colours.
start() {
  uname -n >node
  cd /
  # Another launch may create the session, or the last one take it away, between two tries.
  for how in 'new-window -t =reins:' 'new-session -s reins' 'new-window -t =reins:' 'new-session -s reins'; do
    # One list of commands runs before tmux reads any output, so the log misses none.
    complaint=$(call_tmux set -g status off \; set -g prefix None \; set -s escape-time 0 \; \
      set -g default-size "$1x$2" \; set -g history-limit "$3" \; set -g window-style "$5" \; \
      $how -d -n "$window" /bin/sh "$folder/pane.sh" run \; \
      resize-window -t "$target" -x "$1" -y "$2" \; pipe-pane -t "$target" "$4" 2>&1 </dev/null) && return
    call_tmux kill-window -t "$target" 2>/dev/null && break
  done
  echo "tmux said: $complaint" >&2
  return 1
}

# The pane's first process. It outlives the program, so that the last screen and the exit code wait for Reins.
run() {
  echo $$ >holder
  exec 3>&2 2>/dev/null
  trap : INT QUIT
  (exec env -i /bin/sh "$folder/command.sh" 2>&3 3>&-)
  echo $? >exiting && mv exiting exit
  stty raw -echo
  ring
  while read -r _; do :; done
}

# Every control client hears of a rename, in order with the pane's output, even if the name stays the same.
ring() { call_tmux rename-window -t "$target" "$window"; }

# Whether somebody has attached by hand, and has this window in front of them.
watched() { call_tmux list-clients -F '#{client_control_mode} #{window_name}' | grep -qxF "0 $window"; }

# Prints the pid of the pane's first process, if it is alive.
holder() {
  read -r pid <holder || return
  { cat "/proc/$pid/cmdline" || ps -ww -o args= -p "$pid"; } | grep -qF "${folder##*/}" && echo "$pid"
}

# Prints the leader of the terminal session, while the program runs in it.
leader() { [ -f exit ] || holder; }

locate() {
  read -r node <node
  if [ "$node" ] && [ "$node" != "$(uname -n)" ]; then
    echo "away It was started on $node, and this name now leads to $(uname -n)."
  elif pane=$(call_tmux list-panes -t "$target" -F '#{pane_id} #{window_id} #{pane_tty} #{version}' 2>&1); then
    tries=100
    until [ -s pid ] || [ $((tries -= 1)) = 0 ]; do sleep 0.01; done
    read -r pid <pid
    echo "here $pane $pid"
  elif holder >/dev/null; then
    echo "away It is still running, but tmux said: $pane"
  else
    echo gone
  fi
}

foreground() {
  read -r pid <pid
  if read -r stat <"/proc/$pid/stat"; then
    set -- ${stat##*) }
    echo "$3 $6"
  else
    ps -o pgid= -o tpgid= -p "$pid"
  fi
}

# Prints the exit code if there is one, then the name and text of the oldest $1 hook events, cut at $2 bytes.
collect() {
  cat exit
  set -- "$1" "$2" spool/*
  [ -f "$3" ] || return
  for name in $(ls -tr spool | head -n "$1"); do
    printf %s "$boundary$name$boundary"
    head -c "$2" "spool/$name"
  done
}

forget() { cd spool && rm -f -- "$@"; }

# Keeps the last of each sequence that sets a mode or reports a state, which tmux does not remember.
distil() {
  LC_ALL=C awk 'BEGIN { RS = "\033" }
    match($0, /^(\[\?[0-9;]+[hl]|\[[<>=][0-9;]*u|\[[0-9] q|\]7501;state=[ -~]*)/) {
      key = text = substr($0, 1, RLENGTH)
      if (text ~ /^\]/) key = match(text, /:id=[^:]*/) ? substr(text, RSTART, RLENGTH) : "main"
      last[key] = NR " \033" text
    }
    END { for (key in last) print last[key] }' | sort -n | tail -n $MAX_MODES | cut -d ' ' -f 2-
}

# Copies the pane's output into the log. dd writes what it reads at once, where head would wait for more.
record() {
  umask 077
  mkdir log
  end=0
  set --
  while dd bs=16384 count=256 of=log/$end && size=$(($(wc -c <log/$end))) && [ $size != 0 ]; do
    set -- "$@" $end
    end=$((end + size))
    while [ $# -gt 1 ] && [ $((end - $2)) -ge $LOG_BYTES ]; do
      cat modes "log/$1" | distil >distilled && mv distilled modes
      rm "log/$1"
      shift
    done
  done 2>/dev/null
}

# Sets $files, and the offsets $begin and $end.
measure() {
  files=$(ls log | sort -n)
  begin= end=0
  for last in $files; do : "${begin:=$last}"; done
  [ "$begin" ] && end=$((last + $(wc -c <"log/$last")))
}

length() {
  measure
  echo $end
}

modes() {
  measure
  { cat modes; cd log && cat $files; } | distil
}

# Prints the log from the offset $1, and stops at a file that has been deleted meanwhile.
since() {
  from=$1
  set -- $files
  while [ $# -gt 1 ] && [ "$2" -le "$from" ]; do shift; done
  tail -c "+$((from - $1 + 1))" "log/$1" || return
  shift
  for file; do cat "log/$file" || return; done
}

# Prints an offset and the log from there. That is $1, unless it is more than $2 bytes back or no longer kept.
# The mark $4 is first written to the terminal $3, and waited for. Without one, the program has gone.
replay() {
  measure
  from=$1
  if [ "$from" -lt "${begin:=0}" ] || [ "$from" -gt $end ] || [ $((end - from)) -gt "$2" ]; then
    from=$end
    [ "$4" ] || from=$((end - $2 > begin ? end - $2 : begin))
  fi
  if [ "$4" ]; then
    # A terminal that was stopped with Ctrl+S takes nothing.
    printf %s "$4" >"$3" &
    tries=30
    until (since $from) | LC_ALL=C grep -aqF "$4" || [ $((tries -= 1)) = 0 ]; do
      sleep 0.01
      measure
    done
  fi
  printf %s "$from$boundary"
  since $from | head -c $(($2 * 2))
}

close() { call_tmux kill-window -t "$target"; }

"$@"
