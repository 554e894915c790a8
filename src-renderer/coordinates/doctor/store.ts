import { create } from 'zustand';
import { boundsSize } from '@shared/geometry/bounds';
import { isBounds, middleOf, type TapPair } from '@shared/geometry/offset/cause';
import { formatIntended, type Diagnosis } from '@shared/geometry/offset/doctor';
import type { Pair } from '@shared/geometry/offset/mapping';
import { sameSize } from '@shared/geometry/sizes';
import { point, type Conversion, type DisplayGeometry, type Size } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { controlAt } from '@shared/taps/controls';
import { findMiss, type Evidence, type Miss } from '@shared/taps/misses';
import type { TapTool } from '@shared/taps/tools';
import type { UiNode, UiTree } from '@shared/tree/model';
import { refresh, useInspector } from '../../inspector/store';
import { type StageMode } from '../../shell/feature';
import { readOnly, setter } from '../../shell/read-only';
import { setMode, useStage } from '../../stage/store';
import type { TypedScreen } from '../ScreenFields';

/** What is known of a tap that missed, apart from where it went and what it was meant for. */
export interface TapContext extends Partial<Pick<Evidence, 'recorded' | 'earlier' | 'moving'>> {
  tool?: TapTool;
  /** Such as "line 212 of appium.log". */
  place?: string;
  fromRecord?: boolean;
  /** The screen on the stage is not from the moment of the tap, so it proves nothing of what lay under it. */
  otherMoment?: boolean;
}

/** The half of a pair that is known, while the other is awaited from the stage. */
export interface Marking {
  intended?: TapPair['intended'];
  /** Null for a tap whose source gives no point. */
  actual?: Pair | null;
  context?: TapContext;
  /** What the stage goes back to. */
  mode: StageMode;
}

/** The tap that was last explained. */
export interface Subject extends TapContext, TapPair {
  observation: Observation | null;
  tree: UiTree | null;
  node: UiNode | null;
}

export interface Outcome {
  pairs: TapPair[];
  diagnosis: Diagnosis;
  geometry: DisplayGeometry;
}

interface DoctorState {
  /** Marks are written into this text, so they can be edited and copied like pasted pairs. */
  text: string;
  /** The screen that the marks were made on. It holds through a later rotation. */
  markedOn: DisplayGeometry | null;
  /** Of the step that was last sent here, if a model saw the whole screen. */
  modelImage: Size | null;
  screen: TypedScreen;
  noise: string;
  marking: Marking | null;
  subject: Subject | null;
  /** Why the subject missed, when that is no offset. It is then not among the pairs. */
  miss: Miss | null;
  /** The id of the cause that is drawn; the first when null. */
  selected: string | null;
  outcome: Outcome | null;
}

const empty = {
  text: '',
  markedOn: null,
  modelImage: null,
  noise: '',
  selected: null,
  outcome: null,
  subject: null,
  miss: null,
};

const store = create<DoctorState>(() => ({
  ...empty,
  screen: { size: '', density: '' },
  marking: null,
}));

export const useDoctor = readOnly(store);
export const selectCause = setter(store, 'selected');
export const setOutcome = setter(store, 'outcome');

/** In Measure mode, as in Watch mode, no click can reach the phone. */
export function startMarking(known: Omit<Marking, 'mode'> = {}): void {
  const { mode, frozen } = useStage.getState();
  if (!frozen && !shownTree()) refresh();
  store.setState(({ marking }) => ({ marking: { ...known, mode: marking?.mode ?? mode } }));
  if (mode !== 'watch') setMode('measure');
}

export function stopMarking(): void {
  const { marking } = store.getState();
  store.setState({ marking: null });
  const { mode, frozen } = useStage.getState();
  if (marking && mode === 'measure' && !(frozen && marking.mode === 'drive')) setMode(marking.mode);
}

/** Whether marks made on this screen can join those that are there. */
export function acceptsMarksOn(geometry: DisplayGeometry): boolean {
  const { markedOn, text } = store.getState();
  return !markedOn || text.trim() === '' || sameSize(markedOn.input, geometry.input);
}

