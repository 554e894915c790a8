import { EventEmitter, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { relative } from 'node:path';
import { warmSharp } from '@main/device/images';
import { logged } from '@main/support/debug-log';
import { replaceFile } from '@main/support/write-output';
import { installedPath } from '@main/support/installation';
import { implement, type Command, type CommandContext, type Services } from './command';
import { openRun } from '@main/steps/run-scope';
import * as specs from '@shared/commands/flows-pane';
import { TapscopeError } from '@shared/errors';
import { exportFlow } from '@main/flows/export/export-flow';
import { loadFlow, loadSuite, type LoadedFlow, type Source } from '@main/flows/files';
import { stepsOf } from '@main/flows/flow';
import { maestroVerbs } from '@main/flows/format/maestro/flow';
import { midsceneVerbs } from '@main/flows/format/midscene-steps';
import { nativeVerbs } from '@main/flows/format/native-steps';
import { readFlowText } from '@main/flows/format/neighbours';
import { keepResult, lastResult } from '@main/flows/last-results';
import { refuseProblems } from '@main/flows/format/read-flow';
import { vocabularyOf, type Vocabulary } from '@main/flows/format/vocabulary';
import { appendSteps, newFlowText } from '@main/flows/format/write-flow';
import { Recorder } from '@main/flows/recorder/recorder';
import { playFlow } from '@main/flows/runner';

/** What the Flows pane does with the text in its editor. */
export function createPaneCommands(services: Services): Command[] {
  const { bus, table } = services;
  /** Tells a waiting flow, by its run's id, whether to go on stepwise. */
  const advances = new EventEmitter();
  let recorder: Recorder | null = null;
  services.onClose(async () => {
    await recorder?.finish();
  });

  const vocabulary = (): Vocabulary => vocabularyOf(table.specs());
  const read = (
    { file, ...source }: Source & { file?: string | null },
    context: CommandContext,
  ): LoadedFlow =>
    loadFlow(vocabulary(), { ...source, path: file ? context.path(file) : undefined }, context);
  const orNew = (text: string): string => (text.trim() === '' ? newFlowText('New flow') : text);

  return [
    implement(specs.outlineFlow, (source, context) => read(source, context).outline),
    implement(
      specs.flowVerbs,
      ({ format }) =>
        ({ tapscope: nativeVerbs(vocabulary()), maestro: maestroVerbs, midscene: midsceneVerbs })[format],
    ),
    implement(specs.listSuite, async ({ folder }, context) => {
      const { flows } = await loadSuite(vocabulary(), context, [folder]);
      return flows.map(({ path, file, outline: { name, problems } }) => ({
        ...{ path, file: relative(folder, file), name, problems: problems.length },
        last: lastResult(services.home, path),
      }));
    }),
    implement(specs.openFlow, ({ path }, context) => readFlowText(context.path(path))),
    implement(specs.exampleFlow, () => readFlowText(installedPath('resources/flows/shop-checkout.yaml'))),

    implement(specs.exportFlowText, async ({ text, file, to, path }, context) => {
      const exported = exportFlow(read({ text, file }, context), 'The flow', to);
      await replaceFile(context.path(path), exported.text);
      return exported;
    }),
    implement(specs.playFlow, async ({ stepwise, fromLine, acceptPictures, ...source }, context) => {
      const { name, text } = source;
      const flow = read(source, context);
      refuseProblems([{ file: name, problems: [...flow.outline.problems, ...flow.missing] }]);
      let waits = stepwise;
      try {
        const result = await playFlow(services, context, flow, {
          fromLine,
          acceptPictures,
          beforeStep: async (line, steps, { events, signal }) => {
            const progress = { runId: events.runId ?? '', steps: [...steps], line };
            if (waits) {
              const advanced = once(advances, `run ${progress.runId}`, { signal });
              bus.publish(specs.flowProgress, { ...progress, waiting: true });
              [waits] = (await advanced) as [boolean];
            }
            bus.publish(specs.flowProgress, { ...progress, waiting: false });
          },
        });
        // A part of a flow, or text that is not saved, says nothing of the file.
        const path = !fromLine && flow.path;
        const saved = path && (await readFile(path, 'utf8').catch(logged('read the played flow')));
        if (path && saved && saved.replace(/\r\n?/g, '\n') === text) await keepResult(services, path, result);
        return result;
      } finally {
        bus.publish(specs.flowProgress, null);
      }
    }),
    implement(specs.advanceFlow, ({ runId, stepwise }) => void advances.emit(`run ${runId}`, stepwise)),
    implement(specs.addAssertion, ({ text, check }) =>
      recorder ? recorder.addAssertion(check) : appendSteps(orNew(text), [{ action: 'assert', args: check }]),
    ),
    implement(specs.startRecording, async ({ text }, context) => {
      await warmSharp();
      if (recorder) throw new TapscopeError('busy', 'A recording is going on.', { cure: 'Finish it first.' });
      const base = appendSteps(orNew(text), []);
      const { flow } = read({ text: base, name: 'New flow' }, context);
      // The recording outlives this call.
      const lasting = { ...context, signal: new AbortController().signal };
      const title = `Recording: ${flow.name}`;
      const scope = await openRun(services, lasting, { kind: 'recording', title, planner: null });
      const phone = await scope.context.phone();
      recorder = new Recorder(services, scope, phone, base, stepsOf(flow).length === 0);
      const forget = (): void => void (recorder = null);
      recorder.ended.then(forget, forget);
    }),
    implement(specs.stopRecording, () => {
      if (!recorder) throw new TapscopeError('usage', 'Nothing is being recorded.');
      return recorder.finish();
    }),
  ];
}
