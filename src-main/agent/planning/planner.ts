import { z } from 'zod';
import { screensDiffer } from '@main/device/screen-changes';
import { provesOutcome, type Ending } from '@main/runs/verdict';
import { logged } from '@main/support/debug-log';
import { monotonicNow } from '@shared/clock';
import { isModelError, TapscopeError, toErrorInfo, type ErrorCode } from '@shared/errors';
import type { Observation } from '@shared/observation';
import { sayExactly, sayToModel, type Phrase } from '@shared/phrase';
import { speakLook, speakRefuted } from '@shared/runs/speech';
import { describeToast } from '@shared/tree/sources';
import type { StepResult } from '@shared/steps';
import { phrase } from '@shared/wording';
import { earnedChecks } from '../closing/earned';
import type { Evidence } from '../closing/evidence';
import { takeClosingLook } from '../closing/look';
import type { LocatorNeeds } from '../locator';
import type { Answer, ModelCalls } from '../model-calls';
import { loadSdks, type ModelClient } from '../models/client';
import type { OperatorSteps } from '../operator-steps';
import type { Asker } from '../questions';
import { describeChange, isOtherScreen } from '../screen-text';
import { outOfSteps, stepFailure, type PlannedStep, type PromptSession } from '../session';
import { describeResult, History } from './history';
import { finishSchema, moreSchema, type Intent } from './intent';
import { carryOver, describeIntent, groundIntent, planStep } from './plan-step';
import { Progress } from './progress';
import type { PlanTask } from './prompt';
import { topicsFor } from './topics';

export interface PlannerNeeds extends Pick<PlanTask, 'goal' | 'context' | 'conversation' | 'locate'> {
  openModels(): { client: ModelClient; locator: LocatorNeeds };
  /** Asked once, before the first visual tap. Resolves to whether the models' settings have changed. */
  offerCalibration(): Promise<boolean>;
  calls: ModelCalls;
  operator: OperatorSteps;
  evidence: Evidence;
  /** The model that takes the closing look. */
  openJudge(): Asker;
}

/** No other action would fare better, or trying one would be a way round the gate. */
const fatal: ErrorCode[] = [
  'needs-approval',
  'no-operator',
  'input-denied',
  'disconnected',
  'offline',
  'unauthorised',
  'no-device',
  'token-limit',
];
const sdkDelayMs = 400;
const noTarget: ErrorCode[] = ['not-found', 'ambiguous', 'covered', 'off-screen'];

const afterNoChange =
  'Your last action left the screen as it was. After a scroll, the list ends here. Otherwise it missed or is slow: wait, or try another way.';

/** A step's value may ask for another step later, as a trace that must be stopped does. */
const followUpSchema = z.object({
  followUp: z.object({ action: z.string(), args: z.record(z.string(), z.unknown()), dueAt: z.number() }),
});

/** Observe, plan, locate, act, and observe again. */
export class ModelPlanner {
  readonly #session: PromptSession;
  readonly #needs: PlannerNeeds;
  readonly #history = new History();
  readonly #progress = new Progress();
  readonly #followUps: Array<PlannedStep & { dueAt: number }> = [];
  readonly #topics = new Set<string>();
  #models: ReturnType<PlannerNeeds['openModels']>;
  /** The screen before the last input, until the model has been told what that changed. */
  #touched: Observation | null = null;
  /** What to make of that change. It is said once, and so costs no later call. */
  #advice: string | undefined;
  /** Why the last thing tried did not work, until something does. */
  #setback: string | Phrase | null = null;
  #doubted = false;
  /** How many inputs had been sent when a closing look said no, and why it did. */
  #refuted: { inputs: number; reason: string } | null = null;
  #hasTappedVisually = false;

  constructor(session: PromptSession, needs: PlannerNeeds) {
    this.#session = session;
    this.#needs = needs;
    this.#models = needs.openModels();
    for (const { args, result } of session.steps)
      this.#remember(`${result.action} ${JSON.stringify(args)}`, result);
  }

