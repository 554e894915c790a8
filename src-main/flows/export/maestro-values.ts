/** Texts, selectors and conditions, as Maestro's YAML has them. */
import type { Check } from '@shared/steps';
import { escapeRegExp } from '@shared/tree/patterns';
import { relations, selectorStates, type Selector } from '@shared/tree/selector';
import { everyStep, type FlowStep, type FlowTarget } from '../flow';
import { rootOf, splitVariables } from '../format/variables';
import { unsupported, type Exporting } from './exporter';

export type Fields = Record<string, unknown>;

export const refuse = (step: FlowStep, what: string): never => unsupported(step, what, 'Maestro');

/** A script of Maestro's cannot hold a dollar sign. */
const literal = (text: string): string => JSON.stringify(text).replaceAll('$', '\\u0024');

const percent = (shares: number[]): string => shares.map((share) => `${Math.round(share * 100)}%`).join(',');

const rowAnchorOf = ({ where }: FlowTarget): Selector | undefined =>
  where?.beside ?? where?.leftOf ?? where?.rightOf;

export class MaestroValues {
  readonly #exporting: Exporting;
  readonly #saved: Set<string | undefined>;

  constructor(exporting: Exporting) {
    this.#exporting = exporting;
    const { flow } = exporting;
    this.#saved = new Set(everyStep(flow).map(({ saveAs }) => saveAs));
  }

  /** What steps save lives in `output`. */
  reference(name: string): string {
    if (!this.#saved.has(rootOf(name))) return name;
    return `output${name
      .split('.')
      .map((part) => `[${literal(part)}]`)
      .join('')}`;
  }

  /** A JavaScript expression for the text. */
  expression(value: unknown): string {
    const parts = splitVariables(String(value));
    const pieces = parts.flatMap((part, index) =>
      index % 2 ? `String(${this.reference(part)})` : part ? literal(part) : [],
    );
    return pieces.join(' + ') || '""';
  }

  /** Maestro runs `${…}` as JavaScript, up to the last brace, unless a backslash stands before it. */
  text(value: unknown, around = ['', ''], change = (part: string): string => part): string {
    const parts = splitVariables(String(value));
    const written = parts.map((given, index) => {
      if (index % 2) return `${around[0]}\${${this.reference(given)}}${around[1]}`;
      const part = change(given);
      const isRisky =
        part.includes('${') ||
        (index > 0 && part.includes('}')) ||
        (index < parts.length - 1 && part.endsWith('\\'));
      return isRisky ? `\${${literal(part)}}` : part;
    });
    return written.join('');
  }

  /** Maestro reads labels and ids as regular expressions. */
  pattern(value: string): string {
    return this.text(value, ['\\Q', '\\E'], escapeRegExp);
  }

  place(step: FlowStep, { unit, point }: FlowTarget): string {
    if (unit) return percent(unit.map((share) => Math.min(0.99, share)));
    return point ? point.map(Math.round).join(',') : refuse(step, 'A drag between elements');
  }

  selector(step: FlowStep, given: unknown): Fields {
    const target = given as FlowTarget;
    if (target.unit || target.point) return { point: this.place(step, target) };
    const { where = {} } = target;
    const label = target.text ?? target.desc ?? target.describe;
    if (target.css !== undefined) refuse(step, 'A CSS selector on Android');
    if (target.xpath !== undefined || (!label && !target.id && !where.contains))
      refuse(step, 'A selector with no label or id');
    // A row that lacks the element would be answered for by another row.
    if (rowAnchorOf(target)) refuse(step, 'Looking for an element in the same row as another');
    if (target.describe) this.#exporting.warn(step, 'Maestro takes the description for an exact label.');
    if (target.class ?? target.kind) this.#exporting.warn(step, 'Maestro has no class or kind to select by.');
    const inner = (other: unknown): Fields | undefined => (other ? this.selector(step, other) : undefined);
    const whole = label && (where.match === 'regex' ? this.text(label) : this.pattern(label));
    return {
      id: target.id && this.pattern(target.id),
      text: where.match === 'part' ? `.*${whole}.*` : whole,
      ...Object.fromEntries(selectorStates.map((state) => [state, where[state]])),
      ...{ below: inner(where.below), above: inner(where.above), childOf: inner(where.inside) },
      containsDescendants: where.contains && [inner(where.contains)],
      // Counted from the top, these are the nearest.
      index:
        target.nth ??
        (where.below ? 0 : (where.above ?? (where.contains && !label && !target.id)) ? -1 : undefined),
      point: where.at ? percent(where.at) : where.offset?.map(Math.round).join(','),
    };
  }

  /**
   * What a step acts on, and the commands that must come first. Maestro's leftOf and rightOf take an element of any
   * row, so the row is the smallest group that holds both elements. Where a screen does not group its rows, that is
   * the whole list, and the commands fail rather than let another row's element be touched.
   */
  aim(step: FlowStep): { on: Fields; first: Fields[] } {
    const target = (step.args.target ?? step.args.element) as FlowTarget;
    const anchor = rowAnchorOf(target);
    if (!anchor) return { on: this.selector(step, target), first: [] };
    // Maestro looks for every other element of a selector within the group, and tests a descendant by itself.
    const [own = 0, anchors = 0] = [target, anchor].map(
      ({ where, nth }) => relations.filter((name) => where?.[name]).length + Number(nth !== undefined),
    );
    if (own > 1 || anchors > 0) refuse(step, 'A row together with "nth" or another relation');
    const { beside: _, leftOf, rightOf, ...where } = target.where ?? {};
    const { point, ...element } = this.selector(step, { ...target, where });
    const other = this.selector(step, anchor);
    const found = {
      ...{ ...element, leftOf: leftOf && other, rightOf: rightOf && other },
      childOf: { containsDescendants: [other, element], index: -1 },
    };
    this.#exporting.warn(
      step,
      'Maestro knows no rows: it takes the only such element in the smallest group that holds both.',
    );
    return {
      on: { ...found, point },
      first: [{ assertVisible: found }, { assertNotVisible: { ...found, index: 1 } }],
    };
  }

