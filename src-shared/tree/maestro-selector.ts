/**
 * Chooses elements as Maestro does. The rules are those of `buildFilter` and `Filters`:
 * https://github.com/mobile-dev-inc/Maestro/blob/487407f/maestro-client/src/main/java/maestro/Filters.kt
 */
import { z } from 'zod';
import { TapscopeError } from '../errors';
import { area, boundsSize, clip, wholeScreen } from '../geometry/bounds';
import { statesOf } from './control-state';
import { sight, type Screen } from './hit-test';
import { asDumped } from './labels';
import type { UiNode } from './model';
import { holdersOf, isInside, isToast, remembered, type Nodes } from './nodes';
import { javaPattern } from './patterns';
import { maestroSelectorSchema, selectorStates, type MaestroSelector } from './selector';
import { selectByCss } from './web/css';
import { isInAppWindow } from './windows';

type Test = (node: UiNode) => boolean;

/** Maestro compares top left corners. */
const sides = {
  below: (node: UiNode, anchor: UiNode): boolean => node.bounds[1] > anchor.bounds[1],
  above: (node: UiNode, anchor: UiNode): boolean => node.bounds[1] < anchor.bounds[1],
  leftOf: (node: UiNode, anchor: UiNode): boolean => node.bounds[0] < anchor.bounds[0],
  rightOf: (node: UiNode, anchor: UiNode): boolean => node.bounds[0] > anchor.bounds[0],
};

/** The share of the element's area that lies on the screen. */
export function shareOnScreen({ bounds }: UiNode, screen: Screen | null): number {
  if (area(bounds) === 0) return 0;
  if (!screen) return 1;
  const whole = wholeScreen(screen.input);
  const shown = area(clip(bounds, whole));
  return shown === area(whole) ? 1 : shown / area(bounds);
}

/** As its `index` counts: from the top of the screen, and then from the left. */
export function inMaestroOrder(nodes: UiNode[]): UiNode[] {
  return nodes.toSorted((a, b) => a.bounds[1] - b.bounds[1] || a.bounds[0] - b.bounds[0]);
}

function hasTrait(node: UiNode, trait: string): boolean {
  const { width, height } = boundsSize(node.bounds);
  if (trait === 'square') return Math.abs(1 - width / height) < 0.03;
  return node.text.length > (trait === 'text' ? 0 : 200);
}

function ownTests(tree: Nodes, selector: MaestroSelector): Test[] {
  const { text, id, css, tolerance = 0, traits } = selector;
  const tests: Test[] = [];
  if (text !== undefined) {
    const fits = javaPattern(text);
    // Dots in a pattern fit any character, so those that stand for an emoji are escaped.
    const dotted = asDumped(text) === text ? null : javaPattern(asDumped(text, '\\.\\.'));
    const holds = (label: string): boolean =>
      label === text || fits(label) || (dotted !== null && (label === asDumped(text) || dotted(label)));
    tests.push((node) =>
      [node.text, node.hint, node.desc].some(
        (label) => holds(label) || (label.includes('\n') && holds(label.replaceAll('\n', ' '))),
      ),
    );
  }
  if (id !== undefined) {
    const fits = javaPattern(id);
    tests.push((node) => fits(node.id) || fits(node.id.slice(node.id.lastIndexOf('/') + 1)));
  }
  if (css !== undefined) {
    const fitting = new Set(selectByCss(tree, css));
    tests.push((node) => fitting.has(node));
  }
  for (const side of ['width', 'height'] as const) {
    const wanted = selector[side];
    if (wanted !== undefined)
      tests.push((node) => Math.abs(boundsSize(node.bounds)[side] - wanted) <= tolerance);
  }
  for (const trait of traits?.toLowerCase().trim().split(' ') ?? [])
    tests.push((node) => hasTrait(node, trait));
  // A state alone names the node that reports it, and not each label in that.
  const isNamed = text !== undefined || id !== undefined;
  for (const state of selectorStates) {
    if (selector[state] !== undefined)
      tests.push((node) => (isNamed ? statesOf(tree, node) : node)[state] === selector[state]);
  }
  return tests;
}

function select(tree: Nodes, all: UiNode[], selector: MaestroSelector): UiNode[] {
  const [parent] = selector.childOf ? select(tree, all, selector.childOf) : [];
  if (selector.childOf && !parent) return [];
  const scope = parent ? all.filter((node) => node === parent || isInside(tree, node, parent)) : all;
  const tests = ownTests(tree, selector);
  let found = scope;
  if (tests.length > 0) {
    const fitting = scope.filter((node) => tests.every((test) => test(node)));
    // Only the deepest. In document order, a fitting descendant is the next that fits.
    found = fitting.filter((node, place) => !isInside(tree, fitting[place + 1] ?? node, node));
  }
  for (const [side, lies] of Object.entries(sides)) {
    const other = selector[side as keyof typeof sides];
    if (!other) continue;
    const [first, ...others] = select(tree, scope, other);
    // What lies on that side of any anchor does so of the one that lies furthest the other way.
    const furthest = first && others.reduce((most, anchor) => (lies(most, anchor) ? anchor : most), first);
    found = found.filter((node) => furthest && lies(node, furthest));
  }
  if (selector.containsChild) {
    const parents = new Set(select(tree, scope, selector.containsChild).map((child) => child.parent));
    found = found.filter((node) => parents.has(node.index));
  }
  for (const inner of selector.containsDescendants ?? []) {
    const holders = holdersOf(tree, select(tree, scope, inner));
    found = found.filter((node) => holders.has(node));
  }
  // The keyboard's keys and the bars count only where the app has no such element.
  const ofApp = found.filter((node) => isInAppWindow(tree, node));
  if (ofApp.length > 0) found = ofApp;
  if (selector.index === undefined)
    return found.toSorted((a, b) => Number(b.clickable) - Number(a.clickable));
  const chosen = inMaestroOrder(found).at(selector.index);
  return chosen ? [chosen] : [];
}

function nodesOnScreen(tree: Nodes, screen: Screen | null): UiNode[] {
  const shown = tree.nodes.filter(
    (node) =>
      isToast(node) || (shareOnScreen(node, screen) >= 0.1 && sight(tree, node, screen).state !== 'hidden'),
  );
  return [...new Set([...shown, ...holdersOf(tree, shown)])].sort((a, b) => a.index - b.index);
}

/** The elements that a selector of Maestro's YAML fits. Maestro acts on the first. */
export function matchMaestro(tree: Nodes, given: unknown, screen: Screen | null): UiNode[] {
  const { data, error } = maestroSelectorSchema.safeParse(given);
  if (error) throw new TapscopeError('usage', `This is not a Maestro selector: ${z.prettifyError(error)}`);
  return select(
    tree,
    remembered(tree, ['maestro', screen], () => nodesOnScreen(tree, screen)),
    data,
  );
}
