import pLimit from 'p-limit';
import type { ManualEvent } from '@main/steps/control/control';
import type { RunScope } from '@main/steps/run-scope';
import type { Engine } from '@main/steps/engine';
import type { Phone } from '@main/device/phone';
import { isReadBefore } from '@main/device/screen/freshness';
import { secretMask } from '@shared/prompt-secrets';
import { StepLog } from '@main/steps/step-log';
import { logged } from '@main/support/debug-log';
import { isLauncher } from '@shared/apps';
import { monotonicNow } from '@shared/clock';
import { around, contains } from '@shared/geometry/bounds';
import type { DisplayGeometry, Point } from '@shared/geometry/spaces';
import { recorderState } from '@shared/commands/flows-pane';
import { describeError } from '@shared/errors';
import { hasKeyboard } from '@shared/geometry/display';
import type { Observation } from '@shared/observation';
import { countOf } from '@shared/runs/timeline';
import { controlSettings } from '@shared/settings/control';
import type { Check, ResolvedTarget, StepResult } from '@shared/steps';
import type { UiNode } from '@shared/tree/model';
import { focusedField, isEditable } from '@shared/tree/nodes';
import type { StepDraft } from '../flow';
import { labelOf } from '../format/read-flow';
import { builtIn, traitsOf } from '../format/vocabulary';
import { appendSteps } from '../format/write-flow';
import { approvalFor, withKnownStart } from '../known-start';
import { PasswordVariables, portableTarget } from '../portable';
import { pointOf, translate } from './gestures';
import { isTypingKey, Typing } from './typing';

type Gesture = Extract<ManualEvent, { type: 'gesture' }>;

/** What was known of the screen at the moment of a touch or a key. */
interface Moment {
  /** Null when the screen had changed there since it was read. */
  seen: Observation | null;
  /** The last reading, of any age. */
  last: Observation | null;
  geometry: DisplayGeometry;
}

interface Recorded extends StepDraft {
  node?: UiNode | null;
  before?: Observation | null;
  /** Where it touched, when the screen had not been read. */
  unreadAt?: Point<'input'>;
  closesKeyboard?: boolean;
}

/** Turns a person's driving into the steps of a flow, and into a run with the screens around each. */
export class Recorder {
  /** Resolves to the flow's text when the recording has ended, by `finish` or by Stop. */
  readonly ended: Promise<string>;
  readonly #engine: Engine;
  readonly #scope: RunScope;
  readonly #phone: Phone;
  readonly #base: string;
  /** The flow that the steps are added to has none yet. */
  readonly #isNew: boolean;
  readonly #steps: Recorded[] = [];
  readonly #notices: string[] = [];
  readonly #passwords = new PasswordVariables();
  readonly #finishing = new AbortController();
  readonly #queue = pLimit(1);
  #atTouch: Moment | null = null;
  #seen: Observation | null = null;
  #wasReady = false;
  #rotation: number | undefined;
  #typing: Typing | null = null;
  #lastStepAt = 0;
  /** The last step, whose end is logged once the screen after it is known. */
  #open: { log: StepLog; facts: Partial<StepResult>; step: Recorded } | null = null;

  constructor(engine: Engine, scope: RunScope, phone: Phone, base: string, isNew: boolean) {
    this.#engine = engine;
    this.#scope = scope;
    this.#phone = phone;
    this.#base = base;
    this.#isNew = isNew;
    this.ended = this.#record(isNew);
  }

  finish(): Promise<string> {
    this.#finishing.abort();
    return this.ended;
  }

