import { create } from 'zustand';
import { monotonicNow } from '@shared/clock';
import {
  dropBugDraft,
  readBugFacts,
  readBugScreen,
  saveBugReport,
  type SavedReport,
} from '@shared/commands/bugs';
import { endOf, type ReportScope, scopeOf } from '@shared/report-scope';
import { call, type CallOptions, pickSave } from '../bridge';
import { useLogs } from '../logs/store';
import { ClipReader, type FoundTree } from '../rewind/clip-reader';
import { isSameScreen } from '../rewind/likeness';
import { readOnly } from '../shell/read-only';
import { attempt, errorInWindow, toast } from '../ui';
import { crashOf, type Draft, incidentsOf, type Screen, toReport } from './draft';
import { forgetMade, madeOf } from './made';
import { type DraftStep, draftSteps, nameStep, pictureStep } from './steps';

const leadInMs = 2000;
const lateVideoMs = 1500;
/** A clip that ended longer ago is not about the screen as it is now. */
const currentMs = 2000;

export interface BugState {
  draft: Draft | null;
  /** Closing the dialog keeps the draft. */
  dialog: 'closed' | 'open' | 'reopened';
  saving: { fraction: number; controller: AbortController } | null;
  /** Until the draft changes. */
  saved: SavedReport | null;
}

const store = create<BugState>(() => ({ draft: null, dialog: 'closed', saving: null, saved: null }));

export const useBug = readOnly(store);

/** What belongs to the open draft and is not drawn. */
let open: { closing: AbortController; present: Screen | null; seeking: boolean } | null = null;

/** Until when the last saved report went. */
let reportedUntil = 0;

export function edit(changes: Partial<Draft> | ((draft: Draft) => Partial<Draft>)): void {
  store.setState(({ draft }) => ({
    draft: draft && { ...draft, ...(typeof changes === 'function' ? changes(draft) : changes) },
    saved: null,
  }));
}

export function editStep(id: string, changes: Partial<DraftStep>): void {
  edit(({ steps }) => ({ steps: steps.map((step) => (step.id === id ? { ...step, ...changes } : step)) }));
}

function draftOf(reader: ClipReader): Draft {
  const { draft } = store.getState();
  if (draft?.reader !== reader) throw new Error('The report was closed.');
  return draft;
}

/** A part that cannot be gathered is named, and the report is made without it. */
async function gather(reader: ClipReader, what: string, work: () => Promise<void>): Promise<void> {
  edit(({ loading }) => ({ loading: loading + 1 }));
  const problem = await work().then(
    () => [],
    (error: unknown) => [`${what} could not be read. ${errorInWindow(error)}`],
  );
  if (store.getState().draft?.reader !== reader) return;
  edit(({ loading, problems }) => ({
    loading: loading - 1,
    problems: [...new Set([...problems, ...problem])],
  }));
}

/** Video comes late, so the tree of the screen that a tap opens can be read while the picture still shows the old one. */
async function isOfItsPicture(reader: ClipReader, { tree, sample }: FoundTree): Promise<boolean> {
  const later = await reader.sampleAt(Math.min(tree.capturedAt + lateVideoMs, reader.clip.to));
  return later !== null && isSameScreen(sample, later);
}

async function loadSteps(reader: ClipReader): Promise<void> {
  // In the order of time, so that each stretch of video is decoded once.
  for (const mark of reader.clip.marks) if (mark.kind === 'tree') await reader.sampleOfTree(mark);
  for (const step of draftOf(reader).steps) {
    const learned = await pictureStep(reader, step);
    for await (const found of reader.treesNear(step.at)) {
      const named = nameStep({ ...step, ...learned }, found, reader.clip);
      const isLater = (named.treeId ?? named.label) && found.tree.capturedAt > step.at;
      if (isLater && !(await isOfItsPicture(reader, found))) continue;
      Object.assign(learned, named);
      if (learned.treeId) break;
    }
    if (draftOf(reader)) editStep(step.id, learned);
  }
}

