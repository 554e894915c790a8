import { z } from 'zod';
import { emptyFlow, type Flow, type FlowStep } from '../flow';
import { entryOf, LineError, withoutNulls, type Item } from './document';
import type { Reader } from './fit';

const share = z.number().min(0).max(1);
const unit = z.tuple([share, share]).optional();
const type = z
  .enum(['tap', 'long_press', 'drag', 'scroll', 'wheel', 'key', 'text', 'wait', 'launch'])
  .optional();

const actionSchema = z.strictObject({
  type,
  action: type,
  name: z.string().optional(),
  comment: z.string().optional(),
  at: unit,
  nx: share.optional(),
  ny: share.optional(),
  from: unit,
  to: unit,
  ms: z.int().min(0).max(600_000).optional(),
  settleMs: z.int().min(0).max(600_000).optional(),
  pages: z.number().optional(),
  /** The way the finger moves. */
  dir: z.enum(['up', 'down']).optional(),
  notches: z.number().optional(),
  key: z.string().optional(),
  meta: z.string().optional(),
  text: z.string().optional(),
  package: z.string().optional(),
  pkg: z.string().optional(),
});

function toStep(given: z.input<typeof actionSchema>, line: number): Pick<FlowStep, 'action' | 'args'> {
  const { nx, ny, ms, pages = 0.75 } = given;
  const at = given.at ?? (nx === undefined || ny === undefined ? undefined : [nx, ny]);
  const need = <Value>(value: Value | undefined, name: string): Value => {
    if (value === undefined) throw new LineError(line, `This action needs "${name}".`);
    return value;
  };
  const kind = need(given.type ?? given.action, 'type');
  const target = at && { unit: at };
  switch (kind) {
    case 'tap':
      return { action: 'tap', args: { target: need(target, 'at') } };
    case 'long_press':
      return { action: 'long-press', args: { target: need(target, 'at'), ms: ms ?? 600 } };
    case 'drag':
      return {
        action: 'drag',
        args: { from: { unit: need(given.from, 'from') }, to: { unit: need(given.to, 'to') }, ms: ms ?? 300 },
      };
    case 'scroll': {
      const onward = pages > 0 === (given.dir !== 'down');
      return {
        action: 'scroll',
        args: { direction: onward ? 'down' : 'up', pages: Math.abs(pages), target },
      };
    }
    case 'wheel':
      return { action: 'wheel', args: { notches: need(given.notches, 'notches'), target } };
    case 'key':
      return { action: 'key', args: { key: [given.meta, need(given.key, 'key')].filter(Boolean).join('+') } };
    case 'text':
      return { action: 'input', args: { text: need(given.text, 'text'), mode: 'append' } };
    case 'wait':
      return { action: 'wait', args: { ms: need(ms, 'ms') } };
    case 'launch':
      return { action: 'launch', args: { app: need(given.package ?? given.pkg, 'package') } };
  }
}

/** A table of named actions, or a list. Each action is one task, under its name or its place from 1. */
export function readPreset(root: Item, name: string, reader: Reader): Flow {
  const actions = (entryOf(root, 'actions') ?? entryOf(root, 'steps'))?.item ?? root;
  if (actions.kind === 'empty' || actions.kind === 'scalar')
    throw new LineError(actions.line, 'The preset has no actions.');
  const entries =
    actions.kind === 'map'
      ? actions.entries
      : actions.items.map((item, index) => ({ key: String(index + 1), item }));
  const read = (key: string, item: Item): FlowStep[] => {
    const given = reader.fit(withoutNulls(item), actionSchema, `action "${key}"`);
    const place = { line: item.line, task: { name: given.name ?? key, continueOnError: false } };
    const pause = given.settleMs ? [{ ...place, action: 'wait', args: { ms: given.settleMs } }] : [];
    return [{ ...place, ...toStep(given, item.line), name: given.comment || undefined }, ...pause];
  };
  const steps = entries.flatMap(({ key, item }) =>
    (item.kind === 'list' ? item.items : [item]).flatMap(
      (each) => reader.attempt(() => read(key, each)) ?? [],
    ),
  );
  return { ...emptyFlow(name, 'preset'), steps };
}
