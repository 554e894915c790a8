import { create } from 'zustand';
import { plainGeometry } from '@shared/geometry/display';
import { isModelSpace } from '@shared/geometry/figure';
import { sameSize } from '@shared/geometry/sizes';
import type { Conversion, DisplayGeometry } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { withCssStages } from '@shared/geometry/trace';
import { cssSpaceAt } from '@shared/tree/web/pages';
import { nodesAt } from '@shared/tree/hit-test';
import type { UiNode, UiTree } from '@shared/tree/model';
import { useInspector, type InspectorState } from '../inspector/store';
import { readOnly, setter } from '../shell/read-only';
import { showTab } from '../shell/workspace';
import { freeze, useStage } from '../stage/store';
import { awaitIntended } from './doctor/store';

/** What another part of the window hands over to be explained. */
export interface TraceRequest {
  title: string;
  conversion: Conversion;
  /** The screen that the point was made on. Without one, it is the screen on the stage. */
  observation?: Observation | null;
  /** The node that was aimed at. Without one, the node under the point is looked up. */
  node?: UiNode | null;
  geometry?: DisplayGeometry | null;
}

export interface Trace extends Required<TraceRequest> {
  geometry: DisplayGeometry;
  /** The tree that the node was looked up in. Without one, no node means unknown and not none. */
  tree: UiTree | null;
}

/** A touch of a step or of a person, kept for a while so that it can be picked. */
export interface RecentTouch extends Trace {
  id: string;
  at: number;
  failed: boolean;
  stored: { runId: string | null; observationId: string } | null;
  /** Where the rewind buffer has its screen. */
  pressed: { serial?: string; displayId?: number; at?: number };
}

/** What the Taps tab explains: a point of ours, another tool's touch, marked misses, or a model's answer. */
export type CoordinatesView = 'trace' | 'touch' | 'doctor' | 'workbench';

interface CoordinatesState {
  view: CoordinatesView;
  trace: Trace | null;
  /** The index of the stage that is drawn. */
  stage: number;
  recent: RecentTouch[];
  /** The person has asked for the formulas, which then stay open from tap to tap. */
  formulas: boolean;
}

const touchesKept = 50;

const store = create<CoordinatesState>(() => ({
  view: 'trace',
  trace: null,
  stage: 0,
  recent: [],
  formulas: false,
}));

export const useCoordinates = readOnly(store);
export const chooseStage = setter(store, 'stage');
export const showFormulas = setter(store, 'formulas');

/** The device's tree, unless the picture has changed since it was read. */
export function freshTree({ live }: InspectorState = useInspector.getState()): UiTree | null {
  return live.stale ? null : live.tree;
}

export function makeTrace(
  { title, conversion, node, ...given }: TraceRequest,
  liveTree = freshTree(),
): Trace {
  const { frozen, geometry: shown } = useStage.getState();
  const observation = given.observation === undefined ? (frozen?.observation ?? null) : given.observation;
  const screen = conversion.stages.find(({ space }) => space === 'input')?.size ?? { width: 1, height: 1 };
  const fallback = shown && sameSize(shown.input, screen) ? shown : plainGeometry(screen);
  const geometry = given.geometry ?? observation?.geometry ?? fallback;
  const onStage = geometry === useStage.getState().liveGeometry;
  const tree = observation ? observation.tree : onStage ? liveTree : null;
  const under = node ?? (tree && nodesAt(tree, conversion.input)[0]) ?? null;
  const explained = withCssStages(conversion, tree && cssSpaceAt(tree, conversion.input), geometry.input);
  return { title, conversion: explained, observation, geometry, node: under, tree };
}

/** A model's trace opens on what the model saw; any other on the input pixel. */
export function openingStage({ stages }: Conversion): number {
  const first = stages.findIndex(({ space }) => isModelSpace(space));
  return first >= 0 ? first + 1 : stages.findLastIndex(({ space }) => space === 'input');
}

export function showTrace(trace: Trace): void {
  store.setState({ trace, stage: openingStage(trace.conversion) });
}

export function showView(view: CoordinatesView): void {
  store.setState({ view });
  showTab('taps');
}

export function putOnStage({ title, observation }: Trace): void {
  if (observation?.picture && observation.id !== useStage.getState().frozen?.observation.id)
    freeze(title, observation);
}

export function openTrace(request: TraceRequest): void {
  showTrace(makeTrace(request));
  showView('trace');
}

/** The trace's point is where the tap went. The doctor then asks where it should have gone. */
export function sendToDoctor(request: TraceRequest): void {
  const trace = makeTrace(request);
  putOnStage(trace);
  awaitIntended(trace.conversion, trace.geometry);
  showView('doctor');
}

export function addRecent(touches: RecentTouch[]): void {
  store.setState(({ recent, view }) => ({
    recent: [...touches, ...recent].slice(0, touchesKept),
    view: view === 'touch' ? 'trace' : view,
  }));
}

/** Unless another trace has been chosen meanwhile. */
export function completeTrace(shown: Trace, withItsScreen: Trace): void {
  if (store.getState().trace === shown) store.setState({ trace: withItsScreen });
}