  async run(): Promise<Ending> {
    const { maxSteps } = this.#session.needs;
    // Loading them blocks the process, so it waits until the phone is busy with the first look.
    setTimeout(() => void loadSdks().catch(logged('load the model SDKs')), sdkDelayMs).unref();
    // A round that finds no target costs a call and makes no step, so rounds are bounded as well.
    for (let round = this.#session.steps.length; round <= maxSteps; round++) {
      const ending = await this.#round().catch(async (error: unknown) => {
        // A point outside the picture is what a model of unknown convention is calibrated for.
        if (toErrorInfo(error).code === 'answer-refused' && (await this.#recalibrated())) return null;
        throw error;
      });
      if (ending === 'interrupted') round--;
      else if (ending) return ending;
    }
    throw outOfSteps(maxSteps);
  }

  async #round(): Promise<Ending | 'interrupted' | null> {
    const { calls, goal, context, conversation, locate, operator } = this.#needs;
    const { actions, policy, ready } = this.#session.needs;
    await this.#followUp(monotonicNow());
    const waited = await ready();
    const observation = await this.#tell(await this.#session.lookToPlan());
    const warnings = await this.#progress.observed(observation);
    if (this.#advice) warnings.push(this.#advice);
    this.#advice = undefined;
    const byHand = operator.take();
    if (byHand.length > 0) this.#history.add('The operator took over', `${byHand.join('. ')}.`);
    else if (waited) warnings.push('The run was paused, and the operator may have changed the screen.');
    for (const topic of topicsFor(`${goal} ${context}`, observation)) this.#topics.add(topic);
    const task = {
      goal,
      context,
      conversation,
      policy,
      locate,
      warnings,
      topics: [...this.#topics],
      saw: this.#needs.evidence.latest,
      ...this.#history.told,
    };
    const answer = await this.#session.readingAhead(
      planStep(this.#models.client, calls, task, actions.actions(), observation),
    );
    this.#history.note(answer.value.notes);
    if (!(await ready()) && !operator.hasUntold) return this.#carryOut(answer, observation);
    this.#session.note(
      'The operator stepped in while the model planned, so it looks at the screen again.',
      'warning',
    );
    const { did } = describeIntent(answer.value);
    this.#history.add(did, 'NOT DONE: the operator stepped in first.', answer.reply);
    return 'interrupted';
  }

