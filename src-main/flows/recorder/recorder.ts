import { randomUUID } from 'node:crypto';
import type { ManualEvent } from '@main/commands/control/control';
import type { RunScope } from '@main/commands/run-scope';
import type { Services } from '@main/commands/services';
import type { Phone } from '@main/device/phone';
import { mask } from '@main/runs/masker';
import { recorderState } from '@shared/commands/flows-pane';
import { describeError } from '@shared/errors';
import type { Observation } from '@shared/observation';
import { countOf } from '@shared/runs/timeline';
import type { Check, ResolvedTarget, StepResult } from '@shared/steps';
import type { UiNode } from '@shared/tree/model';
import { isEditable } from '@shared/tree/nodes';
import type { StepDraft } from '../flow';
import { labelOf } from '../format/read-flow';
import { appendSteps } from '../format/write-flow';
import { PasswordVariables } from '../portable';
import { hasKeyboard } from '../reveal';
import { isOnKeyboard, pointOf, translate } from './gestures';
import { Lookout, type Glimpse } from './lookout';
import { focusedField, isTypingKey, Typing } from './typing';

type Gesture = Extract<ManualEvent, { type: 'gesture' }>;

const launcher = /launcher|trebuchet|\.home$/i;

interface Recorded extends StepDraft {
  node?: UiNode | null;
  before?: Observation | null;
}

/** Turns a person's driving into the steps of a flow, and into a run with the screens around each. */
export class Recorder {
  /** Resolves to the flow's text when the recording has ended, by `finish` or by Stop. */
  readonly ended: Promise<string>;
  readonly #services: Services;
  readonly #scope: RunScope;
  readonly #phone: Phone;
  readonly #base: string;
  readonly #lookout: Lookout;
  readonly #steps: Recorded[] = [];
  readonly #notices: string[] = [];
  readonly #passwords = new PasswordVariables();
  readonly #finishing = new AbortController();
  #queue: Promise<void> = Promise.resolve();
  #glimpse: Glimpse | null = null;
  #typing: Typing | null = null;
  #lastStepAt = 0;
  /** The last step, whose end is logged once the screen after it is known. */
  #open: { result: StepResult; before: string | null; step: Recorded } | null = null;

