/** What to say when a label is not on the screen. */
import { bare } from '@shared/text';
import type { FailureDetails } from '@shared/commands/flows';
import type { Traits } from '@shared/commands/spec';
import type { ErrorInfo } from '@shared/errors';
import type { Check, StepResult } from '@shared/steps';
import { findNode } from '@shared/tree/match';
import type { UiTree } from '@shared/tree/model';
import { nearestId, nearestLabels, shownLabels } from '@shared/tree/nearest-labels';
import { describeSelector, type Selector } from '@shared/tree/selector';
import { elementOf, wantedBy } from './reveal';

export interface Attempt {
  traits: Traits;
  args: Record<string, unknown>;
  /** The screen at its end. */
  tree: UiTree | null | undefined;
  /** The nearest labels that went by, if the screen was scrolled for it. */
  passed: string[] | null;
  /** What has come onto the screen since before the last input, such as "Wrong password". */
  appeared: string[];
}

/** The element that the step failed for lack of. */
function missingIn({ code }: ErrorInfo, { traits, args, tree }: Attempt): Selector | null {
  const check = (traits.checks || traits.searches ? args : traits.step ? args.check : undefined) as
    Check | undefined;
  const selector =
    code === 'not-found' ? wantedBy(traits, args)?.selector : code === 'check-failed' && elementOf(check);
  const found = selector && tree && findNode(tree, selector, null);
  return selector && found && found.outcome === 'miss' && found.code === 'not-found' ? selector : null;
}

/** More than this is another screen, and no message. */
const maxNews = 3;

function listed(lead: string, labels: string[]): string {
  const quoted = labels.map((label) => JSON.stringify(label.slice(0, 100)));
  return labels.length > 0 ? ` ${lead}: ${quoted.join(', ')}.` : '';
}

/** Adds what was expected and what was found instead, for the message and for the report. */
export function explainFailure({ error, stepId, checks }: StepResult, attempt: Attempt): ErrorInfo | null {
  if (!error) return null;
  const { description: expected, found, pictures } = checks.find(({ passed }) => passed === false) ?? {};
  const details: FailureDetails = {
    ...(error.details as object | undefined),
    stepId,
    expected,
    found,
    pictures,
  };
  const selector = missingIn(error, attempt);
  const { tree, passed, appeared } = attempt;
  if (!selector || !tree) return { ...error, details };

  const { text, id } = selector.where?.maestro ?? selector;
  const nearest = text
    ? nearestLabels(new Set([...(passed ?? []), ...(found ?? []), ...shownLabels(tree)]), text)
    : [];
  const news = appeared.filter((label) => appeared.length <= maxNews && !nearest.includes(label));
  const isTyped = selector.where?.outsideFields && nearest.some((label) => bare(label) === bare(text ?? ''));
  const instead = isTyped
    ? ' It is only in the field that the flow typed it into.'
    : listed('Found instead', nearest) + listed('New on the screen', news);
  const mayLieFurther =
    passed && !instead && !(id && nearestId(tree, id)) && tree.nodes.some(({ scrollable }) => scrollable);
  return {
    ...error,
    message: error.message + instead,
    phrase: error.phrase && [...error.phrase, instead],
    cure: mayLieFurther ? 'If it lies further down, raise timeoutMs or use scroll-until.' : error.cure,
    details: { ...details, expected: describeSelector(selector), found: nearest },
  };
}
