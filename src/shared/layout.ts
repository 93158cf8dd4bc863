import * as z from 'zod';

/** A tree of splits whose leaves are panes. A pane without a session shows the launcher. */
export type LayoutNode =
  | { kind: 'pane'; id: string; sessionId: string | null }
  | { kind: 'split'; id: string; direction: 'row' | 'column'; sizes: number[]; children: LayoutNode[] };

const MAX_CHILDREN = 16;
const id = z.string().min(1).max(64);

const layoutNode: z.ZodType<LayoutNode, LayoutNode> = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('pane'), id, sessionId: id.nullable() }),
    z.strictObject({
      kind: z.literal('split'),
      id,
      direction: z.enum(['row', 'column']),
      sizes: z.array(z.number().nonnegative()).max(MAX_CHILDREN),
      children: z.array(layoutNode).min(2).max(MAX_CHILDREN),
    }),
  ]),
);

export const layoutSchema = z.strictObject({
  root: layoutNode,
  focusedPane: id,
  sidebarWidth: z.number().nonnegative(),
  sidebarOpen: z.boolean(),
  detailsOpen: z.boolean(),
  changesOpen: z.boolean().default(false),
  checksOpen: z.boolean().default(false),
  assistantOpen: z.boolean().default(false),
  collapsedProjects: z.array(id),
  /** The launcher's last choices. */
  lastProject: id.nullable(),
  lastHarness: id.nullable(),
});

export type Layout = z.output<typeof layoutSchema>;
