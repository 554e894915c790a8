import { sayToModel } from '@shared/phrase';
import type { StepResult } from '@shared/steps';
import { shorten } from '@shared/text';
import { nameNode } from '@shared/tree/nodes';
import type { PlanTask } from './prompt';

const keptSteps = 12;
const newestLength = 6000;
const olderLength = 400;
const notesLength = 6000;

const listedApps = 80;

/** What came of a step, as the model is told. Toasts are told apart, since one may come after its step. */
export function describeResult(result: StepResult): string {
  const { action, status, sent, targets, checks, warnings, error, value } = result;
  const touched = targets.flatMap(({ node }) => (node ? nameNode(node) : []));
  const to = (word: string): string => (touched.length > 0 ? ` ${word} ${touched.join(', ')}` : '');
  const moved = targets.some(({ by }) => by === 'operator')
    ? [`The operator moved the touch, so it did not go to your target${to('but to')}.`]
    : [];
  const under = targets.every(({ by }) => by === 'vision') ? to('to') : '';
  const passed = checks.flatMap(({ passed: holds, own, description, detail }) => {
    if (own || holds === false) return [];
    return holds
      ? `Checked: ${description}.${action === 'watch' ? ` ${detail ?? ''}` : ''}`
      : `It is unknown whether ${description}.`;
  });
  const outcome = {
    done: sent ? `Sent${under}.` : 'Done.',
    failed: `${sent ? 'Sent, but FAILED' : 'FAILED'}: ${error && sayToModel(error)}`,
    skipped: 'The operator skipped this step. Do not do it another way.',
    stopped: 'Stopped.',
  }[status];
  const { installed } = Object(error?.details) as { installed?: string[] };

  return [
    outcome,
    ...moved,
    ...passed,
    ...warnings,
    ...(installed?.length ? [describeApps(installed)] : []),
    // What watch returns are the ids of frames.
    ...(value === undefined || action === 'watch' ? [] : [`Result: ${JSON.stringify(value)}`]),
  ].join(' ');
}

function describeApps(labels: string[]): string {
  const more = labels.length > listedApps ? `, and ${labels.length - listedApps} more` : '';
  return `Installed: ${JSON.stringify(labels.slice(0, listedApps))}${more}.`;
}

/** The recent steps in words. Its size is bounded, however long the run. */
export class History {
  #entries: PlanTask['history'] = [];
  #earlier = 0;
  #notes: string[] = [];
  #notesWereCut = false;

  add(did: string, came: string, reply?: string): void {
    const all = [
      ...this.#entries.map((entry) => ({ ...entry, came: shorten(entry.came, olderLength) })),
      {
        did: shorten(did, olderLength),
        came: shorten(came, newestLength),
        reply: reply && shorten(reply, 3 * olderLength),
      },
    ];
    this.#entries = all.slice(-keptSteps);
    this.#earlier += all.length - this.#entries.length;
  }

  /** Adds to what came of the newest step. */
  append(text: string): void {
    const newest = this.#entries.at(-1);
    if (newest) this.#entries = this.#entries.with(-1, { ...newest, came: `${newest.came} ${text}` });
  }

  /** Notes add up. A model that writes all of its notes again does not get them twice. */
  note(text = ''): void {
    const note = shorten(text.trim(), notesLength);
    if (note === '' || this.#notes.includes(note)) return;
    this.#notes = [...this.#notes.filter((old) => !note.startsWith(old)), note];
    while (this.#notes.join('').length > notesLength) {
      this.#notes.shift();
      this.#notesWereCut = true;
    }
  }

  get told(): Pick<PlanTask, 'earlier' | 'history' | 'notes'> {
    const notes = [...(this.#notesWereCut ? ['(The oldest notes no longer fit.)'] : []), ...this.#notes];
    return { earlier: this.#earlier, history: this.#entries, notes: notes.join('\n') };
  }
}
