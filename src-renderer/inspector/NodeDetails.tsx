import { ChevronLeft, ChevronRight, X } from 'lucide-react';
import { Fragment, useMemo, type ReactNode } from 'react';
import { area, boundsSize } from '@shared/geometry/bounds';
import { cssMapping, mapBox } from '@shared/geometry/css';
import { pixelsToDp } from '@shared/geometry/display';
import { invert } from '@shared/geometry/offset/mapping';
import { formatNumber, formatSize } from '@shared/geometry/sizes';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import { formatStageValue } from '@shared/geometry/trace';
import { attributesOf } from '@shared/tree/attributes';
import { describeUnseen, reach, type Reach } from '@shared/tree/hit-test';
import type { UiNode, UiTree } from '@shared/tree/model';
import { hasCentreOnly } from '@shared/tree/parse-layout';
import { cssSpaceOf } from '@shared/tree/web/pages';
import { Slot } from '../shell/Slot';
import { useStage } from '../stage/store';
import { Badge, copy, IconButton } from '../ui';
import { NodeName } from './NodeName';
import { NodeSelectors } from './NodeSelectors';
import { select, stepOverlap, useInspector } from './store';

function describeSize(node: UiNode, geometry: DisplayGeometry | null): string {
  if (hasCentreOnly(node)) return 'not reported by this source';
  const size = boundsSize(node.bounds);
  const density = geometry?.density;
  if (!density) return `${formatSize(size)} px`;
  const [width, height] = [size.width, size.height].map((side) => Math.round(pixelsToDp(side, density)));
  return `${formatSize(size)} px, ${width}×${height} dp`;
}

/** HTML's attributes begin with @, since some share their name with one of Android's. */
function webRows(tree: UiTree, node: UiNode): string[][] {
  const { web, page } = node;
  if (page?.state === 'read') {
    const { pixelRatio, zoom } = page.geometry;
    return [
      ['page', page.url],
      ['title', page.title],
      ['pixel ratio', formatNumber(pixelRatio, 3)],
      ['zoom', formatNumber(zoom, 3)],
    ];
  }
  const space = web && cssSpaceOf(tree, node);
  if (!space) return [];
  const box = mapBox(invert(cssMapping(space)), node.bounds);
  return [
    ['tag', web.tag],
    ...(web.role ? [['role', web.role]] : []),
    ...Object.entries(web.attributes).map(([name, value]) => [`@${name}`, value]),
    ...(area(box) > 0 ? [['css bounds', formatStageValue({ space: 'css', value: [...box] })]] : []),
  ];
}

function describeReach(way: Reach): string {
  if (way.state === 'free')
    return `${way.point.x},${way.point.y}${way.moved ? ' (the centre is not free)' : ''}`;
  return `none: it ${describeUnseen(way)}`;
}

function OverlapStepper({ node }: { node: UiNode }): ReactNode {
  const overlapping = useInspector((state) => state.overlapping);
  if (overlapping.length < 2) return null;
  return (
    <span className="overlap-stepper muted">
      <IconButton
        small
        icon={ChevronLeft}
        label="Previous node at this point"
        onClick={() => stepOverlap(-1)}
      />
      {overlapping.indexOf(node) + 1} of {overlapping.length} here
      <IconButton small icon={ChevronRight} label="Next node at this point" onClick={() => stepOverlap(1)} />
    </span>
  );
}

export function NodeDetails({ tree, node }: { tree: UiTree; node: UiNode }): ReactNode {
  const geometry = useStage((stage) => stage.geometry);
  const way = useMemo(() => reach(tree, node, geometry), [tree, node, geometry]);
  const attributes = Object.entries(attributesOf(node));
  const values = attributes.filter(([, value]) => !['', 'true', 'false'].includes(value));
  const named = (name: string): boolean => ['text', 'content-desc', 'hint'].includes(name);
  const states = attributes.filter(
    ([name, value]) => !named(name) && (value === 'true' || value === 'false'),
  );
  const rows = [
    ...webRows(tree, node),
    ...attributes.filter(([name, value]) => named(name) && value !== ''),
    ['tap point', describeReach(way)],
    ['size', describeSize(node, geometry)],
    ...values.filter(([name]) => !named(name)),
  ];
  return (
    <section className="fill node-details" aria-label="Selected node">
      <header className="row">
        <h3 className="row grow">
          <NodeName node={node} />
        </h3>
        <OverlapStepper node={node} />
        <Slot name="NodeActions" />
        <IconButton small icon={X} label="Clear the selection" onClick={() => select(null)} />
      </header>
      <div className="scroll stack">
        <NodeSelectors tree={tree} node={node} />
        <dl className="facts" aria-label="Attributes">
          {rows.map(([name = '', value = '']) => (
            <Fragment key={`${name} ${value}`}>
              <dt>{name}</dt>
              <dd>
                <button type="button" className="mono verbatim" title="Copy" onClick={() => copy(value)}>
                  {value}
                </button>
              </dd>
            </Fragment>
          ))}
          <dt>is</dt>
          <dd className="row wrap">
            {states.map(
              ([name, value]) =>
                value === 'true' && (
                  <Badge key={name} tone="accent">
                    {name}
                  </Badge>
                ),
            )}
            {!node.enabled && <Badge tone="warning">disabled</Badge>}
          </dd>
          <dt>is not</dt>
          <dd className="muted">
            {states.flatMap(([name, value]) => (value === 'false' ? name : [])).join(', ')}
          </dd>
        </dl>
      </div>
    </section>
  );
}
