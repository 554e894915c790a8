import { create } from 'zustand';
import { boundsSize } from '@shared/geometry/bounds';
import { sameSize } from '@shared/geometry/sizes';
import type { Diagnosis } from '@shared/geometry/offset/doctor';
import type { Pair } from '@shared/geometry/offset/mapping';
import type { Conversion, DisplayGeometry, Size } from '@shared/geometry/spaces';
import { setMode, useStage, type StageMode } from '../../stage/store';
import type { TapPair } from '@shared/geometry/offset/cause';
import type { TypedScreen } from '../ScreenFields';

/** The half of a pair that is known, while the other is awaited from the stage. */
export interface Marking {
  intended?: Pair;
  actual?: Pair;
  /** What the stage goes back to. */
  mode: StageMode;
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
  /** The id of the cause that is drawn; the first when null. */
  selected: string | null;
  outcome: { pairs: TapPair[]; diagnosis: Diagnosis; geometry: DisplayGeometry } | null;
}

const empty = { text: '', markedOn: null, modelImage: null, noise: '', selected: null, outcome: null };

export const useDoctor = create<DoctorState>(() => ({
  ...empty,
  screen: { size: '', density: '' },
  marking: null,
}));

/** In Measure mode no click can reach the phone, and the loupe helps to aim. */
export function startMarking(known: Omit<Marking, 'mode'> = {}): void {
  useDoctor.setState(({ marking }) => ({
    marking: { ...known, mode: marking?.mode ?? useStage.getState().mode },
  }));
  setMode('measure');
}

export function stopMarking(): void {
  const { marking } = useDoctor.getState();
  useDoctor.setState({ marking: null });
  const { mode, frozen } = useStage.getState();
  if (marking && mode === 'measure' && !(frozen && marking.mode === 'drive')) setMode(marking.mode);
}

/** Whether marks made on this screen can join those that are there. */
export function acceptsMarksOn(geometry: DisplayGeometry): boolean {
  const { markedOn, text } = useDoctor.getState();
  return !markedOn || text.trim() === '' || sameSize(markedOn.input, geometry.input);
}

export function awaitIntended({ input, image }: Conversion, geometry: DisplayGeometry): void {
  const modelImage = image && sameSize(boundsSize(image.region), image.screen) ? image.content : null;
  if (acceptsMarksOn(geometry)) useDoctor.setState({ markedOn: geometry, modelImage });
  startMarking({ actual: [input.x, input.y] });
}

export function addPair({ intended, actual }: TapPair, geometry: DisplayGeometry): void {
  const line = `${intended.join(',')} -> ${actual?.join(',') ?? 'lost'}`;
  useDoctor.setState(({ text }) => ({
    text: `${text.trimEnd()}\n${line}`.trimStart(),
    markedOn: geometry,
    selected: null,
  }));
  stopMarking();
}

export function mark(at: Pair, geometry: DisplayGeometry): void {
  const { marking } = useDoctor.getState();
  if (!marking || !acceptsMarksOn(geometry)) return;
  if (marking.actual) addPair({ intended: at, actual: marking.actual }, geometry);
  else if (marking.intended) addPair({ intended: marking.intended, actual: at }, geometry);
  else startMarking({ intended: at });
}

export function clearDoctor(): void {
  useDoctor.setState(empty);
}
