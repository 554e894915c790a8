import { setTimeout as sleep } from 'node:timers/promises';
import type { Phone } from '@main/device/phone';
import { TapscopeError } from '@shared/errors';
import type { Observation } from '@shared/observation';
import type { Check, CheckResult } from '@shared/steps';
import { nodesWithText } from '@shared/tree/labels';
import { findNode } from '@shared/tree/match';
import type { UiTree } from '@shared/tree/model';
import { describeNode } from '@shared/tree/nodes';
import { describeSelector, type Selector } from '@shared/tree/selector';
import { isTelling, screensDiffer } from './compare';
import { renewTree } from './sight';

const pollMs = 100;
const baseTimeoutMs = 3000;

type Finding = Omit<CheckResult, 'description'>;

export function verdictOf(checks: CheckResult[]): boolean | null {
  if (checks.some(({ passed }) => passed === false)) return false;
  return checks.length > 0 && checks.every(({ passed }) => passed) ? true : null;
}

export function describeCheck(check: Check): string[] {
  const state = Object.entries(check.state ?? {}).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  return [
    check.screenChanged !== undefined && `the screen ${check.screenChanged ? 'changed' : 'did not change'}`,
    check.package && `${check.package} is in front`,
    check.textPresent && `${JSON.stringify(check.textPresent)} is on the screen`,
    check.textAbsent && `${JSON.stringify(check.textAbsent)} is not on the screen`,
    check.element &&
      `${describeSelector(check.element)} ${state.length > 0 ? `has ${state.join(', ')}` : 'is on the screen'}`,
  ].filter((text): text is string => Boolean(text));
}

export function validateCheck({ element, state }: Check): void {
  if (state && !element)
    throw new TapscopeError('usage', 'A check of a state needs the element that it is about.');
}

function unknown(tree: UiTree | null): Finding {
  return { passed: null, detail: tree?.reason ?? 'This screen has no usable labels in its tree.' };
}

function findText(tree: UiTree | null, text: string, wanted: boolean): Finding {
  const [node] = tree ? nodesWithText(tree, text) : [];
  if (node) return { passed: wanted, detail: `Found ${describeNode(node)}.` };
  return isTelling(tree) ? { passed: !wanted, detail: 'No element has that text.' } : unknown(tree);
}

function findElement(
  { tree, geometry }: Observation,
  selector: Selector,
  state: Check['state'] = {},
): Finding {
  if (tree?.status !== 'ok') return unknown(tree);
  const { absent = false, ...wanted } = state;
  const isToggle = wanted.checked !== undefined;
  const found = findNode(tree, isToggle ? { kind: 'toggle', ...selector } : selector, geometry);
  if (found.outcome === 'miss') {
    return found.code === 'no-labels' ? unknown(tree) : { passed: absent, detail: found.message };
  }
  const nodes = found.outcome === 'match' ? [found.node] : found.candidates;
  const names = Object.keys(wanted) as Array<keyof typeof wanted>;
  const [node] = nodes;
  if (!node || (nodes.length > 1 && names.length > 0 && found.outcome === 'refused')) {
    return { passed: null, detail: found.outcome === 'match' ? null : found.message };
  }
  if (node.password && wanted.text !== undefined)
    return { passed: null, detail: 'A password cannot be read.' };
  const wrong = names.filter((name) => wanted[name] !== undefined && node[name] !== wanted[name]);
  const facts = wrong.map((name) => `, with ${name} ${JSON.stringify(node[name])}`).join('');
  return { passed: !absent && wrong.length === 0, detail: `Found ${describeNode(node)}${facts}.` };
}

/** The findings come in the order of `describeCheck`. */
export async function evaluateCheck(
  check: Check,
  before: Observation | null,
  now: Observation,
): Promise<CheckResult[]> {
  const findings: Finding[] = [];
  if (check.screenChanged !== undefined) {
    const changed = before && (await screensDiffer(before, now));
    const detail = changed === null ? 'Neither the picture nor the tree shows this screen.' : null;
    findings.push({ passed: changed === null ? null : changed === check.screenChanged, detail });
  }
  if (check.package) {
    const front = now.foreground?.package;
    const detail = front ? `${front} is in front.` : 'The phone names no app in front.';
    findings.push({ passed: front ? front === check.package : null, detail });
  }
  if (check.textPresent) findings.push(findText(now.tree, check.textPresent, true));
  if (check.textAbsent) findings.push(findText(now.tree, check.textAbsent, false));
  if (check.element) findings.push(findElement(now, check.element, check.state));
  const descriptions = describeCheck(check);
  return findings.map((finding, index) => ({ description: descriptions[index] ?? '', ...finding }));
}

/**
 * Looks until `judge` is content or the time is up. Unless a time is given, it allows for two more readings of
 * the tree, however slow they are. It only ever reads.
 */
export async function pollScreen(
  phone: Phone,
  options: { tree: boolean; picture: boolean; timeoutMs?: number; signal: AbortSignal },
  judge: (now: Observation) => Promise<boolean> | boolean,
): Promise<Observation> {
  const { tree, timeoutMs, signal } = options;
  const picture = options.picture && { mime: 'image/jpeg' as const };
  const started = Date.now();
  let now = await phone.observe({ tree, picture, signal });
  const readingMs = now.tree?.status === 'failed' ? 0 : (now.tree?.durationMs ?? 0);
  const deadline = started + (timeoutMs ?? baseTimeoutMs + 2 * readingMs);
  // The last look begins after the deadline, so that a slow reading cannot use up the time.
  for (let last = timeoutMs === 0; !(await judge(now)) && !last;) {
    await sleep(pollMs, undefined, { signal });
    last = Date.now() >= deadline;
    // A tree can change under a still picture, as on a secure screen.
    if (tree) await renewTree(phone, signal);
    now = await phone.observe({ tree, picture, signal });
  }
  return now;
}
