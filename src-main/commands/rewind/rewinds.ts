import type { Phone } from '@main/device/phone';
import { type HeldClip, Rewind } from '@main/diagnostics/rewind/rewind';
import type { ManualEvent } from '@main/steps/control/control';
import { TapscopeError } from '@shared/errors';
import { type EventOf, type RunEvent, runEvents } from '@shared/events';
import { logBatches } from '@shared/logs';
import { type ForeignTouch, foreignTouches, foreignTrees, rewindMarks, type StepMark } from '@shared/rewind';
import { stepWords } from '@shared/rewind-steps';
import type { Services } from '../command';

const expireEveryMs = 10_000;
/** The window holds a few at a time, and releases them. Beyond this they are left over from pages that crashed. */
const maxHeldClips = 16;
/** After this, the screen is no longer about the incident. */
const recentIncidentMs = 30_000;

type Display = Pick<Phone, 'serial' | 'displayId'>;

function foreignStep({ id, tool, at, durationMs, points }: ForeignTouch): StepMark {
  const [from, to] = [points[0], points.at(-1)].map((each) => each && { point: [each.x, each.y] });
  const ms = Math.max(1, Math.round(durationMs));
  const gesture =
    points.length < 2
      ? { action: 'tap', args: { target: from }, points }
      : { action: 'drag', args: { from, to, ms }, points };
  return {
    kind: 'step',
    id,
    tool,
    at,
    durationMs,
    ...gesture,
    caption: `${stepWords(gesture)} (by ${tool})`,
  };
}

/** The text of a gesture that types, which a letter's key does too. */
function typedBy(action: string, args: Record<string, unknown>): string | undefined {
  if (action === 'input') return String(args.text);
  const [, shift, character] = /^(shift\+)?([A-Z\d])$/.exec(action === 'key' ? String(args.key) : '') ?? [];
  return shift ? character : character?.toLowerCase();
}

/** The rewind buffer of each display that has been on the stage, and the clips that the window holds of them. */
export class Rewinds {
  readonly #bus: Services['bus'];
  readonly #rewinds = new Map<string, Rewind>();
  readonly #held = new Map<string, HeldClip>();
  readonly #begun = new Map<string, EventOf<'step-start'>>();
  #lastStep: StepMark | null = null;

  constructor({ bus, control, onClose }: Services) {
    this.#bus = bus;
    bus.subscribe(foreignTouches, ({ touch, ...display }) => this.find(display)?.addStep(foreignStep(touch)));
    bus.subscribe(foreignTrees, ({ tree, ...display }) => this.find(display)?.addTree(tree));
    bus.subscribe(logBatches, (batch) => {
      for (const rewind of this.#rewinds.values()) if (rewind.serial === batch.serial) rewind.addLog(batch);
    });
    bus.subscribe(runEvents, (event) => this.#onEvent(event));
    control.onManual((event) => this.#onManual(event));
    const expiry = setInterval(() => this.#rewinds.forEach((each) => each.expire()), expireEveryMs).unref();
    onClose(() => {
      clearInterval(expiry);
      for (const rewind of this.#rewinds.values()) rewind.close();
    });
  }

  of({ serial, displayId }: Display): Rewind {
    const rewind =
      this.find({ serial, displayId }) ??
      new Rewind({ serial, displayId }, (marks) =>
        this.#bus.publish(rewindMarks, { serial, displayId, marks }),
      );
    this.#rewinds.set(`${displayId} ${serial}`, rewind);
    return rewind;
  }

  hold(display: Display, ofIncident: boolean): HeldClip {
    const rewind = this.of(display);
    const past = ofIncident ? rewind.lastIncident : null;
    const now = rewind.hold();
    const isRecent = now.clip.marks.some(
      ({ kind, at }) => kind === 'incident' && now.clip.to - at < recentIncidentMs,
    );
    return this.keep(past && !isRecent ? past : now);
  }

  keep(held: HeldClip): HeldClip {
    this.#held.set(held.clip.id, held);
    for (const id of [...this.#held.keys()].slice(0, -maxHeldClips)) this.release(id);
    return held;
  }

  held(clipId: string): HeldClip {
    const held = this.#held.get(clipId);
    if (held) {
      // The one that was used longest ago goes first.
      this.#held.delete(clipId);
      this.#held.set(clipId, held);
      return held;
    }
    throw new TapscopeError('not-found', 'That part of the video is not kept any more.', {
      cure: 'Go back to live, and rewind again.',
    });
  }

  release(clipId: string): void {
    this.#held.delete(clipId);
  }

  find({ serial, displayId }: Display): Rewind | undefined {
    return this.#rewinds.get(`${displayId} ${serial}`);
  }

  #onEvent(event: RunEvent): void {
    if (event.type === 'step-start' && this.#rewinds.size > 0) this.#begun.set(event.stepId, event);
    if (event.type !== 'step-end') return;
    const { stepId: id, sentAt: at, targets, action, durationMs } = event.result;
    const start = this.#begun.get(id);
    this.#begun.delete(id);
    if (start?.serial === undefined || at === undefined) return;
    const args = { ...(start.args as Record<string, unknown>) };
    const points = targets.map(({ conversion }) => conversion.input);
    // Any other step's time includes looking and checking.
    const byHand = start.actor === 'person' && targets.every(({ by }) => by === 'operator');
    const named = targets.some(
      ({ by, node }) => by === 'tree' || by === 'vision' || (byHand && node !== null),
    );
    const caption = (!named && stepWords({ action, args, points })) || start.caption;
    const step = { id, at, durationMs: byHand ? durationMs : Number(args.ms ?? 0), action, args, points };
    this.#lastStep = { kind: 'step', ...step, tool: null, caption, named, touched: start.label };
    this.find({ serial: start.serial, displayId: start.displayId ?? 0 })?.addStep(this.#lastStep);
  }

  /** A gesture is told straight after its step is logged, with the text that the log leaves out. */
  #onManual(event: ManualEvent): void {
    const step = this.#lastStep;
    if (event.type !== 'gesture' || !step || step.at !== event.result.sentAt) return;
    const typed = typedBy(event.action, event.args);
    if (typed !== undefined) this.find(event.phone)?.addTyped(step.id, typed);
  }
}
