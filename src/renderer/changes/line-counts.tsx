import type { ChangedFile } from '../../shared/changes-api.ts';

export function LineCounts({ lines }: Pick<ChangedFile, 'lines'>) {
  return (
    <small className="line-counts">
      {!lines && 'binary'}
      {!!lines?.added && <ins>+{lines.added}</ins>}
      {!!lines?.removed && <del>−{lines.removed}</del>}
    </small>
  );
}
