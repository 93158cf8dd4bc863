import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { layoutSchema } from '../../../shared/layout.ts';
import { growPane, MAX_PANES, neighbourOf, panesOf, removePane, showInPane, splitPane } from '../tree.ts';

const RUNS = { seed: 7, numRuns: 200 };
const SIDES = ['left', 'right', 'up', 'down'];
const single = { kind: 'pane', id: 'a', sessionId: 'one' };

const step = fc.record({
  kind: fc.constantFrom('row', 'column', 'row', 'column', 'remove', 'show', 'grow'),
  pick: fc.nat(),
  session: fc.constantFrom('one', 'two', 'three', null),
  steps: fc.constantFrom(-1, 1),
});

function apply(root, { kind, pick, session, steps }, index) {
  const panes = panesOf(root);
  const { id } = panes[pick % panes.length];
  if (kind === 'remove') return removePane(root, id);
  if (kind === 'show') return showInPane(root, id, session);
  if (kind === 'grow') return growPane(root, id, steps);
  return panes.length < MAX_PANES ? splitPane(root, id, kind, `pane-${index}`) : root;
}

const trees = fc.array(step, { maxLength: 40, size: 'max' }).map((steps) => steps.reduce(apply, single));
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const always = (check) =>
  fc.assert(
    fc.property(trees, (root) => void check(root)),
    RUNS,
  );

test('any series of changes gives a tree that the host will store', async () => {
  await always((root) => {
    expect(layoutSchema.shape.root.safeParse(root).error).toBeUndefined();
    const ids = nodesOf(root).map((node) => node.id);
    expect(new Set(ids).size).toBe(ids.length);
    for (const { sizes, children } of nodesOf(root).filter((node) => node.kind === 'split')) {
      expect(sizes).toHaveLength(children.length);
      expect(sizes.reduce((sum, size) => sum + size)).toBeCloseTo(100);
    }
  });
});

test('a session is never in two panes', async () => {
  await always((root) => {
    const shown = panesOf(root).flatMap((pane) => pane.sessionId ?? []);
    expect(new Set(shown).size).toBe(shown.length);
  });
});

test('closing a new pane leaves the panes that were there', async () => {
  await always((root) => {
    for (const { id } of panesOf(root)) {
      expect(panesOf(removePane(splitPane(root, id, 'row', 'new'), 'new'))).toEqual(panesOf(root));
    }
  });
});

test('the arrow keys lead out of every pane and find a pane that was just split off', async () => {
  await always((root) => {
    for (const { id } of panesOf(root)) {
      expect(SIDES.some((side) => neighbourOf(root, id, side))).toBe(root.kind === 'split');
      expect(neighbourOf(splitPane(root, id, 'row', 'new'), 'new', 'left')).toBe(id);
      expect(neighbourOf(splitPane(root, id, 'column', 'new'), id, 'down')).toBe('new');
    }
  });
});

test('a third pane in a row takes a third', () => {
  const root = splitPane(splitPane(single, 'a', 'row', 'b'), 'b', 'row', 'c');
  expect(root.sizes.map(Math.round)).toEqual([33, 33, 33]);
});

test('closing the last pane empties it', () => {
  expect(removePane(single, 'a')).toEqual({ ...single, sessionId: null });
});
