/** What the reply formats that models were trained on have in common. */
import { malformed, type ProposedAction } from './proposal';

export const strokeMs = 300;

export const key = (name: string | undefined): ProposedAction => ({
  action: 'key',
  args: { key: name?.toUpperCase() },
});
export const finish = (message = '', success = true): ProposedAction => ({
  action: 'finish',
  args: { success, message },
});
export const ask = (question?: string): ProposedAction => ({
  action: 'ask',
  args: { question: question || 'The model asks for your help.' },
});

export function pause(duration = '1'): ProposedAction {
  const [, amount, unit = ''] =
    /^(\d+(?:\.\d+)?) ?(ms|milliseconds?|s|secs?|seconds?|秒|min|minutes?)?$/.exec(duration.trim()) ?? [];
  if (!amount) throw malformed('Give the duration as "2 seconds".');
  const unitMs = unit.startsWith('min') ? 60_000 : unit.startsWith('m') ? 1 : 1000;
  return { action: 'wait', args: { ms: Math.round(Number(amount) * unitMs) } };
}

export function withoutTags(text: string): string {
  return text.replace(/<\/?(?:think(?:ing)?|answer|tool_call)>|<\|\w+\|>|```\w*/g, '').trim();
}
