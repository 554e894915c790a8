import { z } from 'zod';
import { fromToolAction, toolActions, toolActionShape } from '@shared/commands/tool-actions';
import { emptyFlow, type Flow, type FlowStep } from '../flow';
import { atLine, entryOf, LineError, withoutNulls, type Item } from './document';
import type { Reader } from './fit';
import { number, text } from './step-head';

const share = z.number().min(0).max(1);
const unit = z.tuple([share, share]).optional();

const actionSchema = z.strictObject({
  type: toolActionShape.action,
  name: text,
  comment: text,
  at: unit,
  nx: share.optional(),
  ny: share.optional(),
  from: unit,
  to: unit,
  ms: z.int().min(0).max(600_000).optional(),
  settleMs: z.int().min(0).max(600_000).optional(),
  pages: number,
  notches: number,
  key: text,
  text,
  package: text,
});

function toStep(given: z.input<typeof actionSchema>, line: number): Pick<FlowStep, 'action' | 'args'> {
  const { type: action, at, nx, ny, ...rest } = given;
  // A preset may give a place to any action, and only a touch has a use for it.
  const { args: schema, traits } = toolActions.get(action) ?? {};
  const place = schema?.shape.target && !traits?.types && (at ? { at } : { nx, ny });
  const { spec, args } = atLine(line, () => fromToolAction({ pages: 0.75, ...rest, ...place, action }));
  return { action: spec.name, args };
}

/** A table of named actions, or a list. Each action is one task, under its name or its place from 1. */
export function readPreset(root: Item, name: string, reader: Reader): Flow {
  const actions = entryOf(root, 'actions')?.item ?? root;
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
