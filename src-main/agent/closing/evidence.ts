import type { Phone } from '@main/device/phone';
import { targetKeys } from '@shared/commands/actions';
import type { Observation } from '@shared/observation';
import { shorten } from '@shared/text';
import type { Unsubscribe } from '@shared/topics';
import { isEditable, labelOf } from '@shared/tree/nodes';
import { SOURCE_ABILITIES } from '@shared/tree/sources';
import type { ExecutedStep } from '../audit';
import { labelsOn } from '../screen-text';

const keptScreens = 40;
const toldInputs = 24;
const toldToasts = 6;
const toldSightings = 6;
const latest = { screens: 4, length: 300 };

const numbersIn = (text: string): string[] =>
  text.match(/\d+/g)?.filter((digits) => Number(digits) > 0) ?? [];

/** By what the tree had under the finger, not by what the model called it. */
function describeInput({ args, result: { action, targets } }: ExecutedStep): string {
  const touched = targets.flatMap(({ node }) =>
    node ? (isEditable(node) ? node.desc || node.hint : node.desc || labelOf(node)) || [] : [],
  );
  const given = Object.entries(args).flatMap(([key, value]) =>
    [...targetKeys, 'check', 'mode', 'secret', 'submit'].includes(key) ? [] : [value],
  );
  return shorten([action, ...[...touched, ...given].map((each) => JSON.stringify(each))].join(' '), 160);
}

/** What Tapscope itself saw during a run. Nothing in it is a model's word. */
export class Evidence {
  readonly dispose: Unsubscribe;
  readonly #trees: Phone['trees'];
  readonly #toasts: string[] = [];
  #toldToasts = 0;
  #screens: string[][] = [];

  constructor(trees: Phone['trees']) {
    this.#trees = trees;
    this.dispose = trees.onToast((text) => this.#toasts.push(shorten(text, 300)));
  }

  saw(screen: Observation): void {
    const labels = labelsOn(screen);
    if (labels.length === 0) return;
    const others = this.#screens.filter((old) => old.join('\n') !== labels.join('\n'));
    this.#screens = [...others, labels].slice(-keptScreens);
  }

  /** The toasts that the planner has not been told. */
  takeToasts(): string[] {
    const untold = this.#toasts.slice(this.#toldToasts);
    this.#toldToasts = this.#toasts.length;
    return untold.slice(-toldToasts);
  }

  wasToast(text: string): boolean {
    return this.#toasts.some((toast) => toast.toLowerCase().includes(text.toLowerCase()));
  }

  /** The words of the last screens, oldest first. They are cut between labels, since half a secret is not masked. */
  get latest(): string[] {
    return this.#screens.slice(-latest.screens).map((labels) => {
      let length = 0;
      return labels.filter((label) => (length += label.length) <= latest.length).join(' | ');
    });
  }

  /** What the last screen cannot show of a claim: inputs, toasts, and where its numbers and names were seen before. */
  about(claim: string, steps: ExecutedStep[], last: Observation): string[] {
    const inputs = steps.filter(({ result }) => result.sent).map(describeInput);
    const [shown, numbers] = [new Set(labelsOn(last)), numbersIn(claim)];
    const withLabelBefore = (matches: (label: string) => boolean): string[] =>
      this.#screens.flatMap((labels) =>
        labels.flatMap((label, at) =>
          !shown.has(label) && matches(label) ? labels.slice(Math.max(0, at - 1), at + 1).join(' | ') : [],
        ),
      );
    const sightings = [
      ...withLabelBefore((label) => label.length > 3 && claim.includes(label)),
      ...withLabelBefore((label) => numbersIn(label).some((number) => numbers.includes(number))),
    ];
    const seen = [...new Set(sightings)].slice(-toldSightings);
    const seesToasts = SOURCE_ABILITIES[this.#trees.source].toasts && last.tree !== null;
    const toasts = this.#toasts.length > 0 && JSON.stringify(this.#toasts.slice(-toldToasts));
    return [
      `Inputs: ${inputs.length > toldInputs ? '…; ' : ''}${inputs.slice(-toldInputs).join('; ') || 'none'}`,
      `Toasts: ${toasts || (seesToasts ? 'none' : 'unknown')}`,
      ...(seen.length > 0 ? [`On earlier screens: ${JSON.stringify(seen)}`] : []),
    ];
  }
}
