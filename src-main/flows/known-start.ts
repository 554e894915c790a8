/** What makes the steps that a person or a model took replay by themselves. */
import { hazardOfNodes } from '@main/steps/control/hazards';
import { isLink } from '@shared/apps';
import type { Observation } from '@shared/observation';
import type { UiNode } from '@shared/tree/model';
import type { StepDraft } from './flow';
import { traitsOf } from './format/vocabulary';

/**
 * The first launch restarts its app. A flow that types a password signs in, which works only once unless the app's
 * data is cleared. Any other flow may depend on that data, which is then kept.
 */
export function withKnownStart(drafts: StepDraft[]): StepDraft[] {
  const first = drafts.findIndex((draft) => traitsOf(draft).opensApp);
  // A link names no app to restart.
  if (isLink(String(drafts[first]?.args.app))) return drafts;
  const signsIn = drafts.some(({ args }) => args.secret === true);
  const start = signsIn ? { clearState: true } : { restart: true };
  return drafts.map((draft, place) =>
    place === first ? { ...draft, args: { ...draft.args, ...start } } : draft,
  );
}

/** A touch on a control such as Pay was made or allowed once, and the flow says so for all to read. */
export function approvalFor(
  tree: Observation['tree'] | undefined,
  node: UiNode | null | undefined,
  guardedWords: string[],
): { approve?: true } {
  return tree && node && hazardOfNodes(tree, [node], guardedWords) ? { approve: true } : {};
}