  /** Each element of a check, and whether it is to be visible. */
  sights(step: FlowStep, check: Check): Array<[boolean, Fields]> {
    const { textPresent, textAbsent, element, state: { absent, text: shown, ...flags } = {} } = check;
    if (check.package || check.screenChanged !== undefined)
      refuse(step, 'A check of the package or of a change');
    const exact = shown === undefined ? {} : { text: this.pattern(shown) };
    const holding = (text: string): Fields => ({ text: `.*${this.pattern(text)}.*` });
    const sights: Array<[boolean, Fields]> = [];
    if (textPresent) sights.push([true, holding(textPresent)]);
    if (textAbsent) sights.push([false, holding(textAbsent)]);
    if (element) sights.push([!absent, { ...this.selector(step, element), ...exact, ...flags }]);
    return sights;
  }

  comparison({ value, equals, notEquals, contains, matches }: Fields): string {
    const own = `(${this.expression(value)})`;
    const tests = [
      equals !== undefined && `${own} === ${this.expression(equals)}`,
      notEquals !== undefined && `${own} !== ${this.expression(notEquals)}`,
      contains !== undefined && `${own}.includes(${this.expression(contains)})`,
      matches !== undefined &&
        `new RegExp("^(?:" + ${this.expression(matches)} + ")\\u0024", "is").test(${own})`,
    ];
    return `\${${tests.filter(Boolean).join(' && ')}}`;
  }

  condition(tests: FlowStep[]): Fields {
    const fields: Fields = {};
    for (const test of tests) {
      const entries: Array<[string, unknown]> =
        test.action === 'expect'
          ? [['true', this.comparison(test.args)]]
          : this.sights(test, test.args).map(([visible, what]) => [visible ? 'visible' : 'notVisible', what]);
      for (const [key, value] of entries) {
        if (key in fields) refuse(test, 'A condition on two elements');
        fields[key] = value;
      }
    }
    return fields;
  }

  /** A plain value under `env` would override the one given with -e. */
  defaults(given: Record<string, string> = {}): Fields | undefined {
    const entries = Object.entries(given).map(([name, value]) => [
      name,
      `\${${name} || ${this.expression(value)}}`,
    ]);
    return entries.length > 0 ? (Object.fromEntries(entries) as Fields) : undefined;
  }
}
