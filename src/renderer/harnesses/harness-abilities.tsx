import type { Capability } from '@reins/harness-sdk';
import type { Harness } from '../../shared/model.ts';

const LABELS: Record<Capability, string> = {
  prompt: 'First prompt',
  send: 'Follow-ups',
  status: 'Status',
  model: 'Models',
  effort: 'Effort',
  role: 'Roles',
  policy: 'Policies',
  resume: 'Resume',
  fork: 'Fork',
  guidance: 'Guidance',
  hooks: 'Hooks',
  approvals: 'Approvals in the inbox',
  feedback: 'Findings right after an edit',
  mcp: 'MCP',
  auth: 'Accounts',
  packs: 'Packs',
  transcript: 'History',
};

/** What a harness can do, and the reason for each thing that it cannot. */
export function HarnessAbilities({ harness: { capabilities, unavailable } }: { harness: Harness }) {
  return (
    <div className="harness-abilities">
      <ul aria-label="Capabilities">
        {capabilities.map((capability) => (
          <li key={capability} className="badge">
            {LABELS[capability]}
          </li>
        ))}
      </ul>
      {unavailable.length > 0 && (
        <ul aria-label="Unavailable">
          {[...Map.groupBy(unavailable, ({ reason }) => reason)].map(([reason, lacking]) => (
            <li key={reason} className="note">
              <strong>Unavailable: {lacking.map(({ capability }) => LABELS[capability]).join(', ')}.</strong>{' '}
              {reason}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
