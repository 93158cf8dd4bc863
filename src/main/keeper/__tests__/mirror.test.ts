import { describe, expect, test } from 'vitest';
import { PALETTES } from '../../../shared/terminal/palettes.ts';
import { MAX_TITLE_LENGTH } from '../mirror.ts';
import { MAX_MESSAGE_LENGTH, MAX_RECORDS } from '../status-reports.ts';
import { mirrorOf } from './terminal-state.ts';

const SIZE = { cols: 20, rows: 5 };
const report = (fields) => `\x1b]7501;${fields}\x07`;

test('text joins wrapped rows, and solid lines blank faint cells', () => {
  const { mirror } = mirrorOf(SIZE);
  mirror.write('one line that wraps at 漢 the edge\r\n> \x1b[2mhint\x1b[0m');
  expect(mirror.text(false)).toBe('one line that wraps at 漢 the edge\n> hint');
  expect([mirror.screen().lines[2], mirror.screen().solidLines[2]]).toEqual(['> hint', '>']);
});

test('the last changes of the title are kept, however brief', () => {
  const { mirror } = mirrorOf(SIZE);
  mirror.write([...'abcdefghiij'].map((title) => `\x1b]0;${title}\x07`).join(''));
  expect(mirror.recentTitles.map(({ text }) => text).join('')).toBe('cdefghij');
});

test('bracketed paste tells off from never on', () => {
  const { mirror } = mirrorOf(SIZE);
  const after = (output) => {
    mirror.write(output);
    return mirror.screen().bracketedPaste;
  };
  expect(['', '\x1b[?2004h\x1b[?2004l', '\x1b[?1;2004h'].map(after)).toEqual(['never', 'off', 'on']);
});

test('a new palette is announced only to a program that asked, and only once', () => {
  const { mirror, replies } = mirrorOf(SIZE);
  mirror.setPalette(PALETTES.light);
  mirror.write('\x1b[?2031h');
  mirror.setPalette({ ...PALETTES.light });
  mirror.setPalette(PALETTES.dark);
  expect(replies).toEqual(['\x1b[?997;1n']);
});

describe('status reports', () => {
  test('keep one record for each id, and count the turns of the main one', () => {
    const { mirror } = mirrorOf(SIZE);
    const fields = [
      'state=working',
      `state=working:msg=${btoa('Reading')}`,
      'state=working:id=helper',
      'state=done',
    ];
    mirror.write([...fields, 'state=nonsense', `state=working:msg=${btoa('a\x1b\nb')}`].map(report).join(''));
    expect(mirror.reports.turnsStarted).toBe(2);
    expect(mirror.reports.list()).toMatchObject([
      { id: '', state: 'working', message: 'a b' },
      { id: 'helper', state: 'working', message: null },
    ]);
    mirror.write(report('state=clear:id=helper'));
    expect(mirror.reports.list()).toMatchObject([{ id: '' }]);
  });

  test.each([
    ['blocked idle', 0],
    ['blocked working', 1],
    ['idle working blocked working done idle', 1],
    ['idle working done blocked working done', 2],
    ['idle error', 1],
    ['working clear working', 2],
  ])('going %s count as %i turns', (states, turns) => {
    const { mirror } = mirrorOf(SIZE);
    for (const state of states.split(' ')) mirror.write(report(`state=${state}`));
    expect(mirror.reports.turnsStarted).toBe(turns);
  });

  test('and the title are bounded, and the main record is never the one to go', () => {
    const { mirror } = mirrorOf(SIZE);
    mirror.write(`\x1b]2;${'t'.repeat(9000)}\x07${report(`state=blocked:msg=${btoa('m'.repeat(9000))}`)}`);
    for (let id = 0; id < 500; id++) mirror.write(report(`state=working:id=${id}`));
    expect(mirror.title).toHaveLength(MAX_TITLE_LENGTH);
    expect(mirror.reports.list()).toHaveLength(MAX_RECORDS);
    expect(mirror.reports.list()[0]).toMatchObject({ id: '', message: 'm'.repeat(MAX_MESSAGE_LENGTH) });
  });
});
