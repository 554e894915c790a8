import type { DisplayGeometry } from '../geometry/spaces';
import type { UiNode, UiTree } from '../tree/model';
import { ancestorsOf, isEditable, nameNode, shortClass, shortId } from '../tree/nodes';
import { fullNameOf } from '../tree/touched';
import { isDrawnLabel, lowContrast } from './contrast';
import { duplicateLabels, missingLabel, sharedBounds, smallTarget } from './control-rules';
import { controlsOf } from './controls';
import type { ScreenPixels } from './ink';
import { RULES, type Audit, type Measurement, type Undecided } from './model';
import { Subject } from './subject';

/** As a screen reader says it, which puts a description before the text. It is part of a finding's stored key. */
function nameOf(tree: UiTree, node: UiNode): string {
  return (!isEditable(node) && node.desc) || fullNameOf(tree, node);
}

/** By id where there is one, since a label can be a price or a name. Otherwise by label, or by what holds it. */
function keyOf(tree: UiTree, node: UiNode, rule: string): string {
  const own = (each: UiNode): string =>
    each.id ? `#${shortId(each)}` : nameOf(tree, each) && JSON.stringify(nameOf(tree, each));
  const holder = own(node) ? null : ancestorsOf(tree, node).find(own);
  const element =
    own(node) || `${node.index - (holder?.index ?? 0)} after ${holder ? own(holder) : 'the root'}`;
  return [rule, node.package, shortClass(node), element].filter(Boolean).join(' ');
}

function unjudged({ tree, pixels, density }: Subject): Undecided[] {
  const whole = (rule: Undecided['rule'], message: string): Undecided[] => [{ rule, bounds: null, message }];
  return [
    ...(pixels ? [] : whole('contrast', 'There is no usable picture, so no contrast was measured.')),
    ...(density === null ? whole('small-target', 'The density is unknown, so no size was judged.') : []),
    ...(tree.status === 'ok' ? [] : whole('no-label', `The tree is ${tree.status}. ${tree.reason}`)),
  ];
}

/** Judges what the app shows on one screen. The rules that lack their picture or density say so. */
export function auditScreen(
  tree: UiTree,
  geometry: DisplayGeometry | null,
  pixels: ScreenPixels | null = null,
  accepted: ReadonlySet<string> = new Set(),
): Audit {
  const subject = new Subject(tree, geometry, pixels);
  const controls = controlsOf(subject);
  const labels = pixels
    ? tree.nodes.filter((node) => isDrawnLabel(subject, node) && subject.shows(node))
    : [];
  const measurements: Array<Measurement | null> = [
    ...labels.map((node) => lowContrast(subject, node)),
    ...controls.flatMap((node) => [smallTarget(subject, node), missingLabel(subject, node)]),
    ...duplicateLabels(subject, controls),
    ...sharedBounds(subject, controls),
  ];

  const audit: Audit = { findings: [], unknown: unjudged(subject) };
  for (const each of measurements.filter((one) => one !== null).sort((a, b) => a.node - b.node)) {
    const { rule, measured, message } = each;
    const node = tree.nodes[each.node] as UiNode;
    const { bounds } = node;
    if (measured === null || subject.mayBeUnderKeyboard(node)) {
      audit.unknown.push({ rule, bounds, message: measured ? 'The keyboard may lie over it.' : message });
      continue;
    }
    const element = nameNode(node, nameOf(tree, node));
    const key = keyOf(tree, node, rule);
    audit.findings.push({
      ...each,
      measured,
      element,
      bounds,
      cure: RULES[rule].cure,
      key,
      accepted: accepted.has(key),
    });
  }
  return audit;
}
