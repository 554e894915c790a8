import { create } from 'zustand';
import type { Observation } from '@shared/observation';
import { type Mark, rewindMarks } from '@shared/rewind';
import { subscribe } from '../bridge';
import { readOnly } from '../shell/read-only';
import { useWorkspace } from '../shell/workspace';
import { freeze, takeOffStage, useStage } from '../stage/store';
import { attempt, toast } from '../ui';
import { ClipReader } from './clip-reader';
import { isSameScreen } from './likeness';

/** Each costs up to two searches through the video. */
const treesTried = 3;
const motionMs = 150;
const fadeInMs = 700;

export interface RewindState {
  /** Each display's marks, by `displayKey`. */
  marks: Record<string, Mark[]>;
  /** Held while the stage shows the past, so that the timeline stands still. */
  reader: ClipReader | null;
  /** The moment asked for. */
  at: number | null;
  chosen: Mark | null;
  /** What was put on the stage for it. */
  shown: Observation | null;
}

const store = create<RewindState>(() => ({
  marks: {},
  reader: null,
  at: null,
  chosen: null,
  shown: null,
}));

export const useRewind = readOnly(store);

export const displayKey = (serial: string | null, display: number): string => `${display} ${serial}`;

let opening: Promise<ClipReader> | null = null;
let latestRequest = 0;
let scrubbing = false;

function leave(): void {
  latestRequest++;
  store.getState().reader?.close();
  store.setState({ reader: null, at: null, chosen: null, shown: null });
}

export function backToLive(): void {
  const { shown } = store.getState();
  leave();
  takeOffStage(shown);
}

/** Keeps the marks, and lets the clip go when the stage shows anything else. */
export function followRewind(): () => void {
  const stops = [
    subscribe(rewindMarks, ({ serial, displayId, marks }) =>
      store.setState((state) => ({ marks: { ...state.marks, [displayKey(serial, displayId)]: marks } })),
    ),
    useStage.subscribe(({ frozen }, before) => {
      const { shown } = store.getState();
      if (frozen !== before.frozen && shown && frozen?.observation !== shown) leave();
    }),
    useWorkspace.subscribe(({ device, display }, before) => {
      if (device !== before.device || display !== before.display) backToLive();
    }),
  ];
  return () => stops.forEach((stop) => stop());
}

async function readerFor(at: number): Promise<ClipReader> {
  const held = store.getState().reader;
  if (held && at <= held.clip.to) return held;
  const reader = await (opening ??= ClipReader.open().finally(() => (opening = null)));
  const earlier = store.getState().reader;
  if (earlier !== reader) earlier?.close();
  store.setState({ reader });
  return reader;
}

async function observeWithTree(reader: ClipReader, at: number): Promise<Observation | null> {
  const sample = at >= reader.clip.from ? await reader.sampleAt(at) : null;
  return sample && reader.observe(at, (await reader.findTree(at, sample, treesTried))?.tree);
}

function show(title: string, shown: Observation): void {
  store.setState({ shown });
  freeze(title, shown);
}

export function clockOf(at: number): string {
  return new Date(at).toLocaleTimeString([], { hourCycle: 'h23' });
}

/** Puts the frame from just before a time on the stage, with a tree of that same picture if one was read. */
export async function showBefore(
  at: number,
  title: string,
  chosen: Mark | null = null,
): Promise<Observation | null> {
  const request = ++latestRequest;
  const reader = await readerFor(at);
  const observation = await observeWithTree(reader, at - 1);
  if (request !== latestRequest) return observation;
  if (observation) {
    store.setState({ at, chosen });
    show(title, observation);
  } else if (!store.getState().shown) leave();
  return observation;
}

export function chooseMark(mark: Mark, words: string): void {
  attempt(async () => {
    const title = `${mark.kind === 'step' ? 'Just before' : 'At'} ${clockOf(mark.at)}: ${words}`;
    if (!(await showBefore(mark.at + (mark.kind === 'toast' ? fadeInMs : 0), title, mark)))
      toast('No video of that moment is kept.', 'warning');
  });
}

/** Follows a drag. Moments that are passed over while one is being decoded are skipped. */
export function scrubTo(at: number): void {
  store.setState({ at, chosen: null });
  latestRequest++;
  if (scrubbing) return;
  scrubbing = true;
  const wanted = (): number | null => store.getState().at;
  const follow = async (): Promise<void> => {
    for (
      let moment = wanted(), done = null;
      moment !== null && moment !== done;
      done = moment, moment = wanted()
    ) {
      const reader = await readerFor(moment);
      const observation = await reader.observe(Math.max(moment, reader.clip.from));
      const { geometry } = useStage.getState();
      if (wanted() === null) return leave();
      if (observation) show(`Rewound to ${clockOf(observation.at)}`, observation);
      else if (geometry) show(`No video came at ${clockOf(moment)}`, reader.nothingAt(moment, geometry));
    }
  };
  attempt(() => follow().finally(() => (scrubbing = false)));
}

/** After a drag: adds the tree, which is too slow to look for on the way. */
export function endScrub(): void {
  const { at, reader } = store.getState();
  if (at === null || !reader?.clip.marks.some(({ kind }) => kind === 'tree')) return;
  attempt(() => showBefore(at, `Rewound to ${clockOf(at)}`));
}

/** Whether more than a caret changed just before a time. Null when no video of it is kept. */
export async function wasMoving(at: number): Promise<boolean | null> {
  const reader = await ClipReader.open();
  const samples = Promise.all([reader.sampleAt(at - motionMs), reader.sampleAt(at - 1)]);
  const [earlier, later] = await samples.finally(() => reader.close());
  return earlier && later && at >= reader.clip.from ? !isSameScreen(earlier, later) : null;
}