  async addAssertion(check: Omit<Check, 'screenChanged' | 'timeoutMs'>): Promise<string> {
    this.#enqueue(() => {
      this.#endTyping();
      const step = { action: 'assert', args: check };
      this.#steps.push(step);
      this.#scope.run.emit({
        type: 'note',
        level: 'info',
        text: `Added to the flow: ${labelOf({ ...step, line: 0 })}`,
      });
    });
    await this.#queue(() => {});
    return this.#text();
  }

  async #record(opensApp: boolean): Promise<string> {
    const signal = AbortSignal.any([this.#finishing.signal, this.#scope.context.signal]);
    const { screen } = this.#phone;
    const stops = [
      this.#engine.control.onManual((event) => event.phone === this.#phone && this.#onManual(event)),
      screen.changes.listen(() => this.#onScreen()),
      this.#phone.onGeometry((geometry) => this.#onGeometry(geometry)),
    ];
    this.#enqueue(async () => {
      this.#onGeometry(await this.#phone.geometry());
      const app = opensApp && (await this.#phone.foreground(signal))?.package;
      if (app && !isLauncher(app)) this.#steps.push({ action: 'launch', args: { app } });
    });
    await screen.look({ picture: 'optional', forShow: true, signal }).catch(logged('look before recording'));
    await screen.follow(signal);
    for (const stop of stops) stop();
    this.#enqueue(async () => {
      const last =
        this.#isReady || this.#scope.context.signal.aborted
          ? null
          : await screen.look({ picture: true }).catch(logged('look after recording', null));
      if (last) this.#onSeen(last);
      this.#endTyping();
      this.#closeStep(last);
    });
    await this.#queue(() => {});
    await this.#scope.close({
      outcome: 'done',
      summary: `Recorded ${countOf(this.#steps.length, 'step')}.`,
    });
    this.#publish(false);
    return this.#text();
  }

  #enqueue(work: () => Promise<void> | void): void {
    void this.#queue(async () => {
      try {
        await work();
      } catch (error) {
        this.#notices.push(`Something was not recorded. ${describeError(error)}`);
      }
      if (this.#queue.pendingCount === 0) this.#publish(true);
    });
  }

  /** The last reading shows the present screen, as far as is known. */
  get #isReady(): boolean {
    const { latest, stale } = this.#phone.screen;
    return latest !== null && latest === this.#seen && stale !== true;
  }

  #onScreen(): void {
    const { latest, sinceInput } = this.#phone.screen;
    if (sinceInput && latest !== this.#seen) {
      this.#seen = latest;
      this.#enqueue(() => this.#onSeen(sinceInput));
    } else if (this.#isReady !== this.#wasReady) this.#enqueue(() => {});
    this.#wasReady = this.#isReady;
  }

  #onGeometry({ rotation }: DisplayGeometry): void {
    const hasTurned = rotation !== (this.#rotation ?? rotation);
    this.#rotation = rotation;
    if (!hasTurned) return;
    this.#enqueue(() => {
      this.#endTyping();
      this.#add({ action: 'orientation', args: { rotation } }, []);
    });
  }

  /** A touch waits until it is known what it lands on, since afterwards its own effect would hide that. */
  async #onManual(event: ManualEvent): Promise<void> {
    const { screen } = this.#phone;
    if (event.type === 'key') return;
    if (event.type === 'down') {
      const geometry = await this.#phone.geometry();
      const seen = await screen
        .beforeTouch(around(event.point, geometry.input))
        .catch(logged('look before a recorded touch', null));
      this.#atTouch = { seen, last: seen ?? this.#seen, geometry };
      return;
    }
    const touched = (event.args.target ?? event.args.from) !== undefined;
    const [atTouch, seen] = [touched && this.#atTouch, this.#seen];
    // Asked now, since the geometry knows of the keyboard only until this very key has closed it.
    const known = this.#phone.geometry().catch(logged('read the geometry', seen?.geometry));
    this.#enqueue(async () => {
      const geometry = (await known) ?? (await this.#phone.geometry());
      this.#onGesture(event, atTouch || { seen, last: seen, geometry });
    });
  }

  #onGesture(gesture: Gesture, { seen, last, geometry }: Moment): void {
    const { action, args, result } = gesture;
    const { types, clicks, activates } = traitsOf(gesture);
    const key = typeof args.key === 'string' ? args.key : '';
    const inField =
      this.#typing !== null || focusedField(last?.tree) !== null || this.#tappedField() !== null;
    if (types) return this.#type(last).add(String(args.text));
    if (inField && isTypingKey(key)) return this.#type(last).press(key);
    if (args.target && activates && hasKeyboard(geometry, pointOf(args.target))) {
      return this.#type(last).tapKeyboard();
    }
    this.#endTyping();
    // A rotation is recorded when the screen turns, which it also does when the phone is turned by hand.
    if (!builtIn(action)) return;
    // Where no keyboard shows, as on many emulators, Back would leave the screen.
    const closesKeyboard = key === 'BACK' && hasKeyboard(geometry) && !this.#steps.at(-1)?.closesKeyboard;
    const step = closesKeyboard
      ? { action: 'close-keyboard', args: {}, node: null, closesKeyboard }
      : translate({ action, args, seen, geometry });
    const targets = result.targets.map((target) => ({
      ...target,
      observationId: seen?.id ?? null,
      node: step.node,
    }));
    const unreadAt = clicks && !seen ? pointOf(args.target) : undefined;
    this.#add({ ...step, before: seen, unreadAt }, targets, result.sentAt);
  }

  #onSeen(seen: Observation): void {
    this.#typing?.see(seen);
    if (!this.#typing) this.#closeStep(seen);
  }

  #tappedField(): Recorded | null {
    const last = this.#steps.at(-1);
    return last?.node && traitsOf(last).clicks && isEditable(last.node) ? last : null;
  }

  #type(last: Observation | null): Typing {
    if (this.#typing) return this.#typing;
    const tap = this.#tappedField();
    this.#closeStep(null);
    this.#typing = new Typing();
    if (tap?.node && tap.before) this.#typing.begin(tap.node, tap.before);
    // An older reading may show another field as focused, which would hide that this one is a password.
    else if (last && !isReadBefore(last, this.#lastStepAt)) this.#typing.begin(focusedField(last.tree), last);
    return this.#typing;
  }

  #endTyping(): void {
    const typing = this.#typing;
    if (!typing) return;
    this.#typing = null;
    const tap = this.#tappedField();
    if (tap) this.#steps.pop();
    if (typing.secret && !typing.opaque) this.#scope.run.secret(typing.text);
    const { args, comment = tap?.comment } = typing.toStep(this.#passwords);
    const target = tap?.args.target ?? args.target;
    this.#add({ action: 'input', args: { ...args, target }, comment, before: tap?.before }, []);
    this.#closeStep(typing.screenAfter);
  }

  #add(step: Recorded, targets: ResolvedTarget[], sentAt?: number): void {
    const { serial, displayId } = this.#phone;
    const { action, before, comment } = step;
    this.#closeStep(before ?? null);
    this.#steps.push(step);
    this.#lastStepAt = monotonicNow();
    const args = step.args.secret ? { ...step.args, text: secretMask } : step.args;
    const caption = labelOf({ ...step, line: 0 });
    const log = new StepLog(this.#scope.run, { actor: 'person', action, args, caption, serial, displayId });
    log.targets(targets, before ?? null);
    this.#open = { step, log, facts: { targets, warnings: comment ? [comment] : [], sentAt } };
  }

  #closeStep(after: Observation | null): void {
    if (!this.#open) return;
    const { log, facts, step } = this.#open;
    this.#open = null;
    log.end(facts, step.before, after);
    // A field that has the focus now, where the tap came down, is what was tapped.
    const field = focusedField(after?.tree);
    if (after && field && step.unreadAt && contains(field.bounds, step.unreadAt)) {
      const { target, node, warning } = portableTarget(after, step.unreadAt, field);
      Object.assign(step, { args: { target }, node, before: after, comment: warning ?? undefined });
    }
    // Icons lie elsewhere on another phone's home screen.
    const [from, app] = [step.before?.foreground?.package, after?.foreground?.package];
    if (traitsOf(step).clicks && from && app && isLauncher(from) && !isLauncher(app)) {
      Object.assign(step, { action: 'launch', args: { app }, comment: undefined });
    }
  }

  #text(): string {
    const { guardedWords } = this.#engine.settings.get(controlSettings);
    const steps = this.#steps.map(({ action, args, comment, before, node }) => ({
      action,
      args: { ...args, ...('target' in args && approvalFor(before?.tree, node, guardedWords)) },
      comment,
    }));
    return appendSteps(this.#base, this.#isNew ? withKnownStart(steps) : steps);
  }

  #publish(recording: boolean): void {
    const warnings = this.#steps.flatMap((step) =>
      step.comment ? `${labelOf({ ...step, line: 0 })}: ${step.comment}` : [],
    );
    this.#engine.bus.publish(recorderState, {
      runId: this.#scope.run.runId,
      serial: this.#phone.serial,
      recording,
      ready: this.#isReady,
      text: this.#text(),
      warnings: [...warnings, ...this.#notices],
    });
  }
}