export function awaitIntended({ input, image }: Conversion, geometry: DisplayGeometry): void {
  const modelImage = image && sameSize(boundsSize(image.region), image.screen) ? image.content : null;
  if (acceptsMarksOn(geometry)) store.setState({ markedOn: geometry, modelImage });
  startMarking({ actual: [input.x, input.y] });
}

/** A pair that is there already is not added again: one tap must not count as two. */
export function addPair({ intended, actual }: TapPair, geometry: DisplayGeometry): void {
  const line = `${formatIntended(intended)} -> ${actual?.join(',') ?? 'lost'}`;
  store.setState(({ text }) => ({
    text: [...text.split('\n').filter((each) => each.trim() !== '' && each !== line), line].join('\n'),
    markedOn: geometry,
    selected: null,
    miss: null,
  }));
  stopMarking();
}

/** The tree of what the stage shows, unless the live picture has changed since. */
function shownTree(): UiTree | null {
  const { tree, live } = useInspector.getState();
  return useStage.getState().frozen || !live.stale ? tree : null;
}

export function controlUnder(at: Pair): UiNode | null {
  const tree = shownTree();
  return tree && controlAt(tree, point('input', ...at));
}

/** The miss that is no offset, if the screen on the stage shows one. */
export function missOf(
  meant: UiNode | TapPair['intended'],
  tap: Pair | null,
  context: TapContext,
  geometry: DisplayGeometry,
): Miss | null {
  const { tool, recorded = null, earlier = [], moving = null, otherMoment } = context;
  const node = 'index' in meant ? meant : null;
  if (otherMoment && node) return null;
  const bounds = 'index' in meant || !isBounds(meant) ? null : meant;
  const { systemAreas } = geometry;
  return findMiss({
    tool,
    tap,
    tree: shownTree(),
    node,
    bounds,
    recorded,
    earlier,
    moving,
    systemAreas: otherMoment ? null : systemAreas,
  });
}

/** Says why a tap missed what it was meant for: by a cause that is no offset, or else as one more pair. */
export function explain(
  meant: UiNode | TapPair['intended'],
  actual: Pair | null,
  context: TapContext,
  geometry: DisplayGeometry,
): void {
  const [node, intended] = 'index' in meant ? [meant, meant.bounds] : [null, meant];
  const miss = missOf(meant, actual, context, geometry);
  const observation = useStage.getState().frozen?.observation ?? null;
  if (actual && !miss) {
    // Marking the same tap again corrects the earlier mark.
    store.setState(({ text }) => ({
      text: text
        .split('\n')
        .filter((line) => !line.endsWith(`-> ${actual.join(',')}`))
        .join('\n'),
    }));
    addPair({ intended, actual }, geometry);
  }
  store.setState({
    subject: { ...context, intended, actual, observation, tree: shownTree(), node },
    miss,
    markedOn: geometry,
  });
  stopMarking();
}

export function markMeant(meant: UiNode | TapPair['intended'], geometry: DisplayGeometry): void {
  const { marking } = store.getState();
  if (!marking || !acceptsMarksOn(geometry)) return;
  const intended = 'index' in meant ? meant.bounds : meant;
  if (marking.actual !== undefined) explain(meant, marking.actual, marking.context ?? {}, geometry);
  else if (marking.intended) addPair({ intended: marking.intended, actual: middleOf(intended) }, geometry);
  else startMarking({ intended });
}

/** A person cannot point to a pixel, so a click for the intended side means the control under it. */
export function mark(at: Pair, geometry: DisplayGeometry): void {
  markMeant((!store.getState().marking?.intended && controlUnder(at)) || at, geometry);
}

export function clearDoctor(): void {
  store.setState(empty);
}

export function editPairs(text: string): void {
  stopMarking();
  const emptied = text.trim() === '' ? { markedOn: null, modelImage: null, subject: null } : {};
  store.setState({ text, selected: null, miss: null, ...emptied });
}

export function setAssumptions(change: Partial<Pick<DoctorState, 'screen' | 'noise'>>): void {
  store.setState(change);
}
