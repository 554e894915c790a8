import { setTimeout as sleep } from 'node:timers/promises';
import { implement, type Command } from '../command';
import type { Services } from '../services';
import { input, launch, typeText } from '@shared/commands/actions';
import { readClipboard, writeClipboard } from '@shared/commands/clipboard';
import { listPresets, runPreset } from '@shared/commands/flows';
import { takeLongshot } from '@shared/commands/longshot';
import {
  phoneAction,
  phoneClipboard,
  phoneKeyboard,
  phoneLongshot,
  phoneOpen,
  phonePreset,
} from '@shared/commands/phone-tools';
import { fromToolAction } from '@shared/commands/tool-actions';
import { TapscopeError } from '@shared/errors';
import { apiSettings } from '@shared/settings/api';
import type { StepResult } from '@shared/steps';
import { summariseStep } from './results';

/** MCP hosts refuse a picture with a longer side. */
const mcpImageSide = 2000;

export function createActingTools({ settings }: Services): Command[] {
  return [
    implement(phoneAction, async (given, context) => {
      const { spec, args } = fromToolAction(given);
      // With no field named, a text goes in at the cursor.
      const result = await (spec.traits?.types && !args.target
        ? context.call(typeText, { text: String(args.text), check: given.check })
        : context.call(spec, args));
      return summariseStep(result as StepResult);
    }),
    implement(phoneOpen, async ({ package: name, waitMs }, context) => {
      const app = name ?? settings.get(apiSettings).launchPkg;
      if (app === '')
        throw new TapscopeError('usage', 'No app was named.', {
          cure: 'Give "package"; phone_apps lists them.',
        });
      const result = await context.call(launch, { app });
      if (result.status === 'done') await sleep(waitMs, undefined, { signal: context.signal });
      return summariseStep(result);
    }),
    implement(phoneKeyboard, async ({ mode, human: _human, ...args }, context) =>
      summariseStep(
        await (mode === 'cursor' ? context.call(typeText, args) : context.call(input, { ...args, mode })),
      ),
    ),
    implement(phoneClipboard, ({ text }, context) =>
      text === undefined ? context.call(readClipboard, {}) : context.call(writeClipboard, { text }),
    ),
    implement(phoneLongshot, async (args, context) => ({
      ...(await context.call(takeLongshot, {
        ...args,
        maxSide: context.surface === 'mcp' ? mcpImageSide : undefined,
      })),
    })),
    implement(phonePreset, async ({ map, name, names = [] }, context) => {
      const all = [...(name === undefined ? [] : [name]), ...names];
      return {
        ...(await (all.length > 0
          ? context.call(runPreset, { names: all, map })
          : context.call(listPresets, {}))),
      };
    }),
  ];
}
