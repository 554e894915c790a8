import type { Actor } from '@shared/events';
import type { CheckResult } from '@shared/steps';
import { bare } from '@shared/text';
import { nodesWithText } from '@shared/tree/labels';
import type { UiTree } from '@shared/tree/model';
import { isEditable } from '@shared/tree/nodes';
import type { Selector } from '@shared/tree/selector';

const namesField = ({ id, xpath, css, class: name, kind }: Selector): boolean =>
  Boolean(id ?? xpath ?? css ?? name) || kind === 'input';

/** The texts that a run has typed, whoever typed them for it. In their fields they prove nothing about the app. */
export class TypedTexts {
  readonly #texts: string[] = [];

  add(text: string): void {
    if (text !== '') this.#texts.push(bare(text));
  }

  /** A label alone is not found in a field that the run typed it into. */
  discount<Given extends Selector>(selector: Given): Given {
    const { text, where } = selector;
    if (text === undefined || !where?.match || namesField(selector)) return selector;
    const isTyped = where.match === 'regex' ? this.#texts.length > 0 : this.#overlaps(text);
    return isTyped ? { ...selector, where: { ...where, outsideFields: true } } : selector;
  }

  /** Whether a check has held only by what the run typed. A test may mean to check its field, which is no goal of a model's. */
  isReadBack({ clause = {}, passed }: CheckResult, tree: UiTree | null | undefined, actor: Actor): boolean {
    const { textPresent, element, state } = clause;
    const isMeant = actor !== 'model' && element && (state || namesField(element));
    const text = textPresent ?? (!isMeant && !state?.absent && (state?.text ?? element?.text));
    const holders = text && passed && tree && this.#overlaps(text) ? nodesWithText(tree, text) : [];
    return holders.length > 0 && holders.every(isEditable);
  }

  #overlaps(text: string): boolean {
    return this.#texts.some((typed) => typed.includes(bare(text)) || bare(text).includes(typed));
  }
}
