import type { Policy } from '@reins/harness-sdk';
import { Eye, type LucideIcon, Pencil, Shield, ShieldOff, Zap } from 'lucide-react';
import type { Choice } from '../ui/select.tsx';

const POLICY_TEXT: Record<Policy, { label: string; note: string; Icon: LucideIcon }> = {
  plan: { label: 'Plan', note: 'Reads and plans, and changes nothing.', Icon: Eye },
  ask: { label: 'Ask first', note: 'Asks before it edits files or runs risky commands.', Icon: Shield },
  'accept-edits': { label: 'Accept edits', note: 'Edits files in the project without asking.', Icon: Pencil },
  auto: { label: 'Auto', note: 'Works on its own, within the CLI’s own safety checks.', Icon: Zap },
  unrestricted: {
    label: 'Unrestricted',
    note: 'Never asks. It can do anything that you can.',
    Icon: ShieldOff,
  },
};

export function policyChoice(policy: Policy): Choice<Policy> {
  const { label, note, Icon } = POLICY_TEXT[policy];
  return { value: policy, label, note, icon: <Icon aria-hidden /> };
}

export function PolicyBadge({ policy }: { policy: Policy }) {
  const { label, note, icon } = policyChoice(policy);
  const wide = policy === 'unrestricted';
  return (
    <span className="badge" data-tone={wide ? 'danger' : undefined} title={`${label}: ${note}`}>
      {icon}
      <span className={wide ? undefined : 'pane-roomy'}>{label}</span>
    </span>
  );
}
