import type { LayoutNode } from '../../shared/layout.ts';

export type Pane = Extract<LayoutNode, { kind: 'pane' }>;
export type Split = Extract<LayoutNode, { kind: 'split' }>;
export type Side = 'left' | 'right' | 'up' | 'down';

/** Below the most children that a stored split may have. */
export const MAX_PANES = 12;
const GROWTH = 1.25;
const EPSILON = 1e-6;

export function panesOf(node: LayoutNode): Pane[] {
  return node.kind === 'pane' ? [node] : node.children.flatMap(panesOf);
}

/** Applies `change` from the leaves up. */
function mapTree(node: LayoutNode, change: (node: LayoutNode) => LayoutNode): LayoutNode {
  if (node.kind === 'pane') return change(node);
  return change({ ...node, children: node.children.map((child) => mapTree(child, change)) });
}

function asPercentages(sizes: number[]): number[] {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  return sizes.map((size) => (total > 0 ? (size / total) * 100 : 100 / sizes.length));
}

/** A session is in one pane at most, because two views would fight over its size. */
export function showInPane(root: LayoutNode, paneId: string, sessionId: string | null): LayoutNode {
  return mapTree(root, (node) => {
    if (node.kind === 'split') return node;
    if (node.id === paneId) return { ...node, sessionId };
    return node.sessionId === sessionId ? { ...node, sessionId: null } : node;
  });
}

/** Adds an empty pane after `paneId`. Panes that already lie that way make room evenly. */
export function splitPane(
  node: LayoutNode,
  paneId: string,
  direction: Split['direction'],
  newId: string,
): LayoutNode {
  const added: Pane = { kind: 'pane', id: newId, sessionId: null };
  if (node.kind === 'pane') {
    if (node.id !== paneId) return node;
    return { kind: 'split', id: `${newId}-split`, direction, sizes: [50, 50], children: [node, added] };
  }
  const index = node.children.findIndex((child) => child.id === paneId);
  if (index < 0 || node.direction !== direction) {
    return { ...node, children: node.children.map((child) => splitPane(child, paneId, direction, newId)) };
  }
  return {
    ...node,
    children: node.children.toSpliced(index + 1, 0, added),
    sizes: asPercentages(node.sizes.toSpliced(index + 1, 0, 100 / node.children.length)),
  };
}

/** The last pane is emptied instead. */
export function removePane(root: LayoutNode, paneId: string): LayoutNode {
  if (root.kind === 'pane') return root.id === paneId ? { ...root, sessionId: null } : root;
  return mapTree(root, (node) => {
    if (node.kind === 'pane') return node;
    const index = node.children.findIndex((child) => child.id === paneId);
    if (index < 0) return node;
    const children = node.children.toSpliced(index, 1);
    if (children.length === 1 && children[0]) return children[0];
    return { ...node, children, sizes: asPercentages(node.sizes.toSpliced(index, 1)) };
  });
}

export function resizeSplit(root: LayoutNode, splitId: string, sizes: number[]): LayoutNode {
  return mapTree(root, (node) => (node.id === splitId ? { ...node, sizes: asPercentages(sizes) } : node));
}

/** Changes a pane's share of its split by a number of steps, which may be negative. */
export function growPane(root: LayoutNode, paneId: string, steps: number): LayoutNode {
  return mapTree(root, (node) => {
    if (node.kind === 'pane') return node;
    const grown = node.sizes.map((size, i) =>
      node.children[i]?.id === paneId ? size * GROWTH ** steps : size,
    );
    return { ...node, sizes: asPercentages(grown) };
  });
}

interface Box {
  left: number;
  right: number;
  up: number;
  down: number;
}

function boxesOf(node: LayoutNode, box: Box): (Box & { id: string })[] {
  if (node.kind === 'pane') return [{ ...box, id: node.id }];
  const [from, to] = node.direction === 'row' ? (['left', 'right'] as const) : (['up', 'down'] as const);
  let edge = box[from];
  return node.children.flatMap((child, index) => {
    const start = edge;
    edge += ((box[to] - box[from]) * (node.sizes[index] ?? 0)) / 100;
    return boxesOf(child, { ...box, [from]: start, [to]: edge });
  });
}

const OPPOSITE = { left: 'right', right: 'left', up: 'down', down: 'up' } as const;

/** The pane that shares the longest edge with `paneId` on that side. */
export function neighbourOf(root: LayoutNode, paneId: string, side: Side): string | undefined {
  const boxes = boxesOf(root, { left: 0, right: 1, up: 0, down: 1 });
  const own = boxes.find((box) => box.id === paneId);
  if (!own) return undefined;
  const [from, to] =
    side === 'left' || side === 'right' ? (['up', 'down'] as const) : (['left', 'right'] as const);
  const shared = (box: Box) => Math.min(box[to], own[to]) - Math.max(box[from], own[from]);
  return boxes
    .filter((box) => Math.abs(box[OPPOSITE[side]] - own[side]) < EPSILON && shared(box) > EPSILON)
    .sort((a, b) => shared(b) - shared(a))[0]?.id;
}
