import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readReport } from '../formats.ts';

const ROOT = '/home/ünï/my project';
const read = (kind, report) =>
  readReport(kind, Buffer.from(typeof report === 'string' ? report : JSON.stringify(report)), 'c', ROOT);
const at = (artifactLocation) => [
  { physicalLocation: { artifactLocation, region: { startLine: 3, startColumn: 7 } } },
];
const sarif = (results, more = {}) => ({ runs: [{ results, ...more }] });
const FINDING = {
  checker: 'c',
  rule: 'r',
  severity: 'error',
  path: 'src/é 日本.js',
  line: 3,
  column: 7,
  message: 'Wrong',
};

const REPORTS = {
  sarif: sarif([
    { ruleId: 'r', level: 'error', message: { text: 'Wrong' }, locations: at({ uri: FINDING.path }) },
  ]),
  eslint: [
    {
      filePath: `${ROOT}/${FINDING.path}`,
      messages: [{ ruleId: 'r', severity: 2, message: 'Wrong', line: 3, column: 7 }],
    },
    { filePath: `${ROOT}/a.md`, messages: [{ ruleId: null, severity: 1, message: 'File ignored because…' }] },
  ],
  ruff: [
    { code: 'r', filename: `${ROOT}/${FINDING.path}`, message: 'Wrong', location: { row: 3, column: 7 } },
  ],
};

test.for(Object.keys(REPORTS))('%s reads the same with a BOM, CRLF and comments', (kind) => {
  const saved = `\ufeff// A report\n${JSON.stringify(REPORTS[kind], null, 2)}\n`.replaceAll('\n', '\r\n');
  expect(read(kind, REPORTS[kind])).toEqual([FINDING]);
  expect(read(kind, saved)).toEqual([FINDING]);
});

test('every way that SARIF has to name a file gives its path in the project', async () => {
  const name = fc.stringMatching(/^[a-zé日 %#?+&'-]{1,8}$/).filter((text) => text.trim() === text);
  await fc.assert(
    fc.property(name, name, (folder, file) => {
      const [path, uri] = [`${folder}/${file}`, `${encodeURIComponent(folder)}/${encodeURIComponent(file)}`];
      const full = pathToFileURL(`${ROOT}/${path}`).href;
      const originalUriBaseIds = {
        ROOT: { uri: `${pathToFileURL(ROOT)}/` },
        SUB: { uri: `${encodeURIComponent(folder)}/`, uriBaseId: 'ROOT' },
      };
      const places = [
        { uri },
        { uri: `./${uri}` },
        { uri: full },
        { uri: full.replace('file://', 'file:') },
        { uri: full.replace('file://', 'file://localhost') },
        { uri, uriBaseId: '%SRCROOT%' },
        { uri: encodeURIComponent(file), uriBaseId: 'SUB' },
        { index: 0 },
      ];
      const results = places.map((place) => ({ message: { text: 'x' }, locations: at(place) }));
      const found = read('sarif', sarif(results, { originalUriBaseIds, artifacts: [{ location: { uri } }] }));
      expect(found.map((finding) => finding.path)).toEqual(places.map(() => path));
    }),
    { seed: 8 },
  );
});

test("SARIF's defaults come from its rules, and what has passed or is suppressed is no finding", () => {
  const rules = [
    { id: 'r', defaultConfiguration: { level: 'note' }, messageStrings: { m: { text: 'Use {0}' } } },
  ];
  const message = { text: 'x' };
  const results = [
    { ruleIndex: 0, message: { id: 'm', arguments: ['const'] } },
    { message },
    { message, kind: 'pass' },
    { message, suppressions: [{ kind: 'inSource' }] },
  ];
  expect(read('sarif', sarif(results, { tool: { driver: { rules } } }))).toMatchObject([
    { rule: 'r', severity: 'note', message: 'Use const', path: null },
    { rule: null, severity: 'warning' },
  ]);
});

test("Shipmoor's four severities become three, and what it knows to be old is left out", () => {
  const finding = {
    rule_id: 'r',
    path: 'a.py',
    start_line: 4,
    message: 'No such package.',
    recommendation: 'Remove it.',
  };
  const findings = ['critical', 'high', 'medium', 'low'].map((severity) => ({ ...finding, severity }));
  const found = read('shipmoor', {
    findings: [...findings, { ...findings[0], change_status: 'preexisting' }],
  });
  expect(found.map(({ severity }) => severity)).toEqual(['error', 'error', 'warning', 'note']);
  expect(found[0]).toMatchObject({ path: 'a.py', line: 4, message: 'No such package. Remove it.' });
});

test('output in another format, or of a run that failed, is never taken for a clean one', () => {
  expect(() => read('sarif', REPORTS.eslint)).toThrow();
  expect(() => read('eslint', REPORTS.sarif)).toThrow();
  expect(() => read('ruff', 'Traceback (most recent call last):')).toThrow('Line 1');
  expect(() => read('sarif', sarif([], { invocations: [{ executionSuccessful: false }] }))).toThrow(
    'did not run',
  );
});
