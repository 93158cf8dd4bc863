import { percentile } from './measure.ts';

const medianOf = (samples, field) =>
  percentile(
    samples.map((sample) => sample[field]),
    0.5,
  );

/**
 * One row for each name. A sample is `{ benchmark, name, unit, value, floor, tmux, limit, ratioLimit }`, in which
 * the last four are optional, or has a `problem`. A problem in any run leaves the row without figures.
 */
export function summarise(samples) {
  return [...Map.groupBy(samples, ({ name }) => name).values()].map((runs) => {
    const { benchmark, name, unit, limit, ratioLimit } = runs[0];
    const problem = runs.find((run) => run.problem)?.problem;
    if (problem) return { benchmark, name, verdict: 'failed', problem };
    const [value, floor, tmux] = ['value', 'floor', 'tmux'].map((field) => medianOf(runs, field));
    const ratio = floor ? value / floor : undefined;
    const hasTarget = (limit ?? ratioLimit) !== undefined;
    const verdict = value <= limit || ratio <= ratioLimit ? 'met' : hasTarget ? 'missed' : undefined;
    const values = runs.map((run) => run.value);
    return { benchmark, name, unit, value, floor, ratio, tmux, limit, ratioLimit, verdict, values };
  });
}

const round = (value) => (Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

function cellsOf({ name, unit, value, floor, ratio, tmux, limit, ratioLimit, verdict = '', problem }) {
  const amount = (number) => (number === undefined ? '' : `${round(number)} ${unit}`.trim());
  const times = (number) => (number === undefined ? '' : `${number.toFixed(2)}×`);
  const target = amount(limit) || times(ratioLimit);
  const result = problem ? `FAILED: ${problem}` : verdict;
  return [name, amount(value), amount(floor), times(ratio), amount(tmux), target && `≤ ${target}`, result];
}

/** It is also a Markdown table. */
export function formatTable(rows) {
  const head = ['Work', 'Reins', 'Floor', 'Ratio', 'tmux', 'Target', 'Result'];
  const body = rows.map(cellsOf);
  const widths = head.map((title, column) =>
    Math.max(title.length, ...(title === 'Result' ? [] : body.map((cells) => cells[column].length))),
  );
  return [head, widths.map((width) => '-'.repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
