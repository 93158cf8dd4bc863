/** File operations in POSIX `sh`, for a host that may have nothing else. Paths are arguments, and full ones. */

export const NOT_PLAIN = 3;
export const ABSENT = 4;

/** Prints the system's name, then the variables that a login shell starts from, each ended by a NUL. */
export const DESCRIBE = `printf '%s\\0' "$(uname -s)"; env -0`;

/** Prints `d` or `f`, then the real path and a newline. A dot keeps a name's last newline through `$(…)`. */
export const RESOLVE = `[ -e "$1" ] || exit ${ABSENT}
if [ -d "$1" ]; then cd -P "$1" && printf d && pwd -P; exit; fi
file=$1
while cd -P "\${file%/*}/" || exit; file=./\${file##*/}; [ -L "$file" ]; do
  file=$(readlink "$file" && echo .) || exit
  file=\${file%??}
  case $file in /*) ;; *) file=./$file ;; esac
done
printf 'f%s/%s\\n' "\${PWD%/}" "\${file#./}"`;

export const LIST_FOLDERS = `cd "$1" 2>/dev/null || exit 0
for name in * .[!.]* ..?*; do if [ -d "./$name" ]; then printf '%s\\0' "$name"; fi; done`;

/** Takes the candidates in order, and prints the first program with its inode, size and time of change. */
export const FIND_PROGRAM = `for file; do
  if [ -f "$file" ] && [ -x "$file" ]; then printf '%s\\0' "$file"; exec ls -lLic "$file"; fi
done
exit ${ABSENT}`;

/** Prints one byte more than the limit, if there is one. */
export const READ_FILE = `[ -e "$1" ] || exit ${ABSENT}
[ -f "$1" ] || exit ${NOT_PLAIN}
exec head -c $(($2 + 1)) "$1"`;

/** A cut link ends the input early, so the size is checked before the file takes its place. */
export const WRITE_FILE = `[ "$3" = shared ] || umask 077
[ ! -d "$1" ] || { echo "$1 is a folder." >&2; exit 1; }
draft=\${1%/*}/.reins-$4
trap 'rm -f "$draft"' EXIT
set -C
mkdir -p "\${1%/*}/" && cat >"$draft" && [ $(wc -c <"$draft") -eq "$2" ] || exit
[ "$3" = shared ] || chmod "$3" "$draft" || exit
mv -f "$draft" "$1"`;

/** The login shell leads a process group, unless a forced command came before it. */
export const KILL = 'kill -9 -"$1" 2>/dev/null || kill -9 "$1"';
