import type { LookOptions, Screen } from '@main/device/screen/screen';
import { isComplete, screensDiffer } from '@main/device/screen-changes';
import { logged } from '@main/support/debug-log';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError, type ErrorInfo } from '@shared/errors';
import type { Observation } from '@shared/observation';
import { sayToModel } from '@shared/phrase';
import { checkSchema, type Check, type CheckResult } from '@shared/steps';
import { statesOf } from '@shared/tree/control-state';
import { describeUnseen, sight } from '@shared/tree/hit-test';
import { asDumped, nodesWithText } from '@shared/tree/labels';
import { findNode, matchError, toastIn } from '@shared/tree/match';
import type { UiNode, UiTree } from '@shared/tree/model';
import { maskedText, nameNode } from '@shared/tree/nodes';
import type { Selector } from '@shared/tree/selector';
import { describeBlindSpots, hasUnreadWindow } from '@shared/tree/sources';
import { hasBlankWebView, hasUnansweredPage, pageProblems } from '@shared/tree/web/pages';
import { clausesOf, describeClause } from '@shared/wording';

type Finding = Omit<CheckResult, 'description'>;

export function allHold(checks: CheckResult[]): boolean | null {
  if (checks.some(({ passed }) => passed === false)) return false;
  return checks.length > 0 && checks.every(({ passed }) => passed) ? true : null;
}

export function validateCheck({ element, state }: Check): void {
  if (state && !element)
    throw new TapscopeError('usage', 'A check of a state needs the element that it is about.');
}

/** What the call says must hold afterwards. Throws for a wrong one. */
export function checkOf({ traits }: CommandSpec, args: unknown): Check {
  const check = checkSchema.parse((traits?.step && (args as { check?: unknown }).check) || {});
  validateCheck(check);
  return check;
}

export function needsTree({ textPresent, textAbsent, element }: Check): boolean {
  return Boolean(textPresent ?? textAbsent ?? element);
}

const noEmoji = {
  passed: null,
  detail:
    'The tree has that text with dots for its emoji, so it cannot tell which they are. UiAutomator2 can.',
};

/** A short toast shows for two seconds. */
const toastPollMs = 700;
const unreadToast = {
  passed: null,
  detail: 'A toast showed, and this tree source cannot read toasts. The live one can.',
};

function unknown(tree: UiTree | null): Finding {
  return {
    passed: null,
    detail:
      tree?.reason ?? (tree && pageProblems(tree)[0]) ?? 'This screen has no usable labels in its tree.',
  };
}

/** It was not found, which proves less where the source is partly blind. */
function notFound(tree: UiTree, wanted: boolean, said: string, asMaestro = false): Finding {
  if (hasUnansweredPage(tree) || (!wanted && !asMaestro && hasBlankWebView(tree))) return unknown(tree);
  const detail = [said, describeBlindSpots(tree)].filter(Boolean).join(' ');
  return { passed: hasUnreadWindow(tree) ? null : !wanted, detail };
}

/** What lies under the keyboard, a bar or a pop-up cannot be seen, and has not gone either. */
function outOfSight({ tree, geometry }: Observation, node: UiNode, wanted: boolean): Finding | null {
  const seen = tree && sight(tree, node, geometry);
  if (seen?.state !== 'covered') return null;
  const detail = `${nameNode(node)} ${describeUnseen(seen)}. Close that, or scroll.`;
  return { passed: wanted ? false : null, detail };
}

function findText(now: Observation, text: string, wanted: boolean): Finding {
  const { tree, geometry } = now;
  const [node] = tree ? nodesWithText(tree, text, geometry) : [];
  if (node) return outOfSight(now, node, wanted) ?? { passed: wanted, detail: `Found ${nameNode(node)}.` };
  if (tree && nodesWithText(tree, asDumped(text), geometry).length > 0) return noEmoji;
  return tree && isComplete(tree) ? notFound(tree, wanted, 'No element has that text.') : unknown(tree);
}

function findElement(now: Observation, selector: Selector, state: Check['state'] = {}): Finding {
  const { tree, geometry } = now;
  if (tree?.status !== 'ok') return unknown(tree);
  const { absent = false, ...wanted } = state;
  const isToggle = wanted.checked !== undefined;
  const found = findNode(tree, isToggle ? { kind: 'toggle', ...selector } : selector, geometry);
  const toast = Object.keys(wanted).length === 0 && toastIn(found);
  if (toast) return { passed: !absent, detail: `Found ${nameNode(toast)}.` };
  if (found.outcome === 'miss') {
    return found.code === 'no-labels'
      ? unknown(tree)
      : notFound(tree, !absent, found.message, Boolean(selector.where?.maestro));
  }
  const nodes = found.outcome === 'match' ? [found.node] : found.candidates;
  const names = Object.keys(wanted) as Array<keyof typeof wanted>;
  const [node] = nodes;
  if (!node || (nodes.length > 1 && names.length > 0 && found.outcome === 'refused')) {
    // A model reads it too, and knows other pixels than the phone's.
    return { passed: null, detail: found.outcome === 'match' ? null : sayToModel(matchError(found)) };
  }
  // To Maestro, what is in the tree is visible. A state or a text can be read under a cover too.
  const covered = names.length === 0 && !selector.where?.maestro && outOfSight(now, node, !absent);
  if (covered) return covered;
  const own = [node.text, node.desc, node.hint].join('\n');
  const isDotted = (text = ''): boolean =>
    asDumped(text) !== text && !own.includes(text) && own.includes('..');
  if (
    [selector.text, selector.desc, selector.where?.maestro?.text].some(isDotted) ||
    (isDotted(wanted.text) && node.text === asDumped(wanted.text ?? ''))
  )
    return noEmoji;
  if (node.password && wanted.text !== undefined)
    return { passed: null, detail: 'A password cannot be read.' };
  const actual = { ...node, ...statesOf(tree, node) };
  const wrong = names.filter((name) => wanted[name] !== undefined && actual[name] !== wanted[name]);
  const facts = wrong
    .map((name) => `, with ${name} ${JSON.stringify(name === 'text' ? maskedText(node) : actual[name])}`)
    .join('');
  return { passed: !absent && wrong.length === 0, detail: `Found ${nameNode(node)}${facts}.` };
}

