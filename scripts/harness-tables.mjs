import { CAPABILITIES, capabilitiesOf, POLICIES, policiesOf, whyUnavailable } from '@reins/harness-sdk';

const START = '<!-- Generated from the roster by "npm run docs". -->';
const END = '<!-- End of the generated part. -->';

const table = (head, rows) =>
  [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
const code = (text) => `\`${text}\``;
const allOptionsOn = (harness) => Object.fromEntries((harness.options ?? []).map(({ id }) => [id, true]));

function capabilityCell(harness, capability) {
  if (capabilitiesOf(harness).includes(capability)) return 'yes';
  return capabilitiesOf(harness, allOptionsOn(harness)).includes(capability) ? 'opt-in' : '–';
}

function policyCell(harness, policy) {
  if (!policiesOf(harness).includes(policy)) return '–';
  return harness.policies?.[policy]?.grantsMore ? 'consent' : 'yes';
}

function notes(harness) {
  const byText = (pairs) =>
    [...Map.groupBy(pairs, ([, text]) => text)].map(([text, group]) => [
      group.map(([name]) => code(name)).join(', '),
      text,
    ]);
  const missing = CAPABILITIES.filter((name) => harness.unavailable?.[name]).map((name) => [
    name,
    whyUnavailable(harness, name),
  ]);
  const consents = Object.entries(harness.policies ?? {}).flatMap(([name, { grantsMore }]) =>
    grantsMore ? [[name, grantsMore]] : [],
  );
  const flags = Object.keys(harness.extraFlags ?? {}).map(code);
  return [
    `### ${harness.label}\n`,
    ...(harness.unverified
      ? ['- **Written from its documentation, and not run against the real program.**']
      : []),
    `- Profiles: ${harness.profiles.map(({ id }) => code(id)).join(', ')}.`,
    ...(harness.options ?? []).map(
      (option) =>
        `- Option ${code(option.id)}, ${option.default ? 'on' : 'off'} by default: ${option.description}`,
    ),
    ...(flags.length > 0 ? [`- Extra arguments: ${flags.join(', ')}.`] : []),
    ...byText(consents).map(([names, text]) => `- Consent for ${names}: ${text}`),
    ...byText(missing).map(([names, text]) => `- No ${names}: ${text}`),
  ].join('\n');
}

/** The text of docs/harnesses.md, with its generated part drawn afresh from the roster. */
export function withHarnessTables(page, roster) {
  const labels = roster.map(({ label, unverified }) => label + (unverified ? ' †' : ''));
  const grid = (names, cell) =>
    table(
      ['', ...labels],
      names.map((name) => [code(name), ...roster.map((harness) => cell(harness, name))]),
    );
  const parts = [
    '## Capabilities',
    grid(CAPABILITIES, capabilityCell),
    '† Not run against the real program.',
    '## Policies by harness',
    grid(POLICIES, policyCell),
    '## Each harness',
    ...roster.map(notes),
  ];
  return [page.slice(0, page.indexOf(START)) + START, ...parts, page.slice(page.indexOf(END))].join('\n\n');
}
