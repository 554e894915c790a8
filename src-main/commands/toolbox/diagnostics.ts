import { requirePackage } from '@main/device/apps/app-index';
import { reviewDumpsys, runQuery } from '@main/diagnostics/queries';
import { SectionReader } from '@main/diagnostics/reports/reader';
import { readTopic, topicsOfOneApp } from '@main/diagnostics/reports/topics';
import { diagnose, queryContent, queryDumpsys, querySettings, readFocus } from '@shared/commands/diagnostics';
import { TapscopeError } from '@shared/errors';
import { summarizeFocus } from '@shared/focus';
import { implement, onPhone, type Command } from '../command';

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

  implement(queryDumpsys, async ({ words, ...limits }, context) => {
    reviewDumpsys(words);
    return runQuery((await context.phone()).adb, ['dumpsys', ...words], {
      ...limits,
      signal: context.signal,
    });
  }),

  onPhone(querySettings, ({ adb }, { namespace, key, ...limits }, { signal }) => {
    const words = key ? ['get', namespace, key] : ['list', namespace];
    return runQuery(adb, ['settings', ...words], { ...limits, signal });
  }),

  onPhone(queryContent, ({ adb }, { uri, columns, where, sort, ...limits }, { signal }) => {
    const options = Object.entries({ '--projection': columns?.join(':'), '--where': where, '--sort': sort });
    const words = options.flatMap(([option, value]) => (value === undefined ? [] : [option, value]));
    return runQuery(adb, ['content', 'query', '--uri', uri, ...words], { ...limits, signal });
  }),

  onPhone(readFocus, async ({ trees }, _, { signal }) => summarizeFocus(await trees.read({ signal }))),
];
