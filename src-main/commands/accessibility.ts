import { join } from 'node:path';
import { readAccepted, setAccepted } from '@main/diagnostics/accessibility/accepted';
import {
  auditObservation,
  screenToAudit,
  type AuditedScreen,
} from '@main/diagnostics/accessibility/audit-observation';
import { accessibilityReport } from '@main/runs/report/accessibility-report';
import { writeOutput } from '@main/support/write-output';
import * as specs from '@shared/commands/accessibility';
import { TapscopeError } from '@shared/errors';
import type { Observation } from '@shared/observation';
import { implement, type Command, type CommandContext, type Services } from './command';
import { openFiles } from './inspector/saved-files';

export function createAccessibilityCommands({ runs, home }: Services): Command[] {
  const windowFile = join(home, specs.ACCEPTED_FILE);

  async function* screensOfRun(runId: string): AsyncGenerator<Observation> {
    const seen = new Set<string>();
    for (const event of (await runs.read(runId)).events) {
      if (event.type !== 'observation') continue;
      const { id, tree, picture, outdated } = event.observation;
      const key = `${tree} ${picture?.asset}`;
      if (!tree || outdated || seen.has(key)) continue;
      seen.add(key);
      const observation = await runs.observation(runId, id);
      if (observation.tree?.status === 'ok' || observation.tree?.status === 'truncated') yield observation;
    }
  }

  return [
    implement(specs.checkAccessibility, async (args, context) => {
      const { from, density, run, out, accepted, accept = [] } = args;
      if (from && run)
        throw new TapscopeError('usage', 'Two things to check were given.', {
          cure: 'Give --from or --run, not both.',
        });
      if (density && !from)
        throw new TapscopeError('usage', 'The phone tells its own density.', {
          cure: 'Give --density only with --from.',
        });
      const file = context.path(accepted ?? specs.ACCEPTED_FILE);
      const known = await readAccepted(file, { mustExist: accepted !== undefined && accept.length === 0 });
      const source = run
        ? screensOfRun(run)
        : [
            from
              ? await saved(from, density, context)
              : await screenToAudit(await context.phone(), context.signal),
          ];
      const screens: AuditedScreen[] = [];
      const reported = new Set<string>();
      for await (const observation of source) {
        context.signal.throwIfAborted();
        const screen = await auditObservation(observation, known, context.signal);
        // A run shows one screen many times.
        const findings = screen.findings.filter(({ key }) => !reported.has(key));
        const unknown = screen.unknown.filter((each) => !reported.has(JSON.stringify(each)));
        for (const { key } of findings) reported.add(key);
        for (const each of unknown) reported.add(JSON.stringify(each));
        screens.push({ observation, findings, unknown });
      }
      if (screens.length === 0)
        throw new TapscopeError('not-found', `The run ${run} holds no screen with a tree.`, {
          cure: 'Choose another run.',
        });

      const findings = screens.flatMap((screen) => screen.findings);
      const missing = accept.find((key) => key !== 'all' && !findings.some((finding) => finding.key === key));
      if (missing) {
        throw new TapscopeError('usage', `No finding here has the key ${missing}.`, {
          cure: 'Copy a key as it is printed, or give --accept all.',
        });
      }
      const chosen = findings.filter(({ key }) => accept.includes('all') || accept.includes(key));
      const keys = chosen.map(({ key }) => key);
      if (keys.length > 0) await setAccepted(file, keys, true);
      for (const finding of chosen) finding.accepted = true;
      if (out) await writeOutput(context.path(out), await accessibilityReport(screens));
      const unknown = screens.flatMap((screen) => screen.unknown);
      return { findings, unknown, screens: screens.length, file: out ? context.path(out) : null };
    }),

    implement(specs.auditInWindow, async ({ observation, out }, context) => {
      const screen = await auditObservation(
        observation ?? (await screenToAudit(await context.phone(), context.signal)),
        await readAccepted(windowFile),
        context.signal,
      );
      if (out) await writeOutput(context.path(out), await accessibilityReport([screen]));
      return { ...screen, acceptedFile: windowFile };
    }),

    implement(specs.acceptFinding, ({ key, accepted }) => setAccepted(windowFile, [key], accepted)),
  ];
}

async function saved(
  paths: string[],
  density: number | undefined,
  context: CommandContext,
): Promise<Observation> {
  const { observation, warnings } = await openFiles(paths, context);
  const { picture, geometry } = observation;
  if (picture && warnings[0])
    throw new TapscopeError('usage', warnings[0], {
      cure: 'Give a snapshot, or a tree and its picture at full size.',
    });
  // Opening writes every picture as PNG, which does not bring back what JPEG lost.
  const isLossy = picture && paths.some((path) => /\.(jpe?g|webp)$/i.test(path));
  return {
    ...observation,
    picture: isLossy ? { ...picture, mime: 'image/jpeg' } : picture,
    geometry: { ...geometry, density: density ?? geometry.density },
  };
}
