import type { Phone } from '@main/device/phone';
import type { Observation } from '@shared/observation';
import type { EventSink } from '@shared/ports';

/** The last step's "after" is the next one's "before" while the screen has not changed. */
const lastSeen = new WeakMap<Phone, { observation: Observation; changedAt: number | null }>();

const JUST_READ_MS = 500;
const readAt = new WeakMap<Observation, number>();

const runsThatLooked = new WeakSet<EventSink>();

/** The tree that an outside agent was last given, which its node numbers refer to. */
export const lastInspected = new WeakMap<Phone, Observation>();

/** Displays that an outside caller has looked at since the gate last did. */
export const shownOutside = new WeakSet<Phone>();

/** Whether the video says that nothing has changed since the tree was read. */
export function isCurrent(phone: Phone, { at, tree }: Observation): boolean {
  return phone.changedAt !== null && phone.changedAt < Math.min(at, tree?.capturedAt ?? at);
}

/**
 * Without video nothing tells that a screen has stayed the same. But when its reading has only just ended,
 * another would take seconds and be no newer at its end.
 */
export function isJustRead(phone: Phone, observation: Observation): boolean {
  if (phone.changedAt !== null || observation.tree?.status !== 'ok') return false;
  return Date.now() - (readAt.get(observation) ?? 0) < JUST_READ_MS;
}

/** Makes the next observation's tree a new one. Without video, none is ever reused. */
export async function renewTree(phone: Phone, signal: AbortSignal): Promise<void> {
  if (phone.changedAt !== null) await phone.trees.read({ signal });
}

/** What a step sees. In a run every look has a picture, because it is evidence. */
export class Sight {
  readonly inRun: boolean;
  readonly #phone: Phone;
  readonly #events: EventSink;
  readonly #signal: AbortSignal;

  constructor(phone: Phone, events: EventSink, signal: AbortSignal) {
    this.inRun = events.runId !== null;
    this.#phone = phone;
    this.#events = events;
    this.#signal = signal;
  }

  /** With `afresh`, the tree is read again even when the video shows no change. */
  async look({ tree = true, picture = this.inRun, afresh = false } = {}): Promise<Observation> {
    const phone = this.#phone;
    const signal = this.#signal;
    const last = lastSeen.get(phone);
    // What was seen before a run began may be of a screen that the video has not caught up with.
    afresh ||= this.inRun && !runsThatLooked.has(this.#events);
    runsThatLooked.add(this.#events);
    const fits =
      last && (!tree || last.observation.tree?.status === 'ok') && last.changedAt === phone.changedAt;
    // The video can lag, so a tree that was read since then outranks its word.
    const superseded =
      tree && (phone.trees.latest?.capturedAt ?? 0) > (last?.observation.tree?.capturedAt ?? 0);
    const holds = fits && (isCurrent(phone, last.observation) || isJustRead(phone, last.observation));
    if (this.inRun && !afresh && holds && !superseded) return last.observation;
    if (afresh && tree) await renewTree(phone, signal);
    return this.remember(await phone.observe({ tree, picture: picture && { mime: 'image/jpeg' }, signal }));
  }

  remember(observation: Observation): Observation {
    const { changedAt } = this.#phone;
    if (!readAt.has(observation)) readAt.set(observation, Date.now());
    if (observation.picture) lastSeen.set(this.#phone, { observation, changedAt });
    return observation;
  }

  forget(): void {
    lastSeen.delete(this.#phone);
  }

  /** Logs it and gives the id that events refer to. */
  log(observation: Observation | null): string | null {
    if (observation) this.#events.observed(observation);
    return observation?.id ?? null;
  }
}
