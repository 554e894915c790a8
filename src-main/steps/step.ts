import { InterruptedInput, markingInterruption } from '@main/device/input/interrupted';
import type { InputOptions } from '@main/device/input/device-input';
import type { Phone } from '@main/device/phone';
import type { LookOptions } from '@main/device/screen/screen';
import { monotonicNow } from '@shared/clock';
import { touchesSent } from '@shared/commands/control';
import type { CommandSpec, Traits } from '@shared/commands/spec';
import { TapscopeError, toErrorInfo, type ErrorInfo } from '@shared/errors';
import type { DisplayGeometry, Point } from '@shared/geometry/spaces';
import type { Observation, Picture } from '@shared/observation';
import type { Phrase } from '@shared/phrase';
import { controlSettings } from '@shared/settings/control';
import type { Check, CheckResult, Evidence, ResolvedTarget, StepOptions, StepResult } from '@shared/steps';
import { describeCheck, phrase } from '@shared/wording';
import { windowsOf } from '@shared/tree/windows';
import { policyOf, type CallerPolicy, type CommandContext } from './caller';
import { allHold, awaitCheck, checkError, type ToastWatch } from './checks';
import { gateReadsTree } from './control/gate';
import type { Engine } from './engine';
import { StepLog } from './step-log';

export function targetChanged(what: string | Phrase): TapscopeError {
  return new TapscopeError('target-changed', phrase`${what}, so nothing was sent.`, {
    cure: 'Look at the screen again.',
  });
}

export function statusOf(error: ErrorInfo | null): StepResult['status'] {
  if (!error) return 'done';
  if (error.code === 'declined') return 'skipped';
  return error.code === 'stopped' ? 'stopped' : 'failed';
}

/** The state of a step under way, and its ways to the phone. `performStep` puts its stages in order. */
export class Step {
  readonly engine: Engine;
  readonly context: CommandContext;
  readonly phone: Phone;
  readonly spec: CommandSpec;
  readonly traits: Traits;
  readonly options: StepOptions;
  readonly policy: CallerPolicy;
  readonly log: StepLog;
  readonly checks: CheckResult[] = [];
  readonly warnings: string[] = [];
  readonly toasts: string[] = [];
  /** The reasons of the hazards that the gate has let it pass. */
  readonly approvedHazards = new Set<string>();
  targets: ResolvedTarget[] = [];
  /** Its keys go to whatever has the focus in `before`, which is then judged and confirmed as a target is. */
  aimsAtFocus = false;
  /** What its keys can press: a button that has the focus, or with Enter also the button of a field's form. */
  presses: 'button' | 'form' | null = null;
  /** The screen on which the gate judged its last stroke. */
  strokeJudgedOn: Observation | null = null;
  value: unknown;
  before: Observation | null;
  after: Observation | null = null;
  /** What the targets were resolved in. Input is refused once it has passed. */
  geometry: DisplayGeometry | null = null;
  /** What is known of the screen from before this time must be confirmed before it is used. */
  since: number;
  /** When the targets were last known to be in place. */
  confirmedAt: number | null = null;
  confirmedBy: Evidence | null = null;
  readonly #startedAt = monotonicNow();
  #sentAt: number | null = null;
  #unsettled = false;
  #pictureBefore: Promise<Picture | null> | null = null;

  constructor(
    engine: Engine,
    context: CommandContext,
    phone: Phone,
    spec: CommandSpec,
    args: unknown,
    caption: string,
  ) {
    this.engine = engine;
    this.context = context;
    this.phone = phone;
    this.spec = spec;
    this.traits = spec.traits ?? {};
    this.options = context.step ?? {};
    this.policy = policyOf(context);
    this.since = context.calledAt;
    this.before = this.options.observation ?? null;
    const { stepId, modelCallIds, reason, optional, search, row } = this.options;
    const about = { actor: context.actor, action: spec.name, args, caption: this.options.caption ?? caption };
    const titled = this.options.caption !== undefined && !search && !row;
    const { serial, displayId } = phone;
    this.log = new StepLog(
      context.events,
      { ...about, titled, modelCallIds, serial, displayId, reason, optional, search, row },
      stepId,
    );
  }

