import type { Session, Status } from '../../shared/model.ts';
import { CommandButton } from '../commands/command-button.tsx';
import { policyChoice } from '../harnesses/policies.tsx';
import { SANDBOX_TEXT } from '../harnesses/sandbox-picker.tsx';
import { harnessOf, useHost, useSession } from '../host/host-store.ts';
import { focusedSessionId, useLayout } from '../layout/layout-store.ts';
import { describeLimit } from '../sessions/limit.ts';
import { STATE_LABELS } from '../sessions/state-icon.tsx';
import { Fact, moment } from './fact.tsx';
import { UsageFacts } from './usage-facts.tsx';
import './details.css';

const EVIDENCE: Record<Status['evidence'], string> = {
  report: 'The CLI’s own status report',
  hook: 'A hook from the CLI',
  title: 'The terminal’s title',
  screen: 'The text on the screen',
  question: 'Its question in the inbox',
  process: 'The process',
  none: 'None yet',
};

export function Details() {
  const session = useSession(useLayout(focusedSessionId));
  return (
    <aside className="details" aria-label="Details">
      <header>
        <h2>Details</h2>
        <CommandButton id="details" label="Close details" />
      </header>
      {session ? <Facts session={session} /> : <p className="note">This pane has no session.</p>}
    </aside>
  );
}

function Facts({ session }: { session: Session }) {
  const harness = useHost((host) => harnessOf(host, session));
  const parent = useSession(session.parentId);
  const unset = (capability: 'model' | 'effort') =>
    harness?.capabilities.includes(capability) ? 'Default' : null;
  return (
    <div className="details-facts">
      <dl>
        <Fact name="State" value={STATE_LABELS[session.state]} />
        <Fact name="Detail" value={session.end?.message ?? session.detail} />
        <Fact name="Limit" value={session.limit && describeLimit(session.limit)} />
        <Fact name="Since" value={moment(session.since)} />
        <Fact name="Evidence" value={EVIDENCE[session.evidence]} />
        <Fact name="Detection" value={session.limitedDetection} />
        <Fact name="Tools" value={session.toolsProblem} />
      </dl>
      <dl>
        <Fact name="CLI" value={harness?.label ?? session.harness} />
        <Fact name="Started by" value={parent?.title ?? null} />
        <Fact name="Persona" value={session.persona} />
        <Fact name="Account" value={session.account} />
        <Fact name="Model" value={session.model ?? unset('model')} />
        <Fact name="Effort" value={session.effort ?? unset('effort')} />
        <Fact name="Policy" value={policyChoice(session.policy).label} />
        <Fact name="Sandbox" value={session.sandbox && SANDBOX_TEXT[session.sandbox].label} />
        <Fact name="Started" value={moment(session.createdAt)} />
      </dl>
      {harness?.capabilities.includes('transcript') && <UsageFacts key={session.id} session={session} />}
      <dl>
        <Fact name="Host" value={session.host} copy />
        <Fact name="Folder" value={session.cwd} copy />
        <Fact name="Branch" value={session.branch} copy />
        <Fact name="Process id" value={session.pid?.toString() ?? null} copy />
        <Fact name="Session id" value={session.id} copy />
        <Fact name="Conversation" value={session.nativeId} copy />
      </dl>
    </div>
  );
}