  constructor(services: Services, scope: RunScope, phone: Phone, base: string, opensApp: boolean) {
    this.#services = services;
    this.#scope = scope;
    this.#phone = phone;
    this.#base = base;
    this.#lookout = new Lookout(phone, () => {
      const { seen } = this.#lookout;
      if (seen) this.#enqueue(() => this.#onSeen(seen));
    });
    this.ended = this.#record(opensApp);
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
    await this.#queue;
    return this.#text();
  }

  async #record(opensApp: boolean): Promise<string> {
    const signal = AbortSignal.any([this.#finishing.signal, this.#scope.context.signal]);
    const stopListening = this.#services.control.onManual((event) => {
      if (event.phone === this.#phone) this.#onManual(event);
    });
    this.#enqueue(async () => {
      const app = opensApp && (await this.#phone.foreground(signal))?.package;
      if (app && !launcher.test(app)) this.#steps.push({ action: 'launch', args: { app } });
    });
    await this.#lookout.watch(signal);
    stopListening();
    this.#enqueue(async () => {
      const last =
        this.#lookout.ready || this.#scope.context.signal.aborted
          ? null
          : await this.#phone.observe({ picture: { mime: 'image/jpeg' } }).catch(() => null);
      if (last) this.#onSeen(last);
      this.#endTyping();
      this.#closeStep(last);
    });
    await this.#queue;
    await this.#scope.close({
      outcome: 'unverified',
      summary: `Recorded ${countOf(this.#steps.length, 'step')}.`,
    });
    this.#publish(false);
    return this.#text();
  }

  #enqueue(work: () => Promise<void> | void): void {
    const turn = this.#queue
      .then(work)
      .catch(
        (error: unknown) => void this.#notices.push(`Something was not recorded. ${describeError(error)}`),
      )
      .then(() => {
        if (this.#queue === turn) this.#publish(true);
      });
    this.#queue = turn;
  }

  /** What was on the screen is taken now; the rest waits its turn. */
  #onManual(event: ManualEvent): void {
    const lookout = this.#lookout;
    if (event.type === 'down') this.#glimpse = lookout.glimpse(event.point);
    const touched = event.type === 'gesture' && (event.args.target ?? event.args.from) !== undefined;
    const glimpse = (touched && this.#glimpse) || lookout.glimpse(null);
    lookout.noteInput();
    this.#enqueue(() => (event.type === 'gesture' ? this.#onGesture(event, glimpse) : undefined));
  }

  async #onGesture({ action, args, result }: Gesture, glimpse: Glimpse): Promise<void> {
    const last = glimpse.seen;
    const geometry = (await glimpse.geometry) ?? (await this.#phone.geometry());
    const seen = (await glimpse.trusted) && last?.geometry.epoch === geometry.epoch ? last : null;
    const key = action === 'key' ? String(args.key) : '';
    const inField = this.#typing !== null || focusedField(last) !== null || this.#tappedField() !== null;
    if (action === 'input') return this.#type(last).add(String(args.text));
    if (inField && isTypingKey(key)) return this.#type(last).press(key);
    if (args.target && action !== 'wheel' && isOnKeyboard(pointOf(args.target), geometry)) {
      return this.#type(last).tapKeyboard();
    }
    this.#endTyping();
    if (action === 'rotate')
      return void this.#notices.push('A flow cannot turn the screen, so the rotation is not in it.');
    // Where no keyboard shows, as on many emulators, Back would leave the screen.
    const closesKeyboard =
      key === 'BACK' && hasKeyboard({ geometry }) && this.#steps.at(-1)?.action !== 'close-keyboard';
    const step = closesKeyboard
      ? { action: 'close-keyboard', args: {}, node: null }
      : translate({ action, args, seen, geometry });
    const targets = result.targets.map((target) => ({
      ...target,
      observationId: seen?.id ?? null,
      node: step.node,
    }));
    this.#add({ ...step, before: seen }, targets);
  }

  #onSeen(seen: Observation): void {
    this.#typing?.see(seen);
    if (!this.#typing) this.#closeStep(seen);
  }

  #tappedField(): Recorded | null {
    const last = this.#steps.at(-1);
    return last?.action === 'tap' && last.node && isEditable(last.node) ? last : null;
  }

  #type(last: Observation | null): Typing {
    if (this.#typing) return this.#typing;
    const tap = this.#tappedField();
    this.#closeStep(null);
    this.#typing = new Typing();
    if (tap?.node && tap.before) this.#typing.begin(tap.node, tap.before);
    // An older reading may show another field as focused, which would hide that this one is a password.
    else if (last && last.at >= this.#lastStepAt) this.#typing.begin(focusedField(last), last);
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

  #add(step: Recorded, targets: ResolvedTarget[]): void {
    const { run } = this.#scope;
    const { action, before, comment } = step;
    this.#closeStep(before ?? null);
    this.#steps.push(step);
    this.#lastStepAt = Date.now();
    if (before) run.observed(before);
    const stepId = randomUUID();
    const args = step.args.secret ? { ...step.args, text: mask } : step.args;
    const caption = labelOf({ ...step, line: 0 });
    run.emit({ type: 'step-start', stepId, actor: 'person', action, args, caption, modelCallIds: [] });
    if (targets.length > 0) run.emit({ type: 'step-target', stepId, targets });
    const facts = {
      status: 'done' as const,
      sent: true,
      verified: null,
      checks: [],
      error: null,
      durationMs: 0,
    };
    this.#open = {
      step,
      before: before?.id ?? null,
      result: { stepId, action, targets, warnings: comment ? [comment] : [], ...facts },
    };
  }

  #closeStep(after: Observation | null): void {
    if (!this.#open) return;
    const { result, before, step } = this.#open;
    this.#open = null;
    if (after) this.#scope.run.observed(after);
    this.#scope.run.emit({ type: 'step-end', result, before, after: after?.id ?? null });
    // Icons lie elsewhere on another phone's home screen.
    const [from, app] = [step.before?.foreground?.package, after?.foreground?.package];
    if (step.action === 'tap' && from && app && launcher.test(from) && !launcher.test(app)) {
      Object.assign(step, { action: 'launch', args: { app }, comment: undefined });
    }
  }

  #text(): string {
    return appendSteps(this.#base, this.#steps);
  }

  #publish(recording: boolean): void {
    const warnings = this.#steps.flatMap((step) =>
      step.comment ? `${labelOf({ ...step, line: 0 })}: ${step.comment}` : [],
    );
    this.#services.bus.publish(recorderState, {
      runId: this.#scope.run.runId,
      serial: this.#phone.serial,
      recording,
      ready: this.#lookout.ready,
      text: this.#text(),
      warnings: [...warnings, ...this.#notices],
    });
  }
}
