import type { AdbLink, ShellResult } from '@main/adb/link';
import { TapscopeError } from '@shared/errors';
import { maxTraceBytes } from '@shared/traces';
import { configType } from './schema';

/** The session's key and its file both carry the trace's random id, so no other trace can be touched. */
const keyOf = (id: string): string => `tapscope-${id}`;

/** The only folder in which SELinux lets Perfetto write. */
export const devicePathOf = (id: string): string => `/data/misc/perfetto-traces/${keyOf(id)}.perfetto-trace`;

const printed = ({ stdout, stderr }: ShellResult): string => `${stdout}\n${stderr}`.trim().slice(0, 500);

export function encodeConfig(seconds: number, app = '*'): Uint8Array {
  const ftrace = {
    events: [
      'sched/sched_switch',
      'sched/sched_waking',
      'sched/sched_process_exit',
      'task/task_newtask',
      'task/task_rename',
      'binder/binder_transaction',
      'binder/binder_transaction_received',
      'ftrace/print',
    ],
    categories: ['gfx', 'view'],
    apps: [app],
  };
  const sources = [
    { name: 'linux.ftrace', ftrace },
    { name: 'linux.process_stats', processStats: { scanOnStart: true, threadNames: true } },
    // Perfetto ignores a source that the device lacks.
    { name: 'android.surfaceflinger.frametimeline' },
  ];
  return configType
    .encode({
      buffers: [{ sizeKb: 32 * 1024 }],
      sources: sources.map((config) => ({ config })),
      durationMs: seconds * 1000,
      writeIntoFile: true,
      fileWritePeriodMs: 1000,
      flushPeriodMs: 5000,
      maxFileBytes: maxTraceBytes,
    })
    .finish();
}

/** Detached, so the trace outlives this process and a dropped connection, and ends by itself. */
export async function startSession(
  adb: AdbLink,
  id: string,
  config: Uint8Array,
  signal: AbortSignal,
): Promise<void> {
  const words = ['perfetto', '-c', '-', '-o', devicePathOf(id), `--detach=${keyOf(id)}`];
  const result = await adb.run(words, { stdin: config, signal });
  if (result.exitCode === 0) return;
  if (result.exitCode === 127 || /perfetto: .*not found/.test(printed(result))) {
    throw new TapscopeError('unsupported', 'This device has no Perfetto.', {
      cure: 'Tracing needs Android 10 or later. Traces recorded elsewhere can still be analysed.',
    });
  }
  throw new TapscopeError('failed', `Perfetto did not start: ${printed(result)}`, {
    cure: 'It needs Android 10 or later. On 10, first run `adb shell setprop persist.traced.enable 1`.',
  });
}

export async function isRunning(adb: AdbLink, id: string, signal: AbortSignal): Promise<boolean> {
  const result = await adb.run(['perfetto', `--is_detached=${keyOf(id)}`], { signal });
  if (result.exitCode === 0 || result.exitCode === 2) return result.exitCode === 0;
  throw new TapscopeError('failed', `Perfetto did not tell whether the trace runs: ${printed(result)}`);
}

export async function stopSession(adb: AdbLink, id: string, signal: AbortSignal): Promise<void> {
  if (!(await isRunning(adb, id, signal))) return;
  const result = await adb.run(['perfetto', `--attach=${keyOf(id)}`, '--stop'], { signal });
  // It may have reached its end just now.
  if (result.exitCode === 0 || !(await isRunning(adb, id, signal))) return;
  throw new TapscopeError('failed', `Perfetto did not stop: ${printed(result)}`, {
    cure: 'It ends by itself when its time is up; stop it again then.',
  });
}
