import type { FlowOutline } from '@shared/commands/flows';
import type { Spelling, Target } from '@shared/steps';
import type { Selector } from '@shared/tree/selector';
import type { Item } from './format/document';

export const flowVersion = 2;
export const defaultTimeoutMs = 10_000;

/** A target, or a description for the tree and then the model to find. */
export type FlowTarget = Target & { describe?: string; deep?: boolean; exact?: boolean; context?: string };

export interface FlowStep {
  line: number;
  /** The file that the step is written in, when the flow has one. */
  path?: string;
  /** The verb of a command of the table. With a block, only a word for its label. */
  action: string;
  /** Text may hold variables: see `variables.ts`. */
  args: Record<string, unknown>;
  name?: string;
  /** The name under which the step's value is reported, and by which later steps use it. */
  saveAs?: string;
  /** Said in place of the reason when the step fails. */
  message?: string;
  /** It is only a warning when what the step needs is absent. */
  optional?: boolean;
  /** The step needs no approval from an operator. */
  approve?: boolean;
  /** How its author named what it touches, in a format that has no word for an approval. */
  spelling?: Spelling;
  /** Checks that must all hold, or the step is left out. A loop asks them before each round. */
  when?: FlowStep[];
  block?: Block;
  /**
   * The block runs `args.times` rounds, or with `retries` that many more while it fails. `capped` is Maestro's way
   * with a wrong count: too many are `most`, and no number is 1.
   */
  loop?: { most: number; retries?: boolean; mustEnd?: boolean; capped?: boolean };
  /** It is one of several that one written step stands for. */
  isPart?: boolean;
  /** For a step with a number or a choice that only the run can fill in: its text, and how to read that then. */
  late?: { item: Item; read(filled: Item): FlowStep };
  /** Maestro's way to wait for an element: this long from the last input, and with no scrolling. */
  patienceMs?: number;
  /** A tap that changes nothing is made once more. */
  retryIfStill?: boolean;
  /** Gives its value the shape that the format's own tool saves. */
  present?(this: void, value: unknown): unknown;
  /** Close the keyboard afterwards. */
  closeKeyboard?: boolean;
  /** After a failure the rest of the task is left out, and the next one runs if the task says so. */
  task?: { name: string; continueOnError: boolean };
}

/** A flow, a sub-flow, or the steps inside a step. What it leaves open is as in the block around it. */
export interface Block {
  steps: FlowStep[];
  setup?: FlowStep[];
  /** Runs after a failure too. */
  teardown?: FlowStep[];
  /** The flow's own app. */
  app?: string;
  /** Set for the block, one record after the other. */
  variables?: Array<Record<string, string>>;
  /** For variables that nothing else sets. */
  defaults?: Record<string, string>;
  /** How long a step waits for its element. */
  timeoutMs?: number;
  scrollToFind?: boolean;
}

export interface Flow extends Block {
  name: string;
  format: NonNullable<FlowOutline['format']>;
  /** A check also holds by what the flow typed into a field. */
  countsTypedText?: boolean;
  /** Values that come after the caller's environment, and before `.env` and saved secrets. */
  beforeFiles?: Record<string, string>;
  /** As in Maestro, a check need not come after the last input. */
  mayEndUnchecked?: boolean;
  tags: string[];
  /** Maestro's, for JUnit. */
  properties?: Record<string, string>;
  /** The app under test is meant to crash, so a crash is no failure. */
  expectCrash?: boolean;
  secrets: string[];
  warnings: string[];
  device?: string;
  display?: number;
  /** `host:port` of the adb server that the script names. */
  adbServer?: string;
  /** A JSON file for the values that steps read. */
  output?: string;
  agent?: { context?: string; maxSteps?: number; cache?: boolean };
}

export function emptyFlow(name: string, format: Flow['format']): Flow {
  return { name, format, steps: [], tags: [], secrets: [], warnings: [] };
}

export function stepsOf({ setup = [], steps, teardown = [] }: Block): FlowStep[] {
  return [...setup, ...steps, ...teardown];
}

/** Every step that is written in the block or called by it, conditions included, each once. */
export function everyStep(block: Block, seen = new Set<FlowStep>()): FlowStep[] {
  const visit = (step: FlowStep): void => {
    if (seen.has(step)) return;
    seen.add(step);
    for (const inner of [...(step.when ?? []), ...(step.block ? stepsOf(step.block) : [])]) visit(inner);
  };
  stepsOf(block).forEach(visit);
  return [...seen];
}

/** What a reader makes of a step, before it is given its place. */
export type Part = Omit<FlowStep, 'line'>;

export function part(action: string, args: Part['args'], more?: Partial<Part>): Part {
  return { action, args, ...more };
}

/** One written step can stand for several. They share its line, and its options hold for them together. */
export function joinParts(
  parts: Part[],
  common: Partial<FlowStep> & { line: number },
  label: string,
): FlowStep {
  const [only, ...rest] = parts;
  const given = Object.fromEntries(Object.entries(common).filter(([, value]) => value !== undefined));
  const { line, path } = common;
  if (only && rest.length === 0) return { ...only, ...given, line };
  const steps = parts.map((each) => ({ ...each, line, path, isPart: true }));
  return { action: 'group', args: { title: label }, block: { steps }, ...given, line };
}

export function isPackage(app: string): boolean {
  return /^[\w\ufdd0\ufdd1]+(\.[\w\ufdd0\ufdd1]+)+$|^\ufdd0\w+\ufdd1$/.test(app);
}

/** Null for a position or a description, which the tree alone does not resolve. */
export function selectorOf(target: unknown): Selector | null {
  if (!target) return null;
  const { node, point, unit, describe, ...fields } = target as FlowTarget;
  const { deep: _deep, exact: _exact, context: _context, ...selector } = fields;
  return node === undefined && !point && !unit && !describe ? selector : null;
}

/** A step as it is to be written. */
export type StepDraft = Pick<FlowStep, 'action' | 'args'> & { comment?: string };
