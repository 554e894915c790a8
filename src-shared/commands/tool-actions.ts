/** The flat form of an action, as `phone_action` and JSON presets write it. */
import { z } from 'zod';
import { TapscopeError } from '../errors';
import { keyNameOf } from '../keys';
import type { Target } from '../steps';
import { selectorSchema } from '../tree/selector';
import { actionSpecs, check, maxTextLength } from './actions';
import type { CommandSpec } from './spec';

export const toolActions = new Map(
  actionSpecs.flatMap((spec) =>
    spec.tool ? [[spec.tool.name ?? spec.name.replaceAll('-', '_'), spec]] : [],
  ),
);

const unitPoint = z.array(z.number()).length(2);

export const toolTargetShape = {
  label: z.string().min(1).optional().describe("An element's text, in place of at"),
  ...selectorSchema.pick({ id: true, kind: true, nth: true }).shape,
  node: z.int().min(0).optional().describe("An element's number in the list, in place of at"),
};

export const toolActionShape = {
  action: z.enum([...toolActions.keys()]),
  at: unitPoint.optional().describe('[x, y] for tap, long_press, scroll and wheel'),
  nx: z.number().optional().describe('With ny, in place of at'),
  ny: z.number().optional(),
  ...toolTargetShape,
  from: unitPoint.optional().describe('For drag'),
  to: unitPoint.optional().describe('For drag'),
  ms: z.int().min(0).max(600_000).optional().describe('For long_press (600), drag (300) and wait'),
  pages: z.number().optional().describe('For scroll: screens, positive is down (1)'),
  notches: z.number().optional().describe('For wheel: positive is down'),
  key: z.union([z.string(), z.int()]).optional().describe('BACK, HOME, ENTER, APP_SWITCH, WAKEUP and so on'),
  text: z
    .string()
    .max(maxTextLength)
    .optional()
    .describe('For text: replaces that of the field named, or is typed at the cursor'),
  submit: z.boolean().optional().describe('For text: press Enter afterwards'),
  package: z.string().min(1).max(500).optional().describe('For launch'),
  check,
};

export type ToolAction = z.output<z.ZodObject<typeof toolActionShape>>;

/** The arguments that have another name in the flat form. */
const flatNames: Record<string, string> = {
  target: '"at", [x, y] from 0 to 1, or "label"',
  app: '"package"',
};

const defined = (fields: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
const unit = ([x = NaN, y = NaN]: number[]): Target => ({ unit: [x, y] });

export function targetOf({
  at,
  nx,
  ny,
  label,
  id,
  kind,
  nth,
  node,
}: Partial<ToolAction>): Target | undefined {
  if ((nx === undefined) !== (ny === undefined)) throw new TapscopeError('usage', 'Give nx and ny together.');
  if ([at, nx, label ?? id, node].filter((place) => place !== undefined).length > 1)
    throw new TapscopeError('usage', 'The action names more than one place.', {
      cure: 'Give one of "at", "nx" with "ny", "label" or "id", and "node".',
    });
  const place = at ?? (nx === undefined || ny === undefined ? undefined : [nx, ny]);
  const target = defined({ ...(place && unit(place)), text: label, id, kind, nth, node });
  return Object.keys(target).length > 0 ? target : undefined;
}

/** The command that it stands for, and that command's arguments. */
export function fromToolAction(given: ToolAction): { spec: CommandSpec; args: Record<string, unknown> } {
  const { action, from, to, pages, key } = given;
  const spec = toolActions.get(action) as CommandSpec;
  const { shape } = spec.args;
  const target = targetOf(given);
  if (target && !shape.target)
    throw new TapscopeError(
      'usage',
      `The action ${action} takes no "at", "label" or "node", and would ignore it.`,
    );
  const fields = {
    ...given,
    target,
    app: given.package,
    from: from && unit(from),
    to: to && unit(to),
    direction: pages !== undefined && pages < 0 ? 'up' : 'down',
    pages: pages && Math.abs(pages),
    key: typeof key === 'number' ? keyNameOf(key) : key,
  };
  const own = Object.entries(defined(fields)).filter(([name]) => name in shape);
  const args: Record<string, unknown> = { ...spec.tool?.defaults, ...Object.fromEntries(own) };
  const missing = Object.keys(shape).find(
    (name) => !(name in args) && !z.safeParse(shape[name], undefined).success,
  );
  if (missing)
    throw new TapscopeError('usage', `The action ${action} needs ${flatNames[missing] ?? `"${missing}"`}.`);
  return { spec, args };
}
