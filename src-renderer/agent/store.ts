import { create } from 'zustand';
import { reasoningStream, runAgent } from '@shared/commands/agent';
import { loadEvents } from '@shared/commands/runs';
import { runEvents, type ModelCall, type RunEvent } from '@shared/events';
import { TapscopeError } from '@shared/errors';
import { findPlainSecrets, replaceSecrets, secretMask } from '@shared/prompt-secrets';
import { runsChanged } from '@shared/runs/model';
import { buildTimeline, type TimelineStep } from '@shared/runs/timeline';
import type { Unsubscribe } from '@shared/topics';
import { call, subscribe } from '../bridge';
import { readOnly, setter } from '../shell/read-only';
import { useWorkspace } from '../shell/workspace';

const keptFeeds = 10;
const keptOutsideEvents = 600;

/** The events of one run, or of a stretch of what outside agents did between runs. */
export interface Feed {
  key: string;
  runId: string | null;
  start: Extract<RunEvent, { type: 'run-start' }> | null;
  end: Extract<RunEvent, { type: 'run-end' }> | null;
  events: RunEvent[];
  /** The model call that is under way. */
  thinking: { callId: string; role: ModelCall['role']; text: string } | null;
}

interface AgentState {
  feeds: Feed[];
  /** The pane shows more than its prompt line. */
  unfolded: boolean;
  draft: string;
  /** What was sent before, oldest first. Passwords in it are masked. */
  sent: string[];
  /** The runs of prompts from this window, as against those of the command line and outside agents. */
  ownRuns: Array<string | null>;
  /** The devices that a prompt from this window is running on. */
  pending: string[];
  /** The prompt that was just sent, masked, until its run starts. */
  starting: string | null;
  /** Why the last prompt could not begin. */
  error: unknown;
}

const store = create<AgentState>(() => ({
  feeds: [],
  unfolded: false,
  draft: '',
  sent: [],
  ownRuns: [],
  pending: [],
  starting: null,
  error: null,
}));

export const useAgent = readOnly(store);
export const setDraft = setter(store, 'draft');
export const setUnfolded = setter(store, 'unfolded');

/** What concerns the device on the stage. */
export function useFeeds(): Feed[] {
  const device = useWorkspace((workspace) => workspace.device);
  return useAgent((state) => state.feeds).filter(({ start }) => !start || start.serial === device);
}

/** The runs that the next prompt on this device follows. */
export function conversationOn({ feeds, ownRuns }: AgentState, device: string | null): string[] {
  return feeds.flatMap(({ start, runId }) =>
    runId && start?.serial === device && ownRuns.includes(runId) ? runId : [],
  );
}

/** A step that is under way, on any device. */
export function useLiveStep(stepId: string | null): TimelineStep | undefined {
  const events = useAgent(
    ({ feeds }) =>
      feeds.find((feed) =>
        feed.events.some((event) => event.type === 'step-start' && event.stepId === stepId),
      )?.events,
  );
  return events && buildTimeline(events).steps.find((step) => step.stepId === stepId);
}

function change(key: string | null | undefined, update: (feed: Feed) => Partial<Feed>): void {
  store.setState(({ feeds }) => ({
    feeds: feeds.map((feed) => (feed.key === key ? { ...feed, ...update(feed) } : feed)),
  }));
}

function open(event: RunEvent): void {
  const { runId, sequence } = event;
  const start = event.type === 'run-start' ? event : null;
  const feed = { key: runId ?? `outside-${sequence}`, runId, start, end: null, events: [], thinking: null };
  // The Flows tab follows its own run, and needs the room.
  const isShownAbove = start?.kind === 'flow' && useWorkspace.getState().tab === 'flows';
  store.setState(({ feeds, unfolded }) => ({
    unfolded: unfolded || !isShownAbove,
    ...(start && { starting: null }),
    feeds: [
      ...feeds.filter((old, index) => index > feeds.length - keptFeeds || (old.start && !old.end)),
      feed,
    ],
  }));
}

