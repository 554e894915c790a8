import type { Flow, FlowStep } from '../flow';
import { LineError } from '../format/document';

/** What the writer of another tool's format works with. */
export interface Exporting {
  flow: Flow;
  warn(step: FlowStep, text: string): void;
  /** Gives each step's translation, or nothing once its problem has been noted. */
  each<Result>(steps: FlowStep[] | undefined, translate: (step: FlowStep) => Result[]): Result[];
}

/** What a table gives for the step's action. */
export function translated<Piece>(
  step: FlowStep,
  table: Record<string, () => Piece | Piece[]>,
  refuse: (step: FlowStep, what: string) => never,
): Piece[] {
  const translate =
    (Object.hasOwn(table, step.action) && table[step.action]) || refuse(step, `"${step.action}"`);
  return [translate()].flat() as Piece[];
}

export function unsupported({ line }: FlowStep, what: string, tool: string): never {
  throw new LineError(line, `${what} has no counterpart in ${tool}. Change or remove the step.`);
}
