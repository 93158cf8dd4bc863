import {
  CircleCheck,
  FileText,
  Hourglass,
  type LucideIcon,
  MailQuestionMark,
  MessageCircleQuestionMark,
  ShieldQuestionMark,
  SquareTerminal,
  TriangleAlert,
} from 'lucide-react';
import { memo } from 'react';
import { describeSettlement, KINDS } from '../../shared/inbox.ts';
import type { InboxItem, ItemKind } from '../../shared/inbox-api.ts';
import type { Session } from '../../shared/model.ts';
import { moment, shortDate } from '../details/fact.tsx';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { harnessOf, useHost } from '../host/host-store.ts';
import { ItemBody, Words } from './item-body.tsx';
import { ItemControls, OpenTerminal } from './item-controls.tsx';
import { watchSize } from './use-steady.ts';
import './items.css';

const ICONS: Record<ItemKind, LucideIcon> = {
  dialog: SquareTerminal,
  approval: ShieldQuestionMark,
  question: MessageCircleQuestionMark,
  unconfirmed: MailQuestionMark,
  report: FileText,
  finished: CircleCheck,
  error: TriangleAlert,
  limited: Hourglass,
};

export function KindIcon({ item: { content, settled } }: { item: InboxItem }) {
  const Icon = ICONS[content.kind];
  const tone = KINDS[content.kind].waits ? 'waits' : content.kind;
  return <Icon className="kind-icon" data-tone={settled ? undefined : tone} aria-hidden />;
}

export function Time({ at }: { at: number }) {
  return <time title={moment(at)}>{shortDate(at)}</time>;
}

/** The CLI, project, machine and branch. */
export function Whereabouts({ session }: { session: Session }) {
  const harness = useHost((host) => harnessOf(host, session));
  const project = useHost((host) => host.projects.find(({ id }) => id === session.projectId));
  const place = project?.host ? `${project.name} on ${project.host}` : project?.name;
  return (
    <span className="whereabouts">
      <HarnessIcon harness={harness} />
      <span className="truncate">{[harness?.label, place, session.branch].filter(Boolean).join(' · ')}</span>
    </span>
  );
}

/** Give it the item's id as its key, so that nothing of one item's card carries over to another. */
export const ItemCard = memo(function ItemCard({ item, onDone }: { item: InboxItem; onDone?(): void }) {
  const { id, content, settled, createdAt, sessionId } = item;
  const { label } = KINDS[content.kind];
  return (
    <section
      ref={watchSize}
      className="item-card"
      aria-label={label}
      data-item-id={id}
      data-kind={content.kind}
    >
      <header>
        <KindIcon item={item} />
        <span className="grow">{label}</span>
        <Time at={createdAt} />
      </header>
      <div className="item-body">
        <ItemBody item={item} />
      </div>
      {settled ? (
        <div className="item-controls">
          <p className="item-outcome" role="status">
            {describeSettlement(settled)}, <Time at={settled.at} />
          </p>
          <Words text={settled.text} />
          <div className="item-buttons">
            <OpenTerminal sessionId={sessionId} />
          </div>
        </div>
      ) : (
        <ItemControls item={item} onDone={onDone} />
      )}
    </section>
  );
});
