import { type Machine, runScript } from '../machines/machine.ts';
import type { RemoteLaunch } from '../store/records.ts';
import { MAX_LISTING_BYTES, type ProcessTable, PS_ARGS, parsePs, parseStat } from '../system/process-tree.ts';
import { paneFile } from './scripts.ts';

/** Takes the pane's script and the arguments of `ps`. The marker is its input, or `ps` would show it as marked. */
const LIST = `pane=$1; shift
read -r marker
exec 2>/dev/null
if [ -r /proc/self/stat ]; then
  cat /proc/[0-9]*/stat
  printf '\\0'
  grep -lF "$marker" /proc/[0-9]*/environ
else
  printf '\\0\\0'
  LC_ALL=C exec ps "$@"
fi
printf '\\0\\0'
/bin/sh "$pane" leader
exit 0`;

export function remoteProcesses(machine: Machine, remote: RemoteLaunch): ProcessTable {
  return {
    async list(marker) {
      const listing = await runScript(machine, LIST, [paneFile(remote), ...PS_ARGS], {
        input: `${marker}\n`,
        maxBytes: MAX_LISTING_BYTES,
      });
      const [stats = '', environs = '', ps = '', leader] = listing.toString('latin1').split('\0');
      const marked = new Set(environs.match(/\d+/g)?.map(Number));
      const entries = stats.split('\n').flatMap((stat) => parseStat(stat) ?? []);
      // The pane's first process stays, to record the exit. The rest of its terminal session belongs to the program.
      const isInside = (entry: (typeof entries)[number]) =>
        entry.leader === Number(leader || Number.NaN) && entry.pid !== entry.leader;
      return [
        ...entries.map((entry) => ({ ...entry, marked: marked.has(entry.pid) || isInside(entry) })),
        ...parsePs(ps, marker),
      ];
    },
    signal: (pids, name) =>
      machine.run(['/bin/sh', '-c', `kill -s ${name.slice('SIG'.length)} ${pids.join(' ')}`]),
  };
}
