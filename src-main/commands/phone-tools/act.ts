import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { implement, type Command, type CommandContext, type Services } from '../command';
import { input, launch, typeText } from '@shared/commands/actions';
import { readClipboard, writeClipboard } from '@shared/commands/clipboard';
import { listPresets, runPreset } from '@shared/commands/flows';
import { takeLongshot } from '@shared/commands/longshot';
import * as specs from '@shared/commands/phone-tools';
import { fromToolAction, targetOf, type ToolAction } from '@shared/commands/tool-actions';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { apiSettings } from '@shared/settings/api';
import type { StepResult } from '@shared/steps';
import { summariseStep, summariseSteps } from './results';

/** MCP hosts refuse a picture with a longer side. */
const mcpImageSide = 2000;

function prepare(given: ToolAction): (context: CommandContext) => Promise<StepResult> {
  const { spec, args } = fromToolAction(given);
  const { error } = spec.args.safeParse(args);
  if (error)
    throw new TapscopeError('usage', `Wrong arguments for ${given.action}. ${z.prettifyError(error)}`);
  const { text = '', submit, check } = given;
  // With no field named, a text goes in at the cursor.
  if (spec.traits?.types && !args.target) return (context) => context.call(typeText, { text, submit, check });
  return (context) => context.call(spec, args) as Promise<StepResult>;
}

export function createActingTools({ settings }: Services): Command[] {
  return [
    implement(specs.phoneAction, async ({ action, actions, human: _human, ...fields }, context) => {
      if (action && !actions) return summariseStep(await prepare({ action, ...fields })(context));
      if (action || !actions || Object.keys(fields).length > 0) {
        throw new TapscopeError('usage', 'Give "action" with its fields, or else "actions" alone.');
      }
      // All are checked before any is done.
      const planned = actions.map(prepare);
      const results: StepResult[] = [];
      for (const perform of planned) {
        const result = await perform(context).catch((error: unknown) => toErrorInfo(error));
        if ('code' in result) return summariseSteps(results, planned.length, result);
        results.push(result);
        if (result.status !== 'done') break;
      }
      return summariseSteps(results, planned.length);
    }),
    implement(specs.phoneOpen, async ({ package: name, waitMs }, context) => {
      const app = name ?? settings.get(apiSettings).launchPkg;
      if (app === '')
        throw new TapscopeError('usage', 'No app was named.', {
          cure: 'Give "package"; phone_apps lists them.',
        });
      const result = await context.call(launch, { app });
      if (result.status === 'done') await sleep(waitMs, undefined, { signal: context.signal });
      return summariseStep(result);
    }),
    implement(specs.phoneKeyboard, async ({ text, mode, submit, secret, check, ...place }, context) => {
      const [args, target] = [{ text, submit, secret, check }, targetOf(place)];
      if (target && mode === 'cursor') {
        throw new TapscopeError('usage', 'Tapping a field moves its cursor.', {
          cure: 'Give the mode replace or append, or name no field.',
        });
      }
      return summariseStep(
        await (mode === 'cursor' || !(mode ?? target)
          ? context.call(typeText, args)
          : context.call(input, { ...args, mode: mode ?? 'replace', target })),
      );
    }),
    implement(specs.phoneClipboard, ({ text }, context) =>
      text === undefined ? context.call(readClipboard, {}) : context.call(writeClipboard, { text }),
    ),
    implement(specs.phoneLongshot, (args, context) =>
      context.call(takeLongshot, { ...args, maxSide: context.surface === 'mcp' ? mcpImageSide : undefined }),
    ),
    implement(specs.phonePreset, ({ map, name, names = [] }, context) => {
      const all = [...(name === undefined ? [] : [name]), ...names];
      return all.length > 0 ? context.call(runPreset, { names: all, map }) : context.call(listPresets, {});
    }),
  ];
}