function showsPresent(draft: Draft): boolean {
  return draft.to === draft.reader.clip.to && !crashOf(draft);
}

/** The crash is logged after the app has gone, so its last screen is that of its last tree, or of the last step. */
async function crashIn(reader: ClipReader, { failure }: ReportScope): Promise<Draft['crash']> {
  if (!failure || failure.incident.kind === 'anr') return null;
  const { at } = failure;
  const steppedAt = reader.clip.marks.findLast((mark) => mark.kind === 'step' && mark.at < at)?.at;
  const app = failure.incident.package?.split(':')[0];
  for (const mark of reader.clip.marks.toReversed()) {
    if (mark.kind !== 'tree' || mark.at >= at || mark.at < (steppedAt ?? 0)) continue;
    const { nodes } = await reader.loadTree(mark.id);
    const isApps = nodes.some((node) => node.package === app);
    if (isApps && (await reader.sampleOfTree(mark))) return { at, lastSeenAt: mark.at };
  }
  return steppedAt === undefined ? null : { at, lastSeenAt: steppedAt - 1 };
}

/** The present tree also names the steps that were made on this same screen, as when a button does nothing. */
async function loadPresentScreen(
  reader: ClipReader,
  options: CallOptions,
  stepsLoaded: Promise<void>,
): Promise<void> {
  const present = await call(readBugScreen, { clipId: reader.clip.id }, options);
  if (open && showsPresent(draftOf(reader))) edit({ screen: present });
  if (open) open.present = present;
  const { treeId: id, observation } = present;
  const { tree } = observation;
  if (id === null || !tree) throw new Error(tree?.reason ?? 'The screen has no tree.');
  const later = await ClipReader.open();
  const reading = { kind: 'tree', id, at: tree.capturedAt, durationMs: tree.durationMs } as const;
  const sample = await later.sampleOfTree(reading).finally(() => later.close());
  await stepsLoaded;
  if (!sample) return;
  for (const step of draftOf(reader).steps)
    editStep(step.id, nameStep(step, { id, tree, sample }, reader.clip));
}

async function screenOf(draft: Draft): Promise<Screen | null> {
  if (showsPresent(draft) && open?.present) return open.present;
  const { reader } = draft;
  const at = crashOf(draft)?.lastSeenAt ?? draft.to;
  const observation = await reader.observe(at);
  const sample = await reader.sampleAt(at);
  return observation && { observation, treeId: (sample && (await reader.findTree(at, sample))?.id) ?? null };
}

/** Moves the start or the end, and shows that moment. Moments passed over during a decoding are skipped. */
export function trim(edge: 'from' | 'to', at: number): void {
  const shortestMs = 500;
  edit(({ from, to, reader: { clip } }) =>
    edge === 'from'
      ? { from: Math.max(clip.from, Math.min(at, to - shortestMs)) }
      : { to: Math.min(clip.to, Math.max(at, from + shortestMs)) },
  );
  const [session, reader] = [open, store.getState().draft?.reader];
  if (!session || !reader || session.seeking) return;
  session.seeking = true;
  void gather(reader, 'The video', async () => {
    const seen = {
      from: edge === 'from' ? NaN : draftOf(reader).from,
      to: edge === 'to' ? NaN : draftOf(reader).to,
    };
    try {
      for (
        let draft = draftOf(reader);
        draft.from !== seen.from || draft.to !== seen.to;
        draft = draftOf(reader)
      ) {
        const movedStart = draft.to === seen.to;
        Object.assign(seen, { from: draft.from, to: draft.to });
        const glimpse = movedStart ? await reader.observe(draft.from) : null;
        const screen = await screenOf(draft);
        // The present screen may have been read meanwhile, and is the better one.
        edit({ glimpse, screen: (showsPresent(draftOf(reader)) && session.present) || screen });
      }
    } finally {
      session.seeking = false;
    }
  });
}

export function closeDialog(): void {
  if (store.getState().saved) discardReport();
  else store.setState({ dialog: 'closed' });
}

