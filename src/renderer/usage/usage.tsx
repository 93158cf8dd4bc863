import { CalendarDays } from 'lucide-react';
import { useCallback, useState } from 'react';
import type { UsageReport, UsageRow } from '../../shared/history-api.ts';
import {
  formatCost,
  formatCount,
  groupUsage,
  totalOf,
  totalTokens,
  UNKNOWN,
  type UsageGroup,
} from '../../shared/usage.ts';
import { FilterPickers, type Filters } from '../history/filters.tsx';
import { IndexStatus, useIndex } from '../history/index-status.tsx';
import { api } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { useAnswer } from '../host/use-answer.ts';
import { Select } from '../ui/select.tsx';
import { Chart, type Measure, SERIES_COUNT } from './chart.tsx';
import './usage.css';

const PERIODS = [7, 30, 90, 365];
const GROUPS = { model: 'Model', project: 'Project', harness: 'Harness', day: 'Day' } satisfies Record<
  UsageGroup,
  string
>;

export function Usage() {
  const [query, setQuery] = useState<Filters & { days: number }>({ days: 30 });
  const [by, setBy] = useState<UsageGroup>('model');
  const [measure, setMeasure] = useState<Measure>('tokens');
  const indexing = useIndex((index) => index.running > 0);
  const { value: report, error } = useAnswer(
    useCallback(() => api.call('usage.get', query), [query]),
    useIndex((index) => index.revision),
  );
  return (
    <>
      <div className="screen-column usage">
        <div className="usage-controls">
          <Select
            label="Period"
            value={String(query.days)}
            onChange={(days) => setQuery({ ...query, days: Number(days) })}
            choices={PERIODS.map((days) => ({
              value: String(days),
              label: `Last ${days} days`,
              icon: <CalendarDays aria-hidden />,
            }))}
          />
          <FilterPickers {...query} onChange={(change) => setQuery({ ...query, ...change })} />
          <span className="grow" />
          <Select<Measure>
            label="Chart"
            value={measure}
            onChange={setMeasure}
            choices={[
              { value: 'tokens', label: 'Tokens' },
              { value: 'cost', label: 'Reported cost' },
            ]}
          />
          <Select<UsageGroup>
            label="Group by"
            value={by}
            onChange={setBy}
            choices={(Object.keys(GROUPS) as UsageGroup[]).map((value) => ({ value, label: `By ${value}` }))}
          />
        </div>
        {error && (
          <p className="note screen-empty" data-tone="danger" role="alert">
            {error}
          </p>
        )}
        {report?.rows.length === 0 && !indexing && (
          <p className="note screen-empty">No usage was reported in this period.</p>
        )}
        {report && report.rows.length > 0 && <Report {...{ report, by, measure }} />}
      </div>
      <IndexStatus />
    </>
  );
}

function Report({ report, by, measure }: { report: UsageReport; by: UsageGroup; measure: Measure }) {
  const harnesses = useHost((host) => host.harnesses);
  const total = totalOf(report.rows);
  const groups = groupUsage(report.rows, by);
  const seriesOfName = new Map(
    groups.map(({ name }, rank) => [name, by === 'day' ? 0 : Math.min(rank, SERIES_COUNT - 1)]),
  );
  const seriesOf = (row: UsageRow) => seriesOfName.get(row[by]) ?? 0;
  const labelOf = (name: string | null) =>
    (by === 'harness' && harnesses.find(({ id }) => id === name)?.label) || (name ?? UNKNOWN);
  const { tokens } = total;
  const figures = {
    Tokens: formatCount(tokens && totalTokens(tokens), 'compact'),
    Input: formatCount(tokens?.input, 'compact'),
    Output: formatCount(tokens?.output, 'compact'),
    Cached: formatCount(tokens && tokens.cacheRead + tokens.cacheWrite, 'compact'),
    'Reported cost': formatCost(total),
  };
  return (
    <>
      <dl className="usage-figures">
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <Chart {...{ report, measure, seriesOf }} />
      <div className="usage-table">
        <table>
          <thead>
            <tr>
              {[GROUPS[by], 'Input', 'Output', 'Cache read', 'Cache write', 'Total', 'Cost'].map(
                (heading) => (
                  <th key={heading} scope="col">
                    {heading}
                  </th>
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {(by === 'day' ? groups.reverse() : groups).map((group) => (
              <tr key={group.name}>
                <th scope="row" className="truncate" title={labelOf(group.name)}>
                  <i data-series={seriesOfName.get(group.name)} />
                  {labelOf(group.name)}
                </th>
                {(['input', 'output', 'cacheRead', 'cacheWrite'] as const).map((kind) => (
                  <td key={kind}>{formatCount(group.tokens?.[kind])}</td>
                ))}
                <td>{formatCount(group.tokens && totalTokens(group.tokens))}</td>
                <td data-unknown={group.cost === null ? '' : undefined}>{formatCost(group)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="note">
        These are the figures in the CLIs’ own transcripts. Reins estimates no prices, and ≥ marks a cost that
        only some of the calls have.
      </p>
    </>
  );
}
