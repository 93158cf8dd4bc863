import { Fragment, useEffect } from 'react';
import { Group, Panel, Separator, useGroupRef } from 'react-resizable-panels';
import type { LayoutNode } from '../../shared/layout.ts';
import { useLayout } from './layout-store.ts';
import { PaneView } from './pane.tsx';
import { resizeSplit, type Split } from './tree.ts';
import './panes.css';

const MIN_PANE_SHARE = '6%';

export function Panes() {
  return <NodeView node={useLayout((layout) => layout.root)} />;
}

function NodeView({ node }: { node: LayoutNode }) {
  if (node.kind === 'pane') return <PaneView key={node.id} id={node.id} sessionId={node.sessionId} />;
  // A group reads its default sizes once, so other children make another group.
  return <SplitView key={node.children.map((child) => child.id).join()} node={node} />;
}

function sharesOf({ children, sizes }: Split): Record<string, number> {
  return Object.fromEntries(children.map((child, index) => [child.id, sizes[index] ?? 0]));
}

function SplitView({ node }: { node: Split }) {
  const group = useGroupRef();
  useEffect(() => {
    group.current?.setLayout(sharesOf(node));
  }, [group, node]);

  return (
    <Group
      groupRef={group}
      orientation={node.direction === 'row' ? 'horizontal' : 'vertical'}
      defaultLayout={sharesOf(node)}
      onLayoutChanged={(shares, { isUserInteraction }) => {
        if (!isUserInteraction) return;
        const sizes = node.children.map((child) => shares[child.id] ?? 0);
        useLayout.setState(({ root }) => ({ root: resizeSplit(root, node.id, sizes) }));
      }}
    >
      {node.children.map((child, index) => (
        <Fragment key={child.id}>
          {index > 0 && <Separator className="divider" aria-label="Resize panes" />}
          <Panel id={child.id} minSize={MIN_PANE_SHARE}>
            <NodeView node={child} />
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}
