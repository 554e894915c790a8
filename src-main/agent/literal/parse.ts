import { TapscopeError } from '@shared/errors';
import { shorten } from '@shared/text';
import { readInstruction, verbs, type Instruction } from './grammar';
import { maskQuotes } from './quotes';

/** Longer than any instruction, since quoted text does not count. It bounds the work of the patterns. */
const maxClauseLength = 300;

/** A comma between two numbers belongs to a point, and a full stop inside a word to a name. */
const separator = new RegExp(
  `[\\n;；，。]|(?<!\\d),|,(?! ?\\d)|[.!](?= |\\n|$)| (?:and then|then|and(?! hold\\b)) (?=(?:${verbs})\\b)`,
  'i',
);

const filler = /^(?:(?:[-*•]|\d+\)|and|then|please|first|next|finally)(?: |$))+/i;

/** Bare words that hold one of these may be a label, or more instructions, or a condition. A pronoun names nothing. */
const doubtful =
  /"|\b(?:and|then|or|if|unless|until|when|while|twice|times|into)\b|^(?:it|this|that|them|these|those|here|there|(?:any|some|every|no)thing)$/i;

/** Reads the whole prompt, or throws: no instruction runs unless all are understood. */
export function parsePrompt(prompt: string): Instruction[] {
  const { masked, texts, written } = maskQuotes(prompt);
  const textOf = (operand: string): string | null => {
    const [, index] = /^"(\d+)"$/.exec(operand) ?? [];
    if (index) return texts[Number(index)] ?? null;
    return doubtful.test(operand) ? null : operand;
  };
  const clauses = masked
    .replace(/[^\S\n]+/g, ' ')
    .replace(/^ ?\d+\. /gm, '')
    .split(separator)
    .map((clause) => clause.trim().replace(filler, ''))
    .filter((clause) => clause !== '');

  const instructions: Instruction[] = [];
  const unknown: string[] = [];
  for (const clause of clauses) {
    const instruction = clause.length > maxClauseLength ? null : readInstruction(clause, textOf);
    if (instruction) instructions.push(instruction);
    else unknown.push(quoteBack(clause, written));
  }
  if (unknown.length === 0 && instructions.length > 0) return instructions;
  throw new TapscopeError(
    'not-understood',
    `Without a model, Tapscope does not understand ${unknown.slice(0, 5).join(', ') || 'the prompt'}. Nothing was done.`,
    {
      cure:
        'Write plain steps with labels in quotes: open Settings, tap "Wi-Fi", type "hello" into "Name", ' +
        'scroll to "About", press back, expect "Connected". For free-form goals, set up a model in Settings.',
    },
  );
}

function quoteBack(clause: string, written: string[]): string {
  // What was meant to be typed may be a password.
  const hidden = /^(?:type|enter|input|append|fill)\b/i.test(clause);
  const restored = clause.replace(/"(\d+)"/g, (_, index) =>
    hidden ? '"…"' : (written[Number(index)] ?? ''),
  );
  return `‹${shorten(restored, 121)}›`;
}
