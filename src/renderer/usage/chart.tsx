import type { UsageReport, UsageRow } from '../../shared/history-api.ts';
import { formatCost, formatCount, totalOf, totalTokens } from '../../shared/usage.ts';

/** The last colour is shared by all the smaller groups. */
export const SERIES_COUNT = 7;
const SERIES = Array.from({ length: SERIES_COUNT }, (_, series) => series);
const MAX_DAY_LABELS = 7;

export type Measure = 'tokens' | 'cost';

interface Props {
  report: UsageReport;
  measure: Measure;
  seriesOf(row: UsageRow): number;
}

/** The first round number that is at least `value`, and whose half is round too. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 2, 3, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}

const dayLabel = (day: string) =>
  new Date(`${day}T00:00`).toLocaleDateString(undefined, { day: 'numeric', month: 'short' });

export function Chart({ report, measure, seriesOf }: Props) {
  const amountOf = (rows: UsageRow[]) => {
    const { tokens, cost } = totalOf(rows);
    return (measure === 'cost' ? cost : tokens && totalTokens(tokens)) ?? 0;
  };
  const format = (amount: number) =>
    measure === 'cost' ? formatCost({ tokens: null, cost: amount }) : formatCount(amount, 'compact');
  const days = report.days.map((day) => ({ day, rows: report.rows.filter((row) => row.day === day) }));
  const highest = Math.max(...days.map(({ rows }) => amountOf(rows)));
  if (highest === 0)
    return <p className="note screen-empty">No CLI has reported its {measure} in this period.</p>;
  const top = roundUp(highest);
  const labelEvery = Math.ceil(days.length / MAX_DAY_LABELS);

  return (
    <div
      className="chart"
      role="img"
      aria-label={`A chart of ${measure} by day. The table below has the figures.`}
    >
      <div className="chart-scale">
        {[top, top / 2, 0].map((amount) => (
          <small key={amount}>{format(amount)}</small>
        ))}
      </div>
      <div className="chart-days">
        {days.map(({ day, rows }, index) => {
          const total = totalOf(rows);
          const summary = `${formatCount(total.tokens && totalTokens(total.tokens))} tokens, cost ${formatCost(total)}`;
          return (
            <div key={day} title={`${dayLabel(day)}: ${rows.length > 0 ? summary : 'nothing reported'}`}>
              {SERIES.map((series) => {
                const amount = amountOf(rows.filter((row) => seriesOf(row) === series));
                return (
                  amount > 0 && (
                    <i key={series} data-series={series} style={{ height: `${(100 * amount) / top}%` }} />
                  )
                );
              })}
              {(days.length - 1 - index) % labelEvery === 0 && <small>{dayLabel(day)}</small>}
            </div>
          );
        })}
      </div>
    </div>
  );
}
