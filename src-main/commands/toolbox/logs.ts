import { followLog as follow } from '@main/diagnostics/logcat/live';
import { locatePeriod, type LogPiece } from '@main/diagnostics/logcat/run-log';
import { queryDeviceLog } from '@main/diagnostics/logcat/query';
import { searchLog } from '@main/diagnostics/logcat/search';
import { fileSource, type LogSource, textSource } from '@main/diagnostics/logcat/sources';
import * as specs from '@shared/commands/logs';
import { compileLogFilter } from '@shared/log-query';
import { logBatches } from '@shared/logs';
import { implement, onPhone, type Command, type Services } from '../command';
import { requireFile } from './host-files';

/** A planner is shown only the start of a result, so it gets fewer lines, and the incidents first. */
const plannerLines = 20;

export function createLogCommands({ bus, runs }: Services): Command[] {
  const piecesOf = async (runId: string): Promise<LogPiece[]> => {
    const pieces = new Map<string, LogPiece>();
    for (const event of await runs.events(runId)) {
      if (event.type !== 'logcat' || pieces.has(event.asset)) continue;
      const text = Buffer.from(await runs.asset(runId, event.asset)).toString();
      pieces.set(event.asset, { ...event, text });
    }
    return [...pieces.values()];
  };
  const sourceOf = async (log: specs.SavedLog): Promise<LogSource> => {
    if ('text' in log) return textSource('the pasted text', log.text);
    if ('runId' in log) return textSource("the run's log", await runs.logcat(log.runId));
    requireFile(log.file);
    return fileSource(log.file);
  };

  return [
    implement(specs.queryLog, async (query, context) => {
      const forPlanner = context.actor === 'model';
      const lines = query.lines ?? (forPlanner ? plannerLines : specs.maxQueryLines);
      const result = await queryDeviceLog(await context.phone(), { ...query, lines }, context.signal);
      if (!forPlanner) return result;
      const { entries, incidents, ...rest } = result;
      const brief = incidents
        .slice(-3)
        .map((incident) => ({ ...incident, stack: incident.stack.slice(0, 10) }));
      return { ...rest, incidents: brief, entries };
    }),

    implement(specs.readLogPage, async ({ log, query, from, before }, { signal }) => {
      const options = { limit: specs.pageLines, from, before, signal };
      const found = await searchLog(await sourceOf(log), compileLogFilter({ query }), options);
      const { lines, earlier, later, total, unparsed } = found;
      const incidents = found.incidents.slice(-specs.pageIncidents);
      const earlierIncidents = found.incidents.length - incidents.length;
      return { lines: JSON.stringify(lines), earlier, later, total, unparsed, incidents, earlierIncidents };
    }),

    implement(specs.locateInRunLog, async ({ runId, ...period }) =>
      locatePeriod(await piecesOf(runId), period),
    ),

    onPhone(specs.followLog, (phone, { followId, after }, { signal }) =>
      follow(
        phone,
        signal,
        (batch) => bus.publish(logBatches, { followId, serial: phone.serial, ...batch }),
        after,
      ),
    ),
  ];
}