  get gateReadsTree(): boolean {
    return gateReadsTree(this.policy, this.engine.control.mode);
  }

  /** A plain check's evidence is the screen that it judged. */
  get needsPictureBefore(): boolean {
    return this.policy.keepsEvidence && !(this.traits.checks && !this.traits.needsModel);
  }

  get guardedWords(): string[] {
    return this.engine.settings.get(controlSettings).guardedWords;
  }

  lookOptions<More extends LookOptions>(more: More): LookOptions & More {
    // A slow tree is confirmed by its picture, which is then evidence too.
    return { since: this.since, signal: this.context.signal, ...more, picture: more.picture || 'optional' };
  }

  look(options: LookOptions = {}): Promise<Observation> {
    return this.phone.screen.look(this.lookOptions(options));
  }

  /** The screen before the step: what it was planned on, where that has the parts asked for. */
  async lookBefore(options: LookOptions): Promise<Observation> {
    const { before } = this;
    const suffices =
      before && (options.tree === false || before.tree) && (options.picture !== true || before.picture);
    return suffices ? before : (this.before = await this.look(options));
  }

  /** Has a picture of `before` logged, which nothing waits for. The one that it had serves unless `anew`. */
  async illustrateBefore(anew: boolean): Promise<void> {
    const { before } = this;
    if (!this.needsPictureBefore || !before || before.picture) return;
    if (anew || !this.#pictureBefore)
      ({ picture: this.#pictureBefore } = await this.phone.screen.evidence(before, this.context.signal));
    this.#logWith(before, this.#pictureBefore);
  }

  /** Waits while the run is paused or the person has taken over. Resolves to whether it had to. */
  async hold(): Promise<boolean> {
    if (this.policy.operator || (this.spec.risk === 'read' && !this.policy.keepsEvidence)) return false;
    const waited = await this.engine.control.ready(this.phone.serial, this.context.signal);
    if (waited) this.since = monotonicNow();
    return waited;
  }

  /** The only way that a step reaches the phone. `touched` are the points that get a ripple. */
  send(act: (options: InputOptions) => Promise<unknown>, touched: Array<Point<'input'>> = []): Promise<void> {
    const { serial, displayId, screen } = this.phone;
    const { signal } = this.context;
    return this.engine.control.inTurn(serial, async () => {
      signal.throwIfAborted();
      if (this.#sentAt === null && this.confirmedAt !== null && screen.inputSince(this.confirmedAt))
        throw targetChanged('Somebody else touched the phone');
      const points = touched.map(({ x, y }): [number, number] => [x, y]);
      await screen.beforeInput(signal);
      if (points.length > 0) this.engine.bus.publish(touchesSent, { serial, displayId, points });
      const at = monotonicNow();
      try {
        await act({ epoch: this.geometry?.epoch, signal });
      } catch (error) {
        // A gesture is cancelled when its link drops, which nobody asked for.
        const isCut = toErrorInfo(error).code === 'stopped' && !signal.aborted;
        if (isCut || error instanceof InterruptedInput)
          this.warnings.push(
            'It was under way and may have taken effect. Look at the screen before repeating it.',
          );
        else if (!signal.aborted || !screen.inputSince(at - 1)) throw error;
        this.markSent(at);
        if (!isCut) throw error;
        throw new TapscopeError(
          'disconnected',
          `The link to ${serial} dropped while the input was under way.`,
          {
            cure: 'Check the cable or the network.',
          },
        );
      }
      this.markSent(at);
    });
  }

  /** For what changes the screen without being input, such as a launch, so that settling waits for it too. */
  sendCommand(act: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    return this.send(() =>
      markingInterruption(this.phone.adb, () =>
        act(this.context.signal).finally(() => this.phone.noteInput()),
      ),
    );
  }

  markSent(at = monotonicNow()): void {
    this.#sentAt ??= at;
    this.#unsettled = true;
    this.after = null;
    this.context.onSent?.();
  }

  async settle(): Promise<void> {
    if (!this.#unsettled) return;
    this.#unsettled = false;
    const { signal } = this.context;
    const pictureFollows = this.policy.keepsEvidence;
    const { settled } = await this.phone.settle({ byTrees: true, pictureFollows, signal });
    const warning = 'The screen was still moving when the step ended.';
    if (!settled && this.phone.video.state.mode === 'live' && !this.warnings.includes(warning))
      this.warnings.push(warning);
  }

  /** Looks until the check holds or its time is up. */
  async verify(check: Check, toasts?: ToastWatch): Promise<void> {
    if (describeCheck(check).length === 0 || allHold(this.checks) === false) return;
    await this.settle();
    const { seen, results } = await awaitCheck(
      this.phone.screen,
      check,
      this.before,
      this.lookOptions({}),
      toasts,
    );
    this.after = seen;
    this.checks.push(...results);
  }

  /** Gives the step its result, and logs it with the screens around it. */
  async end(thrown?: unknown): Promise<StepResult> {
    const { checks, warnings, policy, context } = this;
    const cause =
      thrown === undefined ? null : toErrorInfo(context.signal.aborted ? context.signal.reason : thrown);
    const error = cause ?? checkError(checks, Boolean(this.traits.checks || this.options.written));
    for (const { description, detail } of error ? [] : checks.filter(({ passed }) => passed === null))
      warnings.push(`It is unknown whether ${description}. ${detail ?? ''}`.trim());
    if (policy.keepsEvidence && !context.signal.aborted) await this.#keepAfter(error);
    for (const seen of [this.before, this.after, this.phone.screen.latest])
      this.engine.vault.hideInReplies(this.phone.secrets.spellingsIn(seen?.tree));

    const held = allHold(checks);
    const apps = this.#apps();
    const facts = {
      status: statusOf(error),
      sent: this.#sentAt !== null,
      verified: cause && held ? null : held,
      ...{ targets: this.targets, checks, warnings, error },
      durationMs: monotonicNow() - this.#startedAt,
      ...(this.#sentAt !== null && { sentAt: this.#sentAt }),
      ...(this.#sentAt !== null && this.confirmedBy && { confirmedBy: this.confirmedBy }),
      ...(apps.length > 0 && { apps }),
      ...(this.toasts.length > 0 && { toasts: [...this.toasts] }),
      ...(this.value !== undefined && { value: this.value }),
    };
    const logsScreens = policy.keepsEvidence || this.targets.length > 0;
    return logsScreens
      ? this.log.end(facts, this.before ?? (facts.sent ? null : this.after), this.after)
      : this.log.end(facts);
  }

  /** Evidence only: the step has happened whether or not this works. */
  async #keepAfter(error: ErrorInfo | null): Promise<void> {
    const tree = !error && this.options.readAhead === true && 'optional';
    try {
      // A step that missed its target has not come to its picture.
      if (error && this.#sentAt === null) await this.illustrateBefore(false);
      const seen = (this.after ??= await this.look({ tree }));
      if (!seen.picture)
        this.#logWith(seen, (await this.phone.screen.evidence(seen, this.context.signal)).picture);
    } catch (thrown) {
      if (!this.context.signal.aborted)
        this.warnings.push(`The screen after the step is unknown. ${toErrorInfo(thrown).message}`);
    }
  }

  #logWith(seen: Observation, taking: Promise<Picture | null>): void {
    const { events, signal } = this.context;
    taking.then(
      (picture) => picture && events.observed({ ...seen, picture }),
      (thrown: unknown) => {
        const text = `A step has no picture. ${toErrorInfo(thrown).message}`;
        if (!signal.aborted) events.emit({ type: 'note', level: 'warning', text });
      },
    );
  }

  #apps(): string[] {
    const { namesApp, anyScreen } = this.traits;
    if (this.#sentAt === null && this.checks.length === 0) return [];
    if (namesApp) return typeof this.value === 'string' ? [this.value] : [];
    const screens = anyScreen ? [] : [this.before, this.after];
    // The app in front is known through the video, which may be behind the tree that the step went by.
    const inTrees = screens.flatMap((seen) => (seen?.tree ? windowsOf(seen.tree) : []));
    return [
      ...new Set([
        ...screens.flatMap((seen) => seen?.foreground?.package ?? []),
        ...inTrees.flatMap(({ kind, root }) => (kind === 'app' && root.package) || []),
      ]),
    ];
  }
}
