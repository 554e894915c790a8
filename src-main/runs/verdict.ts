import type { ErrorInfo } from '@shared/errors';
import type { Doubt, EventOf, Incident } from '@shared/events';
import { describeIncident, packageOfProcess } from '@shared/logs';
import type { Verdict } from '@shared/runs/model';
import { speakDoubt } from '@shared/runs/speech';
import type { StepResult } from '@shared/steps';
import type { Unsubscribe } from '@shared/topics';
import type { EventLog } from './event-log';

/** How the driver of a run ended it. Whether "done" is a pass is not the driver's to say. */
export interface Ending extends Omit<Verdict, 'outcome'> {
  outcome: 'done' | 'failed' | 'stopped';
  /** The ids of the steps that prove nothing and need no check after them, as those of a tear-down. */
  cleanup?: string[];
}

/** The doubt is for the run's log alone. */
export type Judged = Verdict & { doubt?: Doubt };

export interface JudgedStep extends Pick<EventOf<'step-start'>, 'caption' | 'optional'> {
  result: StepResult;
  /** If it failed, a retry, the same call or our own planner has dealt with that. */
  recovered?: boolean;
  /** Set on the entry that stands for a model's claim to be done: whether the claim was borne out. */
  earned?: boolean;
}

export interface VerdictOptions {
  expectCrash?: boolean;
  /** Why a crash may not have been seen. */
  blind?: string | null;
  /** The apps that Android opened during the run. Null when its log is too incomplete to tell. */
  opened?: string[] | null;
}

/** A model chooses its own checks, so they count only where the run made them true and no look says no. */
export function isEarned({ answer, earned }: Pick<EventOf<'closing-look'>, 'answer' | 'earned'>): boolean {
  return answer === 'yes' || (answer === 'unknown' && earned.length > 0);
}

/** A read-back, or an app coming to the front, proves only its own step. */
export function provesOutcome({ status, checks }: Pick<StepResult, 'status' | 'checks'>): boolean {
  const asked = checks.filter(({ own }) => !own);
  return status === 'done' && asked.length > 0 && asked.every(({ passed }) => passed);
}

const askedChecks = ({ result }: JudgedStep): StepResult['checks'] => result.checks.filter(({ own }) => !own);

function leftFailed(steps: JudgedStep[]): JudgedStep[] {
  return steps.filter(
    ({ result, optional, recovered }) => result.status === 'failed' && !optional && !recovered,
  );
}

/** Why a run that came to its end has not passed. Null when it has, and `unproved` where nothing was checked. */
function doubtOf(steps: JudgedStep[], crashed: boolean): [Doubt['kind'], JudgedStep[]] | 'unproved' | null {
  const counted = steps.filter(
    ({ optional, result }) => !optional || result.sent || result.status === 'done',
  );
  const skipped = steps.filter(({ result }) => result.status === 'skipped');
  if (skipped.length > 0) return ['skipped', skipped];
  const failed = leftFailed(steps);
  if (failed.length > 0) return ['failed', failed];
  const unknown = steps.filter(
    (step) => !step.optional && !step.recovered && askedChecks(step).some(({ passed }) => passed === null),
  );
  if (unknown.length > 0) return ['unknown', unknown];
  if (crashed) return null;
  const last = counted.findLast(
    (step) =>
      step.earned !== undefined ||
      step.result.sent ||
      step.result.status !== 'done' ||
      askedChecks(step).length > 0,
  );
  if (last?.earned !== undefined) return last.earned ? null : 'unproved';
  if (last && provesOutcome(last.result)) return null;
  return last && counted.some(({ result }) => provesOutcome(result)) ? ['unchecked', [last]] : 'unproved';
}

const strayCrash = 'An app crashed, and the log is too incomplete to tell whether the run had opened it.';

/** The one verdict, for prompts, flows and reports. `ending` keeps its other fields. */
export function verdictOf(
  { cleanup = [], ...ending }: Ending,
  steps: JudgedStep[],
  incidents: Incident[],
  options: VerdictOptions = {},
): Judged {
  const { outcome, summary } = ending;
  const underTest = new Set([...steps.flatMap(({ result }) => result.apps ?? []), ...(options.opened ?? [])]);
  const own = incidents.filter((incident) => underTest.has(packageOfProcess(incident.package ?? '')));
  const blind =
    options.blind ?? (options.opened === null && own.length < incidents.length ? strayCrash : null);
  const unexpected = own.find(({ kind }) => !options.expectCrash || kind === 'anr');
  const fail = (error: ErrorInfo): Verdict => ({
    ...ending,
    outcome: 'failed',
    summary: error.message,
    error,
  });
  if (outcome === 'stopped') return { ...ending, outcome };
  if (unexpected) {
    const message = describeIncident(unexpected);
    if (outcome === 'failed') return { ...ending, outcome, summary: `${summary} ${message}` };
    const cure = 'The run holds its stack and log. A flow that is meant to crash says "expectCrash: true".';
    return fail({ code: 'app-crashed', message, cure });
  }
  if (outcome === 'failed') return { ...ending, outcome };
  const refuted = leftFailed(steps)
    .flatMap(askedChecks)
    .find(({ passed }) => passed === false);
  if (refuted) return fail({ code: 'check-failed', message: `A check failed: ${refuted.description}.` });
  if (options.expectCrash && own.length === 0 && !blind)
    return fail({ code: 'check-failed', message: 'The flow expects a crash, and the app did not crash.' });
  const judged = steps.filter(({ result }) => !cleanup.includes(result.stepId));
  const found = blind ? (['blind', []] as const) : doubtOf(judged, own.length > 0);
  if (found === null) return { ...ending, outcome: 'passed' };
  if (found === 'unproved') return { ...ending, outcome: 'unverified' };
  const [kind, doubted] = found;
  const why =
    blind ||
    speakDoubt(
      kind,
      doubted.map(({ caption }) => caption),
    );
  const doubt = { claim: summary, kind, stepIds: doubted.map(({ result }) => result.stepId) };
  return { ...ending, outcome: 'unverified', summary: `${summary} ${why}`.trim(), doubt };
}

const noInput: StepResult = {
  ...{ stepId: '', action: 'finish', status: 'done', sent: false, verified: null },
  ...{ targets: [], checks: [], warnings: [], error: null, durationMs: 0 },
};

/** Gathers from a log what its verdict rests on, a person's steps included. */
export class RunFacts {
  readonly incidents: Incident[] = [];
  readonly #steps: JudgedStep[] = [];
  readonly #stop: Unsubscribe;

  constructor(log: EventLog) {
    const starts = new Map<string, EventOf<'step-start'>>();
    this.#stop = log.onEvent((event) => {
      if (event.type === 'incident') this.incidents.push(event.incident);
      if (event.type === 'step-start') starts.set(event.stepId, event);
      if (event.type === 'recovered')
        for (const step of this.#steps) step.recovered ||= event.stepIds.includes(step.result.stepId);
      if (event.type === 'closing-look')
        this.#steps.push({ caption: 'the closing look', result: noInput, earned: isEarned(event) });
      if (event.type !== 'step-end') return;
      const { result } = event;
      const { caption = result.action, optional, actor } = starts.get(result.stepId) ?? {};
      // Our planner sees each failure, and ends the run as failed unless it finds another way.
      this.#steps.push({ caption, optional, result, recovered: actor === 'model' });
    });
  }

  verdict(ending: Ending, options?: VerdictOptions): Judged {
    this.#stop();
    return verdictOf(ending, this.#steps, this.incidents, options);
  }
}
