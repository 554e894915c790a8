import { z } from 'zod';
import type { Wording } from '../wording';

/**
 * - `read`: changes nothing.
 * - `input`: touches the phone as a person would.
 * - `destructive`: loses data or spends money; guarded.
 * - `shell`: a raw shell line; always guarded.
 * - `host`: changes only this computer.
 */
export type Risk = 'read' | 'input' | 'destructive' | 'shell' | 'host';

/**
 * The window may call every command; the others only those offered to them. `api` is MCP and HTTP.
 * A flow may also call whatever a planner may.
 */
export type Audience = 'cli' | 'api' | 'planner' | 'flow';

export interface CliPresentation<Result> {
  /** The words after `tapscope`. By default the name, split at its dots. */
  name?: string;
  /** The arguments given without a flag, in order. An array takes the rest. */
  positionals?: string[];
  /** One-letter flags, by argument. */
  short?: Record<string, string>;
  /** What is printed without `--json`. By default the result as YAML. */
  text?(result: Result): string;
  /** It is a run, so its process becomes the host at once when there is none. */
  lasting?: boolean;
  /** Whether this result means exit code 1. */
  failed?(result: Result): boolean;
}

export interface FlowPresentation {
  /** Its word in a flow. By default the name. */
  verb?: string;
  /** In place of `args`, with options that no model needs to be shown. */
  args?: z.ZodObject;
}

/** What the engine, planners, flows and the verdict need to know of a command, so that none of them lists names. */
export interface Traits {
  /** It runs as a step, and passes the gate once it knows what it is about to touch. */
  step?: boolean;
  /** Its target is an element, not a place on a slider or a map. */
  aims?: boolean;
  /** A touch on its target works like a tap, and so is judged by the gate. */
  activates?: boolean;
  /** Its target is a text field. */
  types?: boolean;
  /** It reads the tree even when it has no target. */
  needsTree?: boolean;
  /** It does the same whatever the screen shows. */
  anyScreen?: boolean;
  /** Its `value` is the package of the app that it names. */
  namesApp?: boolean;
  /** It opens the app that it names. */
  opensApp?: boolean;
  /** One short touch, which gives a field the focus and opens an icon's app. */
  clicks?: boolean;
  /** It exists to check something, so an unknown answer fails it. */
  checks?: boolean;
  /** It may call a model. Stop ends it, and no cached plan repeats it. */
  needsModel?: boolean;
  /** It waits for a person's answer. */
  needsOperator?: boolean;
  /** A flow brings its `element` into view first, as it does every target. */
  seeks?: boolean;
  /** It scrolls to its `element` by itself. */
  searches?: boolean;
  /** Maestro's time-outs run on through it. After any other step they begin anew. */
  passive?: boolean;
  /** It loses only the data of the app that `package` names, so a flow may do it to its own app unasked. */
  resetsApp?: boolean;
  /** Under Drive all the other phones repeat it, as they do whatever `namesApp`. */
  onAll?: boolean;
  /** The first API level that can do it. */
  minSdk?: number;
}

export interface CommandSpec<Args extends z.ZodObject = z.ZodObject, Result = unknown> {
  name: string;
  description: string;
  args: Args;
  risk: Risk;
  offeredTo: Audience[];
  traits?: Traits;
  /** Its line in a timeline and in an approval, such as `Tap "Sign in"`. By default the description. */
  caption?(args: z.output<Args>, say: Wording): string;
  /** Example arguments, shown to planners. */
  sample?: unknown;
  cli?: CliPresentation<Result>;
  flow?: FlowPresentation;
  /** It is an action of `phone_action` and of presets, with these arguments unless they give their own. */
  tool?: { name?: string; defaults?: object };
  /** Carries the type alone. */
  result?: Result;
}

export type Strict<Shape extends z.ZodRawShape> = z.ZodObject<Shape, z.core.$strict>;
export type None = Record<never, never>;

interface Declaration<Shape extends z.ZodRawShape, Result> extends Omit<
  CommandSpec<Strict<Shape>, Result>,
  'name' | 'args' | 'offeredTo'
> {
  args?: Shape;
  /** The command line is offered whatever has a `cli`. */
  offeredTo?: Array<Exclude<Audience, 'cli'>>;
}

/** Curried, so that the result is stated while the arguments are inferred. */
export function defineCommand<Result = void>(): <Shape extends z.ZodRawShape = None>(
  name: string,
  declaration: Declaration<Shape, Result>,
) => CommandSpec<Strict<Shape>, Result> {
  return (name, { args, offeredTo = [], ...rest }) => ({
    ...rest,
    name,
    args: z.strictObject(args ?? ({} as never)),
    offeredTo: rest.cli ? [...offeredTo, 'cli'] : offeredTo,
  });
}

/** For the window alone. The gate does not judge it, and no list or approval has to describe it. */
export function windowCommand<Result = void>(): <Shape extends z.ZodRawShape = None>(
  name: string,
  args?: Shape,
) => CommandSpec<Strict<Shape>, Result> {
  return (name, args) => defineCommand<Result>()(name, { description: name, args, risk: 'host' });
}

export function isOffered({ offeredTo }: CommandSpec, audience: Audience): boolean {
  return offeredTo.includes(audience) || (audience === 'flow' && offeredTo.includes('planner'));
}
