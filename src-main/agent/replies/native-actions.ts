/** What the reply formats that models were trained on have in common. */
import { malformed, type ProposedAction } from './proposal';

const strokeMs = 300;

const propose = (action: string, args: ProposedAction['args']): ProposedAction => ({ action, args });

export const key = (name?: string): ProposedAction => propose('key', { key: name?.toUpperCase() });
export const launch = (app?: string): ProposedAction => propose('launch', { app });
export const drag = (from: unknown, to: unknown): ProposedAction => propose('drag', { from, to });
export const flick = (from: unknown, to: unknown): ProposedAction =>
  propose('drag', { from, to, ms: strokeMs });
export const finish = (message = '', success = true): ProposedAction =>
  propose('finish', { success, message });
export const ask = (question?: string): ProposedAction =>
  propose('ask', { question: question || 'The model asks for your help.' });

export function touch(action: string, target: unknown, time?: string | number): ProposedAction {
  return propose(action, { target, ...(time && pause(String(time)).args) });
}

export function pause(duration = '1'): ProposedAction {
  const [, amount, unit = ''] =
    /^(\d+(?:\.\d+)?) ?(ms|milliseconds?|s|secs?|seconds?|秒|min|minutes?)?$/.exec(duration.trim()) ?? [];
  if (!amount) throw malformed('Give the duration as "2 seconds".');
  const unitMs = unit.startsWith('min') ? 60_000 : unit.startsWith('m') ? 1 : 1000;
  return propose('wait', { ms: Math.round(Number(amount) * unitMs) });
}

export function withoutTags(text: string): string {
  return text.replace(/<\/?(?:think(?:ing)?|answer|tool_call)>|<\|\w+\|>|```\w*/g, '').trim();
}
