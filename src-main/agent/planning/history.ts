import type { StepResult } from '@shared/steps';
import { describeNode } from '@shared/tree/nodes';
import { shorten } from '../screen-text';
import type { PlanTask } from './prompt';

const keptSteps = 12;
const newestLength = 6000;
const olderLength = 400;

/** What came of a step, as the model is told. */
export function describeResult({
  status,
  sent,
  targets,
  checks,
  warnings,
  error,
  value,
}: StepResult): string {
  const touched = targets.flatMap(({ node }) => (node ? [describeNode(node).replace(/ \[.*$/, '')] : []));
  const passed = checks.filter((check) => check.passed).map(({ description }) => `Checked: ${description}.`);
  const outcome = {
    done: sent ? `Sent${touched.length > 0 ? ` to ${touched.join(', ')}` : ''}.` : 'Done.',
    failed: `${sent ? 'Sent, but FAILED' : 'FAILED'}: ${error?.message}`,
    skipped: 'The operator skipped this step. Do not do it another way.',
    stopped: 'Stopped.',
  }[status];
  return [
    outcome,
    ...passed,
    ...warnings,
    ...(value === undefined ? [] : [`Result: ${JSON.stringify(value)}`]),
  ].join(' ');
}

/** The recent steps in words. Its size is bounded, however long the run. */
export class History {
  #entries: PlanTask['history'] = [];
  #earlier = 0;
  notes = '';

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

  get told(): Pick<PlanTask, 'earlier' | 'history' | 'notes'> {
    return { earlier: this.#earlier, history: this.#entries, notes: shorten(this.notes, 1500) };
  }
}