export function discardReport(): void {
  const { draft, saving } = store.getState();
  saving?.controller.abort();
  open?.closing.abort();
  open = null;
  forgetMade();
  draft?.reader.close();
  attempt(() => call(dropBugDraft, {}));
  store.setState({ draft: null, dialog: 'closed', saving: null, saved: null });
}

/** With `incident`, the report is of the last crash or ANR, however long ago that was. */
export async function reportBug({ incident = false } = {}): Promise<void> {
  if (store.getState().draft)
    return store.setState(({ dialog }) => ({ dialog: dialog === 'open' ? dialog : 'reopened' }));
  const reader = await ClipReader.open({ incident });
  const { clip } = reader;
  const isOpen =
    useLogs.getState().devices[clip.serial]?.unseen && (incidentsOf(clip).at(-1)?.at ?? 0) > reportedUntil;
  const scope = scopeOf(clip, incident ? 'asked' : isOpen ? 'open' : 'done');
  const crash = await crashIn(reader, scope).catch((error: unknown) => {
    toast(`The screen before the crash could not be found. ${errorInWindow(error)}`, 'warning');
    return null;
  });
  if (store.getState().draft) return reader.close();
  const closing = new AbortController();
  const options = { device: clip.serial, display: clip.displayId, signal: closing.signal };
  open = { closing, present: null, seeking: false };
  const steps = draftSteps(clip);
  const hasVideo = clip.frameTimes.length > 0;
  // From the title bar, it may be about what came after the crash.
  const to = incident ? endOf(clip, scope) : clip.to;
  const first = steps.findIndex(({ at }) => at >= scope.from);
  // The lead-in takes in neither the step before nor an earlier crash.
  const before = clip.marks.findLast(({ kind, at }) => kind !== 'tree' && at < scope.from)?.at ?? 0;
  const startsAt = first < 0 ? Math.max(scope.from, 0) : (steps[first]?.at ?? 0) - leadInMs;
  store.setState({
    dialog: 'open',
    draft: {
      reader,
      steps,
      crash,
      markings: [],
      screen: null,
      glimpse: null,
      loading: 0,
      facts: {},
      notes: '',
      from: Math.max(clip.from, before + 1, startsAt),
      to,
      title: null,
      showsUnchecked: false,
      parts: { video: hasVideo, log: true, screen: true },
      problems: hasVideo ? [] : ['This device sent no video, so the report has none.'],
    },
  });
  const isCurrent = monotonicNow() - clip.to < currentMs;
  trim('to', to);
  const stepsLoaded = gather(reader, "The steps' pictures", () => loadSteps(reader));
  void gather(reader, 'The versions', async () => {
    const facts = await call(readBugFacts, { clipId: clip.id }, options);
    if (draftOf(reader)) edit({ facts });
  });
  if (isCurrent)
    void gather(reader, "The screen's tree", () => loadPresentScreen(reader, options, stepsLoaded));
}

export function pickZip(at: number): Promise<string | null> {
  const stamp = new Date(at).toLocaleString('sv').replace(' ', '-').replaceAll(':', '');
  const filters = [{ name: 'Bug report', extensions: ['zip'] }];
  return pickSave({ title: 'Save the bug report', defaultName: `bug-${stamp}.zip`, filters });
}

export async function saveReport(): Promise<void> {
  const { draft } = store.getState();
  const out = draft && (await pickZip(draft.to));
  if (!draft || !out) return;
  const controller = new AbortController();
  controller.signal.addEventListener('abort', forgetMade);
  const onProgress = (fraction: number): void => {
    if (!controller.signal.aborted) store.setState({ saving: { fraction, controller } });
  };
  onProgress(0);
  try {
    const media = await (await madeOf(draft)).whole(onProgress);
    if (controller.signal.aborted) return;
    store.setState({ saved: await call(saveBugReport, { report: toReport(draft), media, out }) });
    reportedUntil = draft.to;
    await call(dropBugDraft, {});
  } finally {
    store.setState({ saving: null });
  }
}