export function evaluateCheck(
  check: Check,
  before: Observation | null,
  now: Observation,
  hasUnreadToast = false,
): Promise<CheckResult[]> {
  const absence = (finding: Finding): Finding => (hasUnreadToast && finding.passed ? unreadToast : finding);
  const find = async ({
    screenChanged,
    package: app,
    textPresent,
    textAbsent,
    element,
    state,
  }: Check): Promise<Finding> => {
    if (textPresent) return findText(now, textPresent, true);
    if (textAbsent) return absence(findText(now, textAbsent, false));
    if (element)
      return state?.absent ? absence(findElement(now, element, state)) : findElement(now, element, state);
    if (app) {
      const front = now.foreground?.package;
      const detail = front ? `${front} is in front.` : 'The phone names no app in front.';
      return { passed: front ? front === app : null, detail };
    }
    const changed = before && (await screensDiffer(before, now));
    const detail = changed === null ? 'Neither the picture nor the tree shows this screen.' : null;
    return { passed: changed === null ? null : changed === screenChanged, detail };
  };
  return Promise.all(
    clausesOf(check).map(async (clause) => ({
      description: describeClause(clause),
      clause,
      ...(await find(clause)),
    })),
  );
}

export interface ToastWatch {
  wasSeen: () => Promise<boolean>;
  stop: () => void;
}

/** Where the source cannot read toasts, any toast may be what a check calls absent. */
export function watchToasts(screen: Screen, { textAbsent, state, timeoutMs }: Check): ToastWatch {
  if (textAbsent === undefined && !state?.absent)
    return { wasSeen: () => Promise.resolve(false), stop: () => {} };
  let seen = false;
  const look = async (): Promise<void> => {
    if (await screen.hasUnreadToast().catch(logged('look for a toast', true))) seen = true;
  };
  const timer = setInterval(() => void look(), toastPollMs).unref();
  const wasSeen = async (): Promise<boolean> => {
    await look();
    const was = seen;
    // With a time-out, the caller is waiting for something to go.
    seen &&= timeoutMs === undefined;
    return was;
  };
  return { wasSeen, stop: () => clearInterval(timer) };
}

/** Looks until the check holds or its time is up. */
export async function awaitCheck(
  screen: Screen,
  check: Check,
  before: Observation | null,
  options: Pick<LookOptions, 'since' | 'signal'>,
  toasts = watchToasts(screen, check),
): Promise<{ seen: Observation; results: CheckResult[] }> {
  const { screenChanged, textAbsent, state, timeoutMs } = check;
  const compares = screenChanged !== undefined;
  let results: CheckResult[] = [];
  const holds = async (now: Observation): Promise<boolean> =>
    allHold((results = await evaluateCheck(check, before, now, await toasts.wasSeen()))) === true;
  const seen = await screen
    .waitFor(holds, {
      ...{ ...options, timeoutMs },
      tree: needsTree(check) || (compares && 'optional'),
      picture: compares || 'optional',
      provesAbsence: screenChanged === false || textAbsent !== undefined || state?.absent,
    })
    .finally(toasts.stop);
  return { seen, results };
}

export const acceptPicturesCure = {
  cure: 'If the screen is right, store its picture with --accept-pictures or in Flows, by “Run, and store new pictures”.',
  windowCure: 'If the screen is right, store its picture in Flows, by “Run, and store new pictures”.',
};

/** Why the checks fail their step, if they do. With `demanded`, so does one that was asked for and stays unknown. */
export function checkError(checks: CheckResult[], demanded: boolean): ErrorInfo | null {
  const failed = checks.find(({ passed }) => passed === false);
  if (failed)
    return {
      code: 'check-failed',
      message: `It is not true that ${failed.description}. ${failed.detail ?? ''}`.trim(),
      ...(failed.pictures && acceptPicturesCure),
    };
  const open = demanded && checks.find(({ passed, own }) => passed === null && !own);
  if (!open) return null;
  return {
    code: 'check-unknown',
    message: `It is unknown whether ${open.description}.`,
    cure: open.detail ?? undefined,
  };
}
