import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { implement, type Command, type CommandContext } from '../command';
import type { Services } from '../services';
import {
  doubleTap,
  drag,
  input,
  key,
  launch,
  longPress,
  scroll,
  tap,
  typeText,
  wait,
  wheel,
} from '@shared/commands/actions';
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
import { TapscopeError } from '@shared/errors';
import { keyNameOf } from '@shared/keys';
import { apiSettings } from '@shared/settings/api';
import type { StepResult, Target } from '@shared/steps';
import { summariseStep } from './results';

type ActionArgs = z.output<typeof phoneAction.args>;

/** MCP hosts refuse a picture with a longer side. */
const mcpImageSide = 2000;

function unit([x = NaN, y = NaN]: number[]): Target {
  return { unit: [x, y] };
}

function targetOf({ at, nx, ny, label, node }: ActionArgs): Target | undefined {
  if ((nx === undefined) !== (ny === undefined)) throw new TapscopeError('usage', 'Give nx and ny together.');
  const targets = [
    at && unit(at),
    nx !== undefined && ny !== undefined && unit([nx, ny]),
    label !== undefined && { text: label },
    node !== undefined && { node },
  ].flatMap((target): Target[] => (target ? [target] : []));
  if (targets.length <= 1) return targets[0];
  throw new TapscopeError('usage', 'The action names more than one place.', {
    cure: 'Give one of "at", "nx" with "ny", "label" and "node".',
  });
}

function perform(args: ActionArgs, context: CommandContext): Promise<StepResult> {
  const { action, ms, check, pages = 1 } = args;
  const need = <Value>(value: Value | undefined, what: string): Value => {
    if (value === undefined) throw new TapscopeError('usage', `The action ${action} needs ${what}.`);
    return value;
  };
  const target = targetOf(args);
  if (target && ['drag', 'key', 'wait', 'launch'].includes(action))
    throw new TapscopeError(
      'usage',
      `The action ${action} takes no "at", "label" or "node", and would ignore it.`,
    );
  const place = '"at": [x, y] from 0 to 1, or "label"';
  switch (action) {
    case 'tap':
      return context.call(tap, { target: need(target, place), check });
    case 'double_tap':
      return context.call(doubleTap, { target: need(target, place), check });
    case 'long_press':
      return context.call(longPress, { target: need(target, place), ms: ms ?? 600, check });
    case 'drag':
      return context.call(drag, {
        from: unit(need(args.from, '"from"')),
        to: unit(need(args.to, '"to"')),
        ms: ms ?? 300,
        check,
      });
    case 'scroll':
      return context.call(scroll, {
        direction: pages < 0 ? 'up' : 'down',
        pages: Math.abs(pages),
        target,
        check,
      });
    case 'wheel':
      return context.call(wheel, { notches: need(args.notches, '"notches"'), target, check });
    case 'key':
      return context.call(key, {
        key: typeof args.key === 'number' ? keyNameOf(args.key) : need(args.key, '"key"'),
        check,
      });
    case 'text':
      return target
        ? context.call(input, { text: need(args.text, '"text"'), mode: 'append', target, check })
        : context.call(typeText, { text: need(args.text, '"text"'), check });
    case 'wait':
      return context.call(wait, { ms: need(ms, '"ms"'), check });
    case 'launch':
      return context.call(launch, { app: need(args.package, '"package"'), check });
  }
}

export function createActingTools({ settings }: Services): Command[] {
  return [
    implement(phoneAction, async (args, context) => summariseStep(await perform(args, context))),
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
    implement(phoneClipboard, ({ action, text }, context) => {
      const writes = action === undefined ? text !== undefined : action === 'set' || action === 'write';
      if (!writes) return context.call(readClipboard, {});
      if (text === undefined) throw new TapscopeError('usage', 'Writing the clipboard needs "text".');
      return context.call(writeClipboard, { text });
    }),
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
