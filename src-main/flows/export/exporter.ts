import type { Flow, FlowStep } from '../flow';
import { LineError } from '../format/document';

/** What the writer of another tool's format works with. */
export interface Exporting {
  flow: Flow;
  warn(step: FlowStep, text: string): void;
  /** Gives the step's translation, or nothing once its problem has been noted. */
  each<Result>(translate: (step: FlowStep) => Result[]): Result[];
}

export function unsupported({ line }: FlowStep, what: string, tool: string): never {
  throw new LineError(line, `${what} has no counterpart in ${tool}. Change or remove the step.`);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

export function isPackage(app: string): boolean {
  return /^[\w\ufdd0\ufdd1]+(\.[\w\ufdd0\ufdd1]+)+$|^\ufdd0\w+\ufdd1$/.test(app);
}
