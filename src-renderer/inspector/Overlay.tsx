import { useLayoutEffect, useRef, useSyncExternalStore, type MouseEvent, type ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import { boundsSize } from '@shared/geometry/bounds';
import { capLongSide, formatSize, scaleSize } from '@shared/geometry/sizes';
import { type Bounds, type Point } from '@shared/geometry/spaces';
import { boundsToView } from '@shared/geometry/view';
import { sight } from '@shared/tree/hit-test';
import { labelOf, shortClass } from '@shared/tree/nodes';
import type { StageLayerProps } from '../shell/feature';
import { useWorkspace } from '../shell/workspace';
import { pixelAt } from '../stage/pointer';
import { useStage } from '../stage/store';
import { forwardWheel } from '../stage/touches';
import { useWork } from '../ui';
import { drawBoxes } from './draw-boxes';
import { useNodeMenu } from './node-menu';
import { hover, passesFilters, pick, pickableAt, showInspectorView, useInspector, useStale } from './store';

/** A zoomed picture would otherwise need a canvas of fifty megapixels. */
const LONGEST_CANVAS_SIDE = 4096;

/** Moving the window to another monitor changes the ratio and nothing else. */
function watchPixelRatio(changed: () => void): () => void {
  const stop = new AbortController();
  const listen = (): void =>
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener(
      'change',
      () => {
        changed();
        listen();
      },
      { once: true, signal: stop.signal },
    );
  listen();
  return () => stop.abort();
}

function BoxCanvas({ geometry, view }: StageLayerProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const tree = useInspector((state) => state.tree);
  const interactiveOnly = useInspector((state) => state.interactiveOnly);
  const pixelRatio = useSyncExternalStore(watchPixelRatio, () => devicePixelRatio);
  const { width, height } = capLongSide(scaleSize(view, pixelRatio), LONGEST_CANVAS_SIDE);
  const screen = geometry.input;

  useLayoutEffect(() => {
    if (!canvas.current) return;
    const nodes =
      tree?.nodes.filter(
        (node) => passesFilters(node, interactiveOnly) && sight(tree, node, geometry).state === 'shown',
      ) ?? [];
    drawBoxes(canvas.current, nodes, screen, Math.max(1, Math.round(pixelRatio)));
  }, [tree, interactiveOnly, geometry, screen, width, height, pixelRatio]);

  return (
    <canvas ref={canvas} className="stage-layer" width={width} height={height} data-testid="tree-boxes" />
  );
}

function Highlights({ geometry, view, mode }: StageLayerProps): ReactNode {
  const { selected, hovered, ghost } = useInspector(
    useShallow(({ selected, hovered, ghost }) => ({ selected, hovered, ghost })),
  );
  const paneOpen = useWorkspace(({ tab }) => tab === 'inspector');
  const box = (kind: string, bounds: Bounds): ReactNode => (
    <div
      className={`node-box ${kind}`}
      data-testid={`${kind}-box`}
      style={boundsToView(bounds, geometry.input, view)}
    />
  );
  const place = hovered && boundsToView(hovered.bounds, geometry.input, view);
  return (
    <>
      {selected && (paneOpen || mode === 'inspect') && box('selected', selected.bounds)}
      {ghost && box('ghost', ghost)}
      {hovered && box('hovered', hovered.bounds)}
      {hovered && place && (
        <div
          className="node-tag truncate"
          style={{
            top: place.top >= 22 ? place.top - 20 : Math.min(place.top + place.height + 2, view.height - 20),
            ...(place.left < view.width / 2
              ? { left: Math.max(0, place.left) }
              : { right: Math.max(0, view.width - place.left - place.width) }),
          }}
        >
          <b>{hovered.web?.tag ?? shortClass(hovered)}</b> {formatSize(boundsSize(hovered.bounds))}{' '}
          {labelOf(hovered).slice(0, 40)}
        </div>
      )}
    </>
  );
}

export function Overlay(props: StageLayerProps): ReactNode {
  const { geometry, mode } = props;
  const surface = useRef<HTMLDivElement>(null);
  const hasTree = useInspector(({ tree }) => tree !== null);
  const isLive = useStage((stage) => stage.frozen === null);
  const alwaysBoxes = useInspector((state) => state.alwaysBoxes);
  const stale = useStale();
  const showMenu = useNodeMenu();
  const inspecting = mode === 'inspect';

  // The boxes of a screen that has gone would lie over whatever shows now.
  const fits = hasTree && !stale;

  useWork(
    (signal) => inspecting && isLive && surface.current && forwardWheel(surface.current, signal),
    [inspecting, isLive],
  );

  const inputPoint = (event: MouseEvent): Point<'input'> =>
    pixelAt(event.currentTarget, event, geometry.input);

  // The pane's tree does by keyboard all that the pointer does here.
  return (
    <div
      ref={surface}
      className="stage-layer tree-overlay"
      aria-hidden
      data-inspecting={inspecting}
      onPointerMove={(event) => hover((fits && pickableAt(inputPoint(event))[0]) || null)}
      onPointerLeave={() => hover(null)}
      onContextMenu={(event) => showMenu(event, pickableAt(inputPoint(event))[0] ?? null)}
      onClick={(event) => {
        pick(inputPoint(event));
        showInspectorView('tree');
      }}
    >
      {fits && (inspecting || alwaysBoxes) && <BoxCanvas {...props} />}
      {fits && <Highlights {...props} />}
    </div>
  );
}
