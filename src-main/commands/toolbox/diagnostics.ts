import { requirePackage } from '@main/device/apps/app-index';
import { reviewDumpsys, runQuery } from '@main/diagnostics/queries';
import { SectionReader } from '@main/diagnostics/reports/reader';
import { readTopic, topicsOfOneApp } from '@main/diagnostics/reports/topics';
import { diagnose, queryContent, queryDumpsys, querySettings, readFocus } from '@shared/commands/diagnostics';
import type { QueryResult } from '@shared/diagnostics';
import { TapscopeError } from '@shared/errors';
import { summarizeFocus } from '@shared/focus';
import { type Command, type CommandContext, implement } from '../command';

async function query(
  context: CommandContext,
  words: string[],
  limits: { timeoutMs: number; maxBytes: number },
): Promise<QueryResult> {
  return runQuery((await context.phone()).adb, words, { ...limits, signal: context.signal });
}

export const diagnosticCommands: Command[] = [
  implement(diagnose, async ({ topic, package: given, ...options }, context) => {
    const { signal } = context;
    const ofOneApp = topicsOfOneApp.includes(topic);
    if (given && !ofOneApp && topic !== 'crashes' && topic !== 'notifications') {
      throw new TapscopeError('usage', `The topic ${topic} is about the whole device.`, {
        cure: 'Leave out the package.',
      });
    }
    const phone = await context.phone();
    const name = given ?? (ofOneApp ? (await phone.foreground(signal))?.package : undefined);
    if (ofOneApp) {
      if (!name) throw new TapscopeError('no-app', 'No app is in front.', { cure: 'Give a package.' });
      await requirePackage(phone.adb, name, signal);
    }
    const sections = await Promise.all(
      readTopic(new SectionReader(phone.adb, { ...options, signal }), topic, name),
    );
    return { topic, package: name ?? null, sections };
  }),

  implement(queryDumpsys, ({ words, ...limits }, context) => {
    reviewDumpsys(words);
    return query(context, ['dumpsys', ...words], limits);
  }),

  implement(querySettings, ({ namespace, key, ...limits }, context) =>
    query(context, key ? ['settings', 'get', namespace, key] : ['settings', 'list', namespace], limits),
  ),

  implement(queryContent, ({ uri, columns, where, sort, ...limits }, context) => {
    const options = Object.entries({ '--projection': columns?.join(':'), '--where': where, '--sort': sort });
    const words = options.flatMap(([option, value]) => (value === undefined ? [] : [option, value]));
    return query(context, ['content', 'query', '--uri', uri, ...words], limits);
  }),

  implement(readFocus, async (_, context) => {
    const phone = await context.phone();
    return summarizeFocus(await phone.trees.read({ signal: context.signal }));
  }),
];
