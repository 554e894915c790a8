import { captureLog, type CapturedLog } from '@main/diagnostics/logcat/capture';
import { Masker } from '@main/runs/masker';
import type { Run } from '@main/runs/run';
import { toErrorInfo } from '@shared/errors';
import type { Actor, Incident, RunKind } from '@shared/events';
import type { RunInfo, RunResult, Verdict } from '@shared/runs/model';
import type { ControlMode } from '@shared/settings/control';
import type { CommandContext } from './command';
import type { Services } from './services';

export interface RunRequest extends Omit<RunInfo, 'serial'> {
  /** In place of the approval mode in the settings. */
  mode?: ControlMode;
  /** Masked from the first event on. */
  secrets?: string[];
}

export interface RunScope {
  run: Run;
  /** Its events go to the run, its signal is aborted by Stop, and its device stays the same. */
  context: CommandContext;
  close(verdict: Verdict): Promise<RunResult>;
}

const drivers: Record<RunKind, Actor> = { agent: 'model', flow: 'flow', recording: 'person' };

const logEveryMs = 2000;
/** Beyond this, only the end of the log is added, when the run ends. */
const maxLogCharacters = 32 * 2 ** 20;

export function verdictOf(error: unknown, signal: AbortSignal): Verdict {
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

/** Starts a run that outlives one call, as a recording does. Throws when the device is absent or in use. */
export async function openRun(
  { runs, control }: Services,
  context: CommandContext,
  { mode, secrets = [], ...info }: RunRequest,
): Promise<RunScope> {
  const phone = await context.phone();
  const { serial, displayId } = phone;
  const id = runs.newId();
  const { surface } = context;
  const actor = drivers[info.kind];
  // The title is shown to whoever finds the device busy.
  const masker = new Masker();
  for (const secret of secrets) masker.learn(secret);
  const title = masker.text(info.title);
  const lease = control.acquire({
    serial,
    title,
    actor,
    runId: id,
    signal: context.signal,
    surface,
    mode,
  });
  let run: Run;
  try {
    run = runs.start({ ...info, title, serial }, id);
  } catch (error) {
    lease.release();
    throw error;
  }
  for (const secret of secrets) run.secret(secret);

  const incidents: Incident[] = [];
  const log = captureLog(phone.adb, {
    onIncident: (incident) => {
      incidents.push(incident);
      run.emit({ type: 'incident', incident });
    },
    onWarning: (text) => run.emit({ type: 'note', level: 'warning', text }),
  });
  let logged = 0;
  const keep = ({ text, lines, dropped }: CapturedLog): void => {
    if (dropped > 0)
      run.emit({
        type: 'note',
        level: 'warning',
        text: `${dropped} logcat lines did not fit and are not kept.`,
      });
    if (lines > 0) run.emit({ type: 'logcat', asset: run.attach(text, 'txt'), lines });
    logged += text.length;
  };
  const logging = setInterval(() => logged < maxLogCharacters && keep(log.take()), logEveryMs).unref();
  const scoped = { events: run, signal: lease.signal, device: serial, display: displayId };
  return {
    run,
    context: {
      ...context,
      ...scoped,
      phone: () => Promise.resolve(phone),
      call: (spec, args, changes) => context.call(spec, args, { ...scoped, ...changes }),
    },
    close: async (verdict) => {
      try {
        clearInterval(logging);
        keep(await log.finish());
        run.end(verdict.outcome, verdict.summary, verdict.error);
      } finally {
        lease.release();
      }
      return resultOf(run, verdict, incidents);
    },
  };
}

/**
 * Runs `body` as a run of its own, or as part of the caller's when there is one. Once the run has begun,
 * nothing is thrown: an error becomes a failed or stopped result, without the body's own fields.
 * The result is masked.
 */
export async function withRun<Own extends Verdict>(
  services: Services,
  context: CommandContext,
  request: RunRequest,
  body: (context: CommandContext) => Promise<Own>,
): Promise<RunResult & Partial<Own>> {
  const attempt = (within: CommandContext): Promise<Verdict> =>
    body(within).catch((error: unknown) => verdictOf(error, within.signal));
  const joined = services.runs.active(context.events.runId);
  if (joined) return resultOf(joined, await attempt(context), []) as RunResult & Partial<Own>;
  const scope = await openRun(services, context, request);
  return (await scope.close(await attempt(scope.context))) as RunResult & Partial<Own>;
}
