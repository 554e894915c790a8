import * as specs from '@shared/commands/outside-agents';
import { TapscopeError } from '@shared/errors';
import { buildTimeline } from '@shared/runs/timeline';
import { implement, type Command, type Services } from '../command';
import { splitAddress, toolName } from '../phone-tools/offered';
import { parseArguments } from '../table';
import type { Jobs } from './jobs';
import { flowsFolder, listSavedFlows, prepareSaving, runByName } from './saved-flows';
import type { Sessions } from './sessions';

export function createOutsideAgentCommands(services: Services, sessions: Sessions, jobs: Jobs): Command[] {
  const { home, runs, table } = services;
  services.onClose(async () => {
    await jobs.cancel(() => true);
    await sessions.close();
  });
  return [
    implement(specs.endSession, async ({ saveAs }, context) => {
      const save = saveAs === undefined ? null : prepareSaving(flowsFolder(home, context), saveAs, context);
      const only = save || context.device !== undefined ? (await context.phone()).serial : null;
      const ended = await sessions.end(
        ({ client, serial }) => client === context.session?.id && serial === (only ?? serial),
      );
      if (!save) return { runs: ended };
      if (ended[0]) return { runs: ended, flow: await save(ended[0].runId) };
      throw new TapscopeError(
        'not-repeatable',
        'No step has been taken since the last run of this session ended.',
        {
          cure: 'runs_recent lists that run, and `tapscope flows from-run` makes a flow of it.',
        },
      );
    }),
    implement(specs.closeSessions, async ({ runId }, context) => {
      const { session } = context;
      // An HTTP server's id begins those of its clients.
      const isOwn = (client = ''): boolean => client.startsWith(session?.id ?? '');
      if (session) await jobs.cancel(isOwn);
      const ended = await sessions.end(
        ({ client, run }) => isOwn(client) && run.runId === (runId ?? run.runId),
      );
      // Otherwise the window would go on saying that the agent drives, and a touch would lock it out.
      if (!session) for (const { serial } of ended) services.control.claim(serial, context, false);
      return { runs: ended };
    }),
    implement(specs.runSavedFlow, ({ name, variables }, context) => {
      const folder = flowsFolder(home, context);
      return name === undefined
        ? listSavedFlows(folder, context)
        : runByName(folder, name, variables, context);
    }),
    implement(specs.recentRuns, async ({ search, limit }) => {
      const all = await runs.list(search);
      return { runs: all.slice(0, limit), total: all.length };
    }),
    implement(specs.runSteps, async ({ runId }) => {
      const { summary: run, events, damage } = await runs.read(runId);
      const steps = buildTimeline(events).steps.map(({ number, actor, caption, result }) => {
        const { status = 'running', sent, verified, checks, error } = result ?? {};
        return { number, actor, caption, status, sent, verified, checks, error };
      });
      const incidents = events.flatMap((event) => (event.type === 'incident' ? event.incident : []));
      return { run, steps, incidents, damage };
    }),
    implement(specs.startJob, ({ tool, arguments: given }, context) => {
      const offered = table.specs('api').filter((spec) => spec !== specs.startJob && spec !== specs.pollJob);
      const spec = offered.find(({ name }) => toolName(name) === toolName(tool));
      if (!spec) {
        throw new TapscopeError('usage', `There is no tool "${tool}" that can be a job.`, {
          cure: `Use one of: ${offered.map(({ name }) => toolName(name)).join(', ')}.`,
        });
      }
      const { address, args } = splitAddress(given);
      parseArguments(spec, args);
      return jobs.start(context.session?.id, (changes) =>
        context.call(spec, args as Record<string, unknown>, { ...address, ...changes }),
      );
    }),
    implement(specs.pollJob, ({ job, ...options }, { signal }) => jobs.poll(job, options, signal)),
  ];
}
