import { requirePackage } from '@main/device/apps/app-index';
import type * as analyzing from '@main/diagnostics/trace/analyze';
import { TraceStore } from '@main/diagnostics/trace/trace-store';
import { analyzeTrace, startTrace, stopTrace } from '@shared/commands/traces';
import { TapscopeError } from '@shared/errors';
import { implement, onPhone, type Command, type Services } from '../command';
import { requireFile } from './host-files';

/** Its protobuf schema takes longer to load than most commands take in all. */
const analyzeTraceFile: typeof analyzing.analyzeTraceFile = async (...args) =>
  (await import('@main/diagnostics/trace/analyze')).analyzeTraceFile(...args);

export function createTraceCommands({ home }: Services): Command[] {
  const traces = new TraceStore(home);
  return [
    onPhone(startTrace, async ({ adb }, { seconds, package: name }, { signal }) => {
      if (name) await requirePackage(adb, name, signal);
      const { id, endsAt } = await traces.start(adb, seconds, name, signal);
      return { id, endsAt, followUp: { action: stopTrace.name, args: { id, wait: true }, dueAt: endsAt } };
    }),

    implement(stopTrace, async ({ id, wait = false, ...options }, context) => {
      const record = id ? await traces.get(id) : await traces.newest((await context.phone()).serial);
      if (!record) {
        throw new TapscopeError('not-found', 'Tapscope has started no trace on this device.', {
          cure: 'Start one with `tapscope trace start`. Traces of other tools are left alone.',
          windowCure: 'Start one. Traces of other tools are left alone.',
        });
      }
      if (!traces.isCollected(record)) {
        const { adb } = await context.phone();
        if (adb.serial !== record.serial) {
          throw new TapscopeError('usage', `That trace runs on ${record.serial}.`, {
            cure: 'Choose that device.',
          });
        }
        context.progress(wait ? 'Waiting for the trace to end' : 'Fetching the trace');
        await traces.collect(adb, record, wait, context.signal);
      }
      const name = options.package ?? (options.pid === undefined ? record.package : undefined);
      const file = traces.fileOf(record.id);
      const analysis = await analyzeTraceFile(file, { ...options, package: name }, context.signal);
      if (context.actor !== 'model') return analysis;
      // A planner reads this as text, and the chart's points alone would fill its context.
      const checks = analysis.checks.map((check) => ({ ...check, examples: check.examples.slice(0, 3) }));
      return { ...analysis, checks, chart: null };
    }),

    implement(analyzeTrace, ({ file, ...options }, context) => {
      requireFile(context.path(file));
      return analyzeTraceFile(context.path(file), options, context.signal);
    }),
  ];
}