function receiveOutside(event: RunEvent): void {
  if (event.type === 'step-start') {
    // What a person does by hand needs no telling.
    if (event.actor === 'person') return;
    if (store.getState().feeds.at(-1)?.runId !== null) open(event);
  } else if (event.type !== 'step-target' && event.type !== 'step-end') return;
  const key = store.getState().feeds.findLast(({ runId }) => runId === null)?.key;
  const stepId = event.type === 'step-end' ? event.result.stepId : event.stepId;
  change(key, ({ events }) => {
    const known =
      event.type === 'step-start' ||
      events.some((each) => each.type === 'step-start' && each.stepId === stepId);
    return known ? { events: [...events.slice(-keptOutsideEvents), event] } : {};
  });
}

function receive(event: RunEvent): void {
  if (event.runId === null) return receiveOutside(event);
  if (event.type === 'run-start' && event.kind !== 'recording') open(event);
  change(event.runId, ({ events }) => ({
    events: [...events, event],
    ...(event.type === 'model-call' && { thinking: null }),
    ...(event.type === 'run-end' && { end: event, thinking: null }),
  }));
}

/** A password that came to light in the middle of a run is masked in what was logged before. */
async function reread(runId: string): Promise<void> {
  const stored = await call(loadEvents, { runId });
  const last = stored.at(-1)?.sequence ?? -1;
  change(runId, ({ events, start }) => ({
    events: [...stored, ...events.filter(({ sequence }) => sequence > last)],
    start: stored.find((event) => event.type === 'run-start') ?? start,
  }));
}

function forget(runId: string): void {
  store.setState(({ feeds }) => ({ feeds: feeds.filter((feed) => feed.runId !== runId || !feed.end) }));
}

export function followRuns(): Unsubscribe {
  const subscriptions = [
    subscribe(runEvents, receive),
    subscribe(reasoningStream, ({ runId, ...thinking }) => change(runId, () => ({ thinking }))),
    subscribe(runsChanged, ({ runId }) => {
      if (runId && store.getState().feeds.some((feed) => feed.runId === runId))
        reread(runId).catch(() => forget(runId));
    }),
  ];
  return () => subscriptions.forEach((unsubscribe) => unsubscribe());
}

/** Also ends the conversation, which is the prompts that are shown. */
export function clearFeeds(): void {
  const feeds = store.getState().feeds.filter(({ start, end }) => start && !end);
  store.setState({ feeds, unfolded: feeds.length > 0, error: null });
}

export async function submitPrompt(prompt: string): Promise<void> {
  const { device } = useWorkspace.getState();
  if (device === null || prompt.trim() === '' || store.getState().pending.includes(device)) return;
  if (prompt.includes(secretMask)) {
    const cure = `Type it in place of ${secretMask}, or name a saved secret as \${NAME}.`;
    store.setState({ error: new TapscopeError('usage', 'The history keeps no passwords.', { cure }) });
    return;
  }
  const masked = replaceSecrets(prompt, findPlainSecrets(prompt), () => secretMask);
  store.setState(({ sent, pending }) => ({
    draft: '',
    error: null,
    sent: [...sent.filter((each) => each !== masked), masked].slice(-50),
    pending: [...pending, device],
    starting: masked,
  }));
  const follows = conversationOn(store.getState(), device);
  const giveBack = (): void => store.setState(({ draft }) => ({ draft: draft || prompt }));
  try {
    const { outcome, steps, runId } = await call(runAgent, { prompt, follows }, { device });
    store.setState(({ ownRuns }) => ({ ownRuns: [...ownRuns.slice(-keptFeeds), runId] }));
    if (outcome === 'failed' && steps.length === 0) giveBack();
  } catch (error) {
    store.setState({ error });
    giveBack();
  } finally {
    store.setState(({ pending }) => ({
      pending: pending.filter((serial) => serial !== device),
      starting: null,
    }));
  }
}
