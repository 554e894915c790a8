import type { Phone } from '@main/device/phone';
import { captureLog, type CapturedLog } from '@main/diagnostics/logcat/capture';
import type { Run } from '@main/runs/run';
import { RunFacts, type Ending, type Judged } from '@main/runs/verdict';
import { monotonicNow } from '@shared/clock';
import { toErrorInfo } from '@shared/errors';
import type { Actor, Incident, RunKind } from '@shared/events';
import type { RunInfo, RunResult, Verdict } from '@shared/runs/model';
import type { UiTree } from '@shared/tree/model';
import { describeFallback, describeToast } from '@shared/tree/sources';
import { within, type CommandContext } from './caller';
import type { Engine } from './engine';
import { TypedTexts } from './typed-texts';
import type { Variables } from './variables';

export interface RunRequest extends Omit<RunInfo, 'serial'> {
  /** Its steps inherit them, and their secrets are masked from the first event on. */
  variables?: Variables;
  /** The app under test is meant to crash. */
  expectCrash?: boolean;
}

export interface RecordedRun {
  run: Run;
  /** `onJudged` is called once the phone is needed no more, but for the last step's picture. */
  close(this: void, ending: Ending, onJudged?: () => void): Promise<RunResult>;
}

export interface RunScope extends RecordedRun {
  /** Its events go to the run, its signal is aborted by Stop, and its device stays the same. */
  context: CommandContext;
}

const drivers: Record<RunKind, Actor> = { agent: 'model', flow: 'flow', recording: 'person' };

const logEveryMs = 2000;
/** Beyond this, only the end of the log is added, when the run ends. */
const maxLogCharacters = 32 * 2 ** 20;

export function endingOf(error: unknown, signal: AbortSignal): Ending {
  if (signal.aborted) return { outcome: 'stopped', summary: 'Stopped.', error: toErrorInfo(signal.reason) };
  const info = toErrorInfo(error);
  return { outcome: info.code === 'stopped' ? 'stopped' : 'failed', summary: info.message, error: info };
}

function resultOf(run: Run, verdict: Verdict, incidents: Incident[]): RunResult {
  const { runId, folder, logError } = run;
  return {
    ...run.masker.value({ ...verdict, error: verdict.error ?? null, incidents }),
    runId,
    folder,
    logError,
  };
}

/** Starts a run's log, with the phone's own log beside it. It does not take the device. */
export function recordRun(
  runs: Engine['runs'],
  phone: Phone,
  { variables, expectCrash, ...info }: RunRequest,
  id?: string,
): RecordedRun {
  const run = runs.start({ ...info, serial: phone.serial }, id);
  variables?.maskIn(run);
  const maskShown = (tree: UiTree | null | undefined): void => {
    for (const text of phone.secrets.spellingsIn(tree)) run.secret(text);
  };
  maskShown(phone.screen.latest?.tree);
  const stopMasking = phone.trees.onTree(maskShown);
  const facts = new RunFacts(run);
  const log = captureLog(phone, {
    onIncident: (incident) => run.emit({ type: 'incident', incident }),
    onWarning: (text) => run.emit({ type: 'note', level: 'warning', text }),
  });
  const stopToasts = phone.trees.onToast((text) =>
    run.emit({ type: 'note', level: 'info', text: describeToast(text) }),
  );
  let logged = 0;
  const keep = ({ text, dropped, ...piece }: CapturedLog): void => {
    if (dropped > 0)
      run.emit({
        type: 'note',
        level: 'warning',
        text: `${dropped} logcat lines did not fit and are not kept.`,
      });
    if (piece.lines > 0) run.emit({ type: 'logcat', asset: run.attach(text, 'txt'), ...piece });
    logged += text.length;
  };
  const logging = setInterval(() => logged < maxLogCharacters && keep(log.take()), logEveryMs).unref();
  return {
    run,
    close: async (ending, onJudged) => {
      clearInterval(logging);
      const pictures = phone.screen.evidenceTaken();
      stopToasts();
      const { fallback } = phone.device.sources.access;
      if (fallback) run.emit({ type: 'note', level: 'info', text: describeFallback(fallback) });
      const { blind, opened, ...rest } = await log.finish();
      keep(rest);
      // A recording is a record of what happened, a crash included, and no test.
      const { doubt, ...verdict }: Judged =
        info.kind === 'recording'
          ? { ...ending, outcome: 'unverified' }
          : facts.verdict(ending, { expectCrash, blind, opened });
      onJudged?.();
      await pictures;
      stopMasking();
      run.end(verdict.outcome, verdict.summary, verdict.error, doubt);
      return resultOf(run, verdict, facts.incidents);
    },
  };
}

/** Starts a run that outlives one call, as a recording does. Throws when the device is absent or in use. */
export async function openRun(
  { runs, control }: Engine,
  context: CommandContext,
  info: RunRequest,
): Promise<RunScope> {
  const phone = await context.phone();
  const { serial, displayId } = phone;
  const id = runs.newId();
  const { surface } = context;
  const actor = drivers[info.kind];
  // The title is shown to whoever finds the device busy.
  const title = info.variables?.hide(info.title) ?? info.title;
  const lease = control.acquire({ serial, title, actor, runId: id, signal: context.signal, surface });
  let recorded: RecordedRun;
  try {
    recorded = recordRun(runs, phone, { ...info, title }, id);
  } catch (error) {
    lease.release();
    throw error;
  }
  const { run } = recorded;
  phone.trees.warm();
  const scoped = {
    events: run,
    variables: info.variables,
    typed: new TypedTexts(),
    session: undefined,
    signal: lease.signal,
    device: serial,
    display: displayId,
    calledAt: monotonicNow(),
  };
  return {
    run,
    context: { ...within(context, scoped), phone: () => Promise.resolve(phone) },
    close: async (ending) => {
      try {
        return await recorded.close(ending, () => lease.release());
      } finally {
        lease.release();
      }
    },
  };
}

/**
 * Runs `body` as a run of its own, or as part of the caller's when there is one. Once the run has begun,
 * nothing is thrown: an error becomes a failed or stopped result, without the body's own fields.
 * The result is masked.
 */
export async function withRun<Own extends Ending>(
  engine: Engine,
  context: CommandContext,
  request: RunRequest,
  body: (context: CommandContext) => Promise<Own>,
): Promise<RunResult & Partial<Omit<Own, keyof Ending>>> {
  type Result = RunResult & Partial<Omit<Own, keyof Ending>>;
  const attempt = (inner: CommandContext): Promise<Ending> =>
    body(inner).catch((error: unknown) => endingOf(error, inner.signal));
  const joined = engine.runs.active(context.events.runId);
  if (joined) {
    const facts = new RunFacts(joined);
    const { variables = context.variables } = request;
    variables?.maskIn(joined);
    const { doubt: _doubt, ...verdict } = facts.verdict(await attempt(within(context, { variables })));
    return resultOf(joined, verdict, []) as Result;
  }
  const scope = await openRun(engine, context, request);
  return (await scope.close(await attempt(scope.context))) as Result;
}