  /** Adds what the last step changed to its line in the history, as soon as a new tree can tell. */
  async #tell(now: Observation): Promise<Observation> {
    const { evidence, operator } = this.#needs;
    const toasts = evidence.takeToasts();
    if (toasts.length > 0) this.#history.append(toasts.map(describeToast).join(' '));
    if (now.outdated) return now;
    const hasList = this.#session.needs.policy !== 'vision-only';
    if (hasList) evidence.saw(now);
    const before = this.#touched;
    this.#touched = null;
    if (!before || operator.hasUntold) return now;
    const change = hasList ? describeChange(before, now) : '';
    const differs = change || toasts.length > 0 ? null : await screensDiffer(before, now);
    const told = differs === null ? change : differs ? 'The picture changed.' : 'Nothing changed.';
    if (told) this.#history.append(told);
    this.#advice = differs === false ? afterNoChange : undefined;
    return now;
  }

  /** The actions of one reply, for as long as each goes as planned and the screen stays the same one. */
  async #carryOut({ value: first, ...asked }: Answer<Intent>, planned: Observation): Promise<Ending | null> {
    const intents = [first, ...first.rest];
    for (const [index, intent] of intents.entries()) {
      const leave = (left: number, why: string): null => {
        if (left > 0)
          this.#history.append(
            `NOT DONE, because ${why}: your ${intents
              .slice(-left)
              .map(({ action }) => action)
              .join(', ')}.`,
          );
        return null;
      };
      const left = intents.length - index;
      const isAsSeen = index === 0 && !planned.outdated;
      const now = isAsSeen ? planned : await this.#tell(await this.#session.look());
      if (this.#needs.operator.hasUntold) return leave(left, 'the operator stepped in');
      if (intent.action === 'more') {
        this.#topics.add(moreSchema.parse(intent.args).topic);
        continue;
      }
      if (intent.action === 'finish') {
        if (index > 0 && !intent.args.check)
          return leave(left, 'a finish without a check must see the screen first');
        return this.#finish({ ...asked, value: intent }, now);
      }
      const step = isAsSeen
        ? { intent, on: planned }
        : !isOtherScreen(planned, now) &&
          (await carryOver(intent, planned, now, this.#session.traitsOf(intent.action)));
      if (!step) return leave(left, 'the screen is no longer the one that you saw');
      if (!(await this.#act({ ...asked, value: step.intent }, step.on)))
        return leave(left - 1, 'this did not go as planned');
    }
    return null;
  }

  /** Resolves to whether the action went as the model meant it. */
  async #act({ value: intent, reply, callIds }: Answer<Intent>, observation: Observation): Promise<boolean> {
    const session = this.#session;
    const { action, thought, guard } = intent;
    const { policy, variables } = session.needs;
    const { check: _check, ...essence } = intent.args;
    await this.#progress.proposed(action, essence, observation);

    const refuse = (problem: string | Phrase, cure: string): false => {
      const parts = [problem].flat();
      session.note(`No ${action} was sent. ${sayExactly(parts)}`, 'warning', 'unsent');
      this.#setback = problem;
      this.#history.add(
        describeIntent(intent).did,
        `NOT DONE: ${sayToModel({ message: '', phrase: parts })} ${cure}`,
        reply,
      );
      return false;
    };
    const unknown = session.traitsOf(action).types && variables.unknownIn(String(intent.args.text));
    if (unknown) return refuse(`There is no variable \${${unknown}}.`, 'Only those in the goal exist.');

    let grounded;
    try {
      const deep = this.#needs.locate === 'deep';
      const onMiss = (reason: string): void => session.missed(reason);
      grounded = await groundIntent(intent, observation, {
        policy,
        deep,
        locator: this.#models.locator,
        onMiss,
      });
    } catch (error) {
      const info = toErrorInfo(error);
      if (!noTarget.includes(info.code)) throw error;
      return refuse(info.phrase ?? info.message, info.cure || 'Name it by its number.');
    }
    const { args, targets } = grounded;
    const visual = targets.filter(({ by }) => by === 'vision');
    if (visual.length > 0 && (await this.#recalibrated())) return false;

    const { did, caption, row } = describeIntent(intent, targets, observation.tree);
    const result = await session.perform({
      action,
      args,
      afterMiss: visual.every(({ miss }) => miss !== null),
      options: {
        observation,
        caption,
        row,
        reason: thought || undefined,
        guard:
          guard === undefined ? undefined : `the model marked it as sensitive: ${JSON.stringify(guard)}.`,
        vision: visual.map(({ conversion }) => conversion),
        modelCallIds: [...callIds, ...targets.flatMap((target) => target.callIds)],
      },
    });
    if (result.sent) {
      this.#progress.sent(observation);
      this.#touched = observation;
    }
    const misses = visual.flatMap(({ miss }) =>
      miss ? [`Tree miss: it is not among the elements, so it was aimed at by the picture. `] : [],
    );
    this.#remember(did, result, misses.join(''), reply);
    return result.status === 'done' && result.targets.every(({ by }) => by !== 'operator');
  }

  async #recalibrated(): Promise<boolean> {
    if (this.#hasTappedVisually) return false;
    this.#hasTappedVisually = true;
    if (!(await this.#needs.offerCalibration())) return false;
    this.#models = this.#needs.openModels();
    this.#session.note('The model was calibrated, so it is asked again.');
    return true;
  }

  /** Null when the claim does not stand yet, and the model must go on. */
  async #finish(
    { value: { args, thought }, reply, callIds }: Answer<Intent>,
    observation: Observation,
  ): Promise<Ending | null> {
    const {
      success,
      message,
      check: { screenChanged: _, timeoutMs: __, ...claimed } = {},
    } = finishSchema.parse(args);
    if (!success) throw new TapscopeError('gave-up', message || 'The model gave no reason.');
    if (await this.#followUp(Infinity)) return null;
    const did = `finish ${JSON.stringify(args)}`;
    // A toast has gone by the time that a check looks for it. The closing look is told its words.
    if (claimed.textPresent && this.#needs.evidence.wasToast(claimed.textPresent)) delete claimed.textPresent;
    const hasCheck = Object.keys(claimed).length > 0;
    if (hasCheck) {
      await this.#progress.proposed('finish', claimed, observation);
      const options = { observation, modelCallIds: callIds, reason: thought || undefined };
      const result = await this.#session.perform({ action: 'assert', args: claimed, options, closing: true });
      // A check that the phone cannot answer neither proves nor refutes.
      const unknown = result.checks.length > 0 && result.verified === null;
      if (!unknown) this.#remember(did, result, '', reply);
    }
    if (this.#setback === null) return this.#close(message || 'The model says that it is done.', reply);
    if (this.#doubted)
      throw new TapscopeError(
        'unfounded',
        phrase`The model says that it is done, but its last step failed. ${this.#setback}`,
      );
    this.#doubted = true;
    const objection =
      'Not accepted, because the last step failed. Go on, or go where the app itself shows the result and check that, or finish with success false.';
    if (hasCheck) this.#history.append(objection);
    else this.#history.add(did, objection, reply);
    return null;
  }

  /** A no sends the model back once. It stands until a yes, or until more has been done. */
  async #close(claim: string, reply: string): Promise<Ending | null> {
    const session = this.#session;
    const { goal, context, conversation, evidence, operator } = this.#needs;
    const screen = await session.look();
    const facts = evidence.about(claim, session.steps, screen);
    const seen = await takeClosingLook(
      this.#needs.openJudge(),
      { goal, context, conversation, claim, facts },
      screen,
    );
    session.needs.signal.throwIfAborted();
    const inputs = session.steps.filter(({ result }) => result.sent).length;
    const standing = seen.answer === 'unknown' && this.#refuted?.inputs === inputs && this.#refuted;
    const look = {
      ...(standing ? { answer: 'no' as const, reason: standing.reason } : seen),
      ...(operator.intervened ? { earned: [] } : await earnedChecks(session)),
    };
    session.closingLook = look;
    session.needs.events.emit({ type: 'closing-look', claim, ...look });
    if (look.answer !== 'no') return session.done(claim);
    if (this.#refuted) throw new TapscopeError('unfounded', speakRefuted(look));
    this.#refuted = { inputs, reason: look.reason };
    const objection = `Not accepted. ${speakLook(look)} Put it right, or finish with success false.`;
    this.#history.add(`finish ${JSON.stringify(claim)}`, objection, reply);
    return null;
  }

  #remember(did: string, result: StepResult, preface = '', reply?: string): void {
    const code = result.error?.code;
    if (code && (fatal.includes(code) || isModelError(code)))
      throw stepFailure(this.#session.steps.length, result);
    if (result.status !== 'done')
      this.#setback = result.error?.phrase ?? result.error?.message ?? 'It was not done.';
    // Waiting or reading does not undo a failure.
    else if (result.sent || provesOutcome(result)) [this.#setback, this.#doubted] = [null, false];
    this.#history.add(did, preface + describeResult(result), reply);
    const followUp = followUpSchema.safeParse(result.value).data?.followUp;
    // Only Tapscope's own dotted commands ask for one: the value of a query is whatever the screen says.
    if (followUp && result.action.includes('.')) this.#followUps.push(followUp);
    const settled = this.#followUps.findIndex(({ action }) => action === result.action);
    if (settled >= 0) this.#followUps.splice(settled, 1);
  }

  /** Performs the first follow-up that is due by then. Resolves to whether there was one. */
  async #followUp(by: number): Promise<boolean> {
    const due = this.#followUps.find(({ dueAt }) => dueAt <= by);
    if (!due) return false;
    const { action, args } = due;
    this.#remember(`${action} ${JSON.stringify(args)}`, await this.#session.perform({ action, args }));
    return true;
  }
}
