/** What an element is to a person, in the terms in which Android's accessibility reports a page. */
import type { UiNode } from '@shared/tree/model';
import { type DomDocument, type DomNode, styleOf } from './dom';
import { withoutSecrets } from './messages';

const table = (entries: Record<string, string>): Map<string, string> =>
  new Map(Object.entries(entries).flatMap(([value, keys]) => keys.split(' ').map((key) => [key, value])));

const TAG_ROLES = table({
  button: 'button summary',
  textbox: 'textarea',
  combobox: 'select',
  img: 'img svg',
  heading: 'h1 h2 h3 h4 h5 h6',
  list: 'ul ol',
  listitem: 'li',
  navigation: 'nav',
  dialog: 'dialog',
  table: 'table',
  row: 'tr',
  cell: 'td',
  progressbar: 'progress',
});
const INPUT_ROLES = table({
  button: 'button submit reset image file color',
  checkbox: 'checkbox',
  radio: 'radio',
  slider: 'range',
  combobox: 'date time month week datetime-local',
  none: 'hidden',
});
const CLASSES = table({
  Button: 'button',
  EditText: 'textbox searchbox',
  CheckBox: 'checkbox menuitemcheckbox',
  ToggleButton: 'switch',
  RadioButton: 'radio menuitemradio',
  SeekBar: 'slider',
  Spinner: 'combobox',
  Image: 'img',
  ProgressBar: 'progressbar',
  ListView: 'list',
});
const TOGGLES = new Set('checkbox menuitemcheckbox switch radio menuitemradio'.split(' '));
const CONTROLS = new Set([
  ...TOGGLES,
  ...'button link textbox searchbox combobox slider tab menuitem option'.split(' '),
]);
const FORMATTING = new Set('b strong i em u s small sub sup mark code abbr bdi bdo font br wbr'.split(' '));
const TRANSFORMS = ['transform', 'rotate', 'scale', 'translate'] as const;
const LONGEST_ATTRIBUTE = 500;
const SECRET_IN_ADDRESS = /[?&#][\w.-]*(token|key|secret|pass|session|auth|sig|code)[\w.-]*=|:\/\/[^/]*@/i;

const squeezed = (text: string): string => text.replace(/\s+/g, ' ').trim();

export function roleOf({ tag, attributes }: DomNode): string {
  if (attributes.role) return attributes.role.trim().split(' ')[0] ?? '';
  if (tag === 'input') return INPUT_ROLES.get(attributes.type?.toLowerCase() ?? '') ?? 'textbox';
  if (tag === 'a') return attributes.href === undefined ? '' : 'link';
  return isRichField(attributes) ? 'textbox' : (TAG_ROLES.get(tag) ?? '');
}

function isRichField({ contenteditable }: DomNode['attributes']): boolean {
  return contenteditable !== undefined && contenteditable !== 'false';
}

function isField({ tag, attributes }: DomNode): boolean {
  if (tag === 'input') return !INPUT_ROLES.has(attributes.type?.toLowerCase() ?? '');
  return tag === 'textarea' || isRichField(attributes);
}

export function isTransformed(document: DomDocument, node: DomNode): boolean {
  return TRANSFORMS.some((name) => (styleOf(document, node, name) || 'none') !== 'none');
}

/** The controls that are turned or skewed, by their own style or by an ancestor's. */
export function turnedControls(document: DomDocument): DomNode[] {
  const turned = new Set<DomNode | null>();
  for (const node of document.nodes) {
    if (node.tag === '#text') continue;
    const isUpright =
      /^(none|matrix\([^,]+, 0, 0,.*)?$/.test(styleOf(document, node, 'transform')) &&
      /^(none|0deg)?$/.test(styleOf(document, node, 'rotate'));
    if (!isUpright || turned.has(node.parent)) turned.add(node);
  }
  return [...turned].filter((node): node is DomNode =>
    Boolean(node?.box && (node.listens || CONTROLS.has(roleOf(node)))),
  );
}

/** Frameworks copy what a field holds into its `value`, and a hidden field holds a token. */
export function safeAttributes(node: DomNode): Record<string, string> {
  const safe: Record<string, string> = {};
  for (const name in node.attributes) {
    const value = node.attributes[name] ?? '';
    if (name === 'value' && (isField(node) || roleOf(node) === 'none' || node.tag.includes('-'))) continue;
    const shown = value.length > LONGEST_ATTRIBUTE ? `${value.slice(0, LONGEST_ATTRIBUTE)}…` : value;
    safe[name] = SECRET_IN_ADDRESS.test(shown) ? withoutSecrets(`/${shown}`).slice(1) : shown;
  }
  return safe;
}

export type Meaning = Omit<
  UiNode,
  'index' | 'parent' | 'depth' | 'package' | 'bounds' | 'scrollable' | 'longClickable' | 'focused' | 'extra'
> & {
  /** Its text is that of everything inside it: all of that, or only the formatting, then says nothing itself. */
  speaksFor: 'all' | 'formatting' | null;
};

/** Names and states for the elements of one document. */
export class Semantics {
  readonly #document: DomDocument;
  readonly #byId = new Map<string, DomNode>();
  readonly #labels = new Map<DomNode, DomNode>();
  readonly #controls = new Map<DomNode, DomNode>();
  /** How many text nodes that are laid out, and not blank, each node holds. */
  readonly #texts = new Map<DomNode, number>();

  constructor(document: DomDocument) {
    this.#document = document;
    for (const node of document.nodes.toReversed()) {
      if (node.attributes.id) this.#byId.set(node.attributes.id, node);
      const count =
        node.tag === '#text' ? Number(node.box !== null && node.text.trim() !== '') : this.#textsIn(node);
      if (count === 0) continue;
      this.#texts.set(node, count);
      if (node.parent) this.#texts.set(node.parent, this.#textsIn(node.parent) + count);
    }
    const fieldIn = (node: DomNode): DomNode | undefined =>
      /^(input|select|textarea)$/.test(node.tag) ? node : node.children.map(fieldIn).find(Boolean);
    for (const label of document.nodes.filter(({ tag }) => tag === 'label')) {
      const control = label.attributes.for ? this.#byId.get(label.attributes.for) : fieldIn(label);
      if (!control) continue;
      this.#controls.set(label, control);
      if (!this.#labels.has(control)) this.#labels.set(control, label);
    }
  }

  hasText(node: DomNode): boolean {
    return this.#textsIn(node) > 0;
  }

  isFormatting({ tag }: DomNode): boolean {
    return FORMATTING.has(tag);
  }

  /** `isLarge`: frameworks listen for all of a page's clicks on its root, which does not make that a control. */
  meaningOf(node: DomNode, role: string, isLarge: boolean): Meaning {
    const { tag, attributes } = node;
    const editable = isField(node);
    const password =
      editable &&
      (attributes.type?.toLowerCase() === 'password' ||
        /password/i.test(attributes.autocomplete ?? '') ||
        !['', 'none'].includes(styleOf(this.#document, node, '-webkit-text-security')));
    const isControl = editable || CONTROLS.has(role);
    const speaksFor = tag === '#text' ? null : this.#speaksFor(node, isControl);
    const shown = speaksFor ? this.#textOf(node) : this.#valueOf(node, role);
    // A page hides a checkbox to draw its own, and the label then stands for it.
    const labelled = this.#controls.get(node);
    const toggle = labelled && TOGGLES.has(roleOf(labelled)) && !this.#isSeen(labelled) ? labelled : node;
    const state = toggle.attributes['aria-checked'] ?? toggle.attributes['aria-pressed'];
    const checkable = toggle !== node || TOGGLES.has(role) || state !== undefined;
    const kind = editable ? 'EditText' : (CLASSES.get(role) ?? (shown && !isControl ? 'TextView' : null));
    return {
      text: password ? '•'.repeat(Array.from(shown).length) : shown,
      desc: this.#nameOf(node) || (role === 'link' ? shown : ''),
      id: attributes.id ?? '',
      class: kind ? `android.widget.${kind}` : 'android.view.View',
      hint: attributes.placeholder ?? '',
      clickable: isControl || (!isLarge && tag !== '#text' && this.#reacts(node)),
      checkable,
      checked: checkable && (state === undefined ? toggle.checked === true : state === 'true'),
      enabled:
        attributes.disabled === undefined &&
        attributes.inert === undefined &&
        attributes['aria-disabled'] !== 'true',
      focusable: isControl || attributes.tabindex !== undefined,
      selected: attributes['aria-selected'] === 'true',
      password,
      speaksFor,
    };
  }

  #textsIn(node: DomNode): number {
    return this.#texts.get(node) ?? 0;
  }

  #isSeen(node: DomNode): boolean {
    const isTiny = !node.box || node.box[2] - node.box[0] < 5;
    return !isTiny && styleOf(this.#document, node, 'visibility') === 'visible';
  }

  #reacts(node: DomNode): boolean {
    const points = (each: DomNode | null): boolean =>
      each !== null && styleOf(this.#document, each, 'cursor') === 'pointer';
    return node.listens === true || (points(node) && !points(node.parent));
  }

  /** Whether it only continues the sentence around it. */
  #isPhrase(node: DomNode): boolean {
    if (node.tag === '#text' || !this.hasText(node)) return true;
    return (
      styleOf(this.#document, node, 'display') === 'inline' &&
      !CONTROLS.has(roleOf(node)) &&
      !this.#reacts(node) &&
      node.children.every((child) => this.#isPhrase(child))
    );
  }

  #speaksFor(node: DomNode, isControl: boolean): Meaning['speaksFor'] {
    if (!this.hasText(node)) return null;
    if (isRichField(node.attributes) || (isControl && this.#textsIn(node) === 1)) return 'all';
    if (!node.children.every((child) => this.#isPhrase(child))) return null;
    if (isControl) return 'all';
    // A bar between two names does not make a sentence of them.
    const texted = node.children.filter((child) => this.hasText(child));
    const isSentence = texted.some(({ tag, text }) => tag === '#text' && /[\p{L}\p{N}]/u.test(text));
    return isSentence || texted.every(({ tag }) => tag === '#text') ? 'formatting' : null;
  }

  #textOf(node: DomNode, evenHidden = false): string {
    const [only, second] = node.children;
    if (only?.tag === '#text' && only.box && !second) return squeezed(only.text);
    const gather = (each: DomNode): string => {
      if (each.tag === 'br') return ' ';
      const isHidden = styleOf(this.#document, each, 'visibility') === 'hidden';
      // White space at the end of a line is not laid out, and still parts two words.
      if (each.tag === '#text')
        return evenHidden || (each.box && !isHidden) ? each.text : each.text.replace(/\S+/g, '');
      if (/^(select|textarea|script|style)$/.test(each.tag)) return '';
      if (!evenHidden && each !== node && styleOf(this.#document, each, 'opacity') === '0') return '';
      const inner = each.children.map(gather).join('');
      return /^(inline|contents|$)/.test(styleOf(this.#document, each, 'display')) ? inner : ` ${inner} `;
    };
    return squeezed(gather(node));
  }

  #valueOf(node: DomNode, role: string): string {
    if (node.tag === '#text') return squeezed(node.text);
    if (node.tag === 'select') {
      const options = node.children.flatMap((child) => (child.tag === 'optgroup' ? child.children : child));
      return options.flatMap((option) => (option.checked ? this.#textOf(option, true) : [])).join(', ');
    }
    if (node.attributes.type === 'submit' && node.tag === 'input') return node.text || 'Submit';
    return TOGGLES.has(role) || role === 'none' ? '' : node.text;
  }

  #nameOf(node: DomNode): string {
    const { 'aria-labelledby': ids, 'aria-label': given, alt, title } = node.attributes;
    const label = this.#labels.get(node);
    if (!(ids || given || label || alt || title)) return '';
    const referred = ids?.split(/\s+/).flatMap((id) => this.#byId.get(id) ?? []) ?? [];
    // A dialog or a section is not listed again under the words of its heading.
    const named = CONTROLS.has(roleOf(node))
      ? referred.map((each) => this.#textOf(each, true)).join(' ')
      : '';
    return squeezed(named || given || (label && this.#textOf(label, true)) || alt || title || '');
  }
}
