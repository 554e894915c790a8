import type { Observation } from '@shared/observation';
import type { Check } from '@shared/steps';
import { foldLabel, nodesWithText } from '@shared/tree/labels';
import { isEditable } from '@shared/tree/nodes';

/**
 * A check without the conditions that the model's own typing would fulfil: a search for "Unicorn Saddle" shows
 * those words whether or not anything is found. `isTyping` is for the check of the step that types.
 */
export function withoutOwnTyping(
  check: Check,
  typed: string[],
  { tree }: Observation,
  isTyping = false,
): Check {
  const isOwn = (text: string | undefined): boolean => {
    if (!text || !typed.some((each) => foldLabel(each).includes(foldLabel(text)))) return false;
    const holders = tree ? nodesWithText(tree, text) : [];
    return (isTyping || holders.length > 0) && holders.every(isEditable);
  };
  const { textPresent, element, state, ...rest } = check;
  return {
    ...rest,
    ...(textPresent && !isOwn(textPresent) && { textPresent }),
    ...(element &&
      (state?.absent || !isOwn(state?.text ?? element.text)) && { element, ...(state && { state }) }),
  };
}
