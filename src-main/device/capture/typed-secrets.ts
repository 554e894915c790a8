import { monotonicNow } from '@shared/clock';
import { sameBounds } from '@shared/geometry/bounds';
import type { Bounds, DisplayGeometry } from '@shared/geometry/spaces';
import type { ForegroundApp } from '@shared/observation';
import { bare } from '@shared/text';
import { sameElement } from '@shared/tree/identity';
import type { UiNode, UiTree } from '@shared/tree/model';
import { isEditable, isShown, isToast } from '@shared/tree/nodes';
import { unansweredNodes } from '@shared/tree/web/pages';
import { contentOf } from '../input/read-back';
import { isAnotherField } from '../input/same-field';

/** This many characters in a row are a part of a secret. Fewer occur in any label. */
const TELLING_LENGTH = 4;
const MAX_SECRETS = 100;
/** The part of a keyboard's height that its suggestions take. */
const SUGGESTIONS_SHARE = 0.2;
const EVERYWHERE: Bounds = [0, 0, 10_000, 10_000];

export interface TypedSecret {
  /** Empty when only its field is known. */
  text: string;
  field: UiNode | null;
  /** The app and the activity that were in front. */
  screen?: ForegroundApp | null;
  /** When its typing began and ended. */
  from: number;
  to: number;
}

type Typing = Omit<TypedSecret, 'from' | 'to'>;

interface Secret extends TypedSecret {
  /** A tree has shown it. Until then the field is taken to hold it, since some never tell their text. */
  reported: boolean;
}

export interface SecretPlaces {
  /** Where a secret can be read. */
  areas: Bounds[];
  /** One of those is the field that has the focus, whose text the keyboard repeats among its suggestions. */
  focused: boolean;
  /** A password field holds one, and a tap may reveal it. */
  hidden: boolean;
  /** The last secret's field is there, and no longer holds it. */
  emptied: boolean;
}

/** All that must be black: the places, and the keyboard's suggestions while they may repeat one. */
export function areasToCover(
  { areas, focused }: SecretPlaces,
  geometry: DisplayGeometry | undefined,
): Bounds[] {
  const keyboard = geometry?.systemAreas?.find(({ kind }) => kind === 'keyboard');
  if (!keyboard || !focused) return areas;
  const [left, top, right, bottom] = keyboard.bounds;
  return [...areas, [left, top, right, top + Math.ceil((bottom - top) * SUGGESTIONS_SHARE)]];
}

function isSameField(field: UiNode | null, node: UiNode): boolean {
  if (!field || !isEditable(node) || node.package !== field.package || node.id !== field.id) return false;
  return field.id !== '' || (node.hint === field.hint && (field.hint !== '' || node.focused));
}

/** Also when a part has been erased, or the field is one box of a code. */
function holdsPart(node: UiNode, secret: string): boolean {
  const content = bare(contentOf(node));
  if (content === '') return false;
  if (content.includes(secret) || secret.includes(content)) return true;
  for (let at = 0; at + TELLING_LENGTH <= content.length; at++)
    if (secret.includes(content.slice(at, at + TELLING_LENGTH))) return true;
  return false;
}

function shows(node: UiNode, secret: string, isItsField: boolean): boolean {
  const isBox = isEditable(node) && bare(contentOf(node)).length === 1;
  if ((isItsField || isBox) && holdsPart(node, secret)) return true;
  return [node.text, node.desc].some((label) =>
    secret.length < TELLING_LENGTH
      ? isEditable(node) && secret !== '' && bare(label) === secret
      : bare(label).includes(secret),
  );
}

/** The part of a label that is the secret, with whatever separators and case the app gave it. */
function spellingIn(label: string, secret: string): string[] {
  if (label.includes(secret)) return [secret];
  const wanted = bare(secret);
  if (wanted.length < TELLING_LENGTH || !bare(label).includes(wanted)) return [];
  const signs = [...label.matchAll(/[\p{L}\p{N}]/gu)].flatMap((sign) =>
    Array<RegExpExecArray>(bare(sign[0]).length).fill(sign),
  );
  const at = bare(label).indexOf(wanted);
  const [first, last] = [signs[at], signs[at + wanted.length - 1]];
  return first && last ? [label.slice(first.index, last.index + last[0].length)] : [];
}

/** The secrets that were typed on one display, and where a tree shows them. */
export class TypedSecrets {
  /** The last plain text that was typed over a field's own. */
  overwrite = '';
  #secrets: Secret[] = [];
  readonly #shown = new Set<string>();
  /** Where each was last seen in its field. */
  readonly #sightings = new WeakMap<Secret, { tree: UiTree; node: UiNode }>();

  /** Those that went where no tree shows a field, as into a game, so that nothing tells where they are. */
  get lost(): TypedSecret[] {
    return this.#secrets.filter(({ field, reported }) => field === null && !reported);
  }

  get all(): TypedSecret[] {
    return this.#secrets;
  }

  /**
   * `continues` is for a person's typing, which comes a character at a time. One that is `reported` is looked for by
   * its text alone. Returns what ends the typing.
   */
  add({ text, field, screen }: Typing, continues = false, reported = false): () => void {
    const last = this.#secrets.at(-1);
    const goesOn = continues && last && field && isSameField(last.field, field);
    const secret = goesOn ? last : { text: '', field, screen, reported, from: monotonicNow(), to: 0 };
    if (!goesOn) this.#secrets = [...this.#secrets.slice(1 - MAX_SECRETS), secret];
    Object.assign(secret, { text: secret.text + text, to: Infinity });
    return () => void (secret.to = monotonicNow());
  }

  /** Marks the fields that would give a secret away even with its text masked. */
  mark(tree: UiTree): void {
    const { nodes } = tree;
    const whole = this.#searchable.sort((a, b) => b.length - a.length);
    const fields = nodes.filter((node) => isEditable(node) && !node.password && contentOf(node) !== '');
    for (const secret of this.#secrets) {
      const { field, text } = secret;
      const holder = this.#holderOf(secret, tree);
      const isBesideIt = fields.some((node) => isSameField(field, node));
      for (const node of fields) {
        const rest = whole.reduce((left, each) => left.replaceAll(each, ''), node.text);
        if ((node === holder && rest !== '') || this.#isCopy({ ...node, text: rest })) node.secret = true;
        if (!isBesideIt && bare(rest).length === 1) continue;
        if (shows({ ...node, text: rest, desc: '' }, bare(text), isSameField(field, node)))
          node.secret = true;
      }
    }
  }

  /** The texts by which a tree gives a secret away, apart from what `mark` covers. */
  spellingsIn({ nodes }: UiTree): string[] {
    const secrets = this.#searchable;
    if (secrets.length === 0) return [];
    const labels = nodes.flatMap((node) => (isEditable(node) ? node.desc : [node.text, node.desc]));
    const contents = nodes.filter((node) => isEditable(node) && !node.password).map(contentOf);
    // A plain word is in labels by chance, as "password" is in "Forgot password?".
    const distinct = secrets.filter((secret) => /\P{L}/u.test(secret));
    const marked = nodes.filter(({ secret, text }) => secret && text.length >= TELLING_LENGTH);
    return [
      ...secrets.filter((secret) => contents.some((content) => content.includes(secret))),
      ...distinct.flatMap((secret) => labels.flatMap((label) => spellingIn(label, secret))),
      // An app may repeat a field, as in "No results for …".
      ...marked.map(({ text }) => text).filter((text) => labels.some((label) => label.includes(text))),
    ];
  }

  /** Its field, for as long as that has been neither emptied nor overwritten, since any text there may be an edit of it. */
  #holderOf(secret: Secret, tree: UiTree): UiNode | undefined {
    const last = this.#sightings.get(secret);
    if (last?.tree === tree) return last.node;
    const same = last && sameElement(last.tree, last.node, tree);
    // A password that is revealed stays where it is.
    const hasLeft =
      same && last.node.password && !same.password && !sameBounds(last.node.bounds, same.bounds);
    const holdsIt = (each: UiNode): boolean =>
      isSameField(secret.field, each) && (each.password || holdsPart(each, bare(secret.text)));
    const node =
      same && !hasLeft && !isAnotherField(last.tree, last.node, tree, same) ? same : tree.nodes.find(holdsIt);
    if (!node) return undefined;
    // What it read before the typing may be its hint. An older tree shows nothing of what a password field holds.
    const harmless = ['', this.overwrite, secret.field?.text ?? ''].map(bare);
    if (!node.password && harmless.includes(bare(contentOf(node))))
      return void this.#sightings.delete(secret);
    this.#sightings.set(secret, { tree, node });
    if (!node.password) this.#shown.add(bare(node.text));
    return node;
  }

  /** Whether a text is a part of what a secret's field has shown, or holds that. */
  occurIn(text: string): boolean {
    const copied = bare(text);
    return [...this.#shown].some(
      (shown) => shown.includes(copied) || (shown.length >= TELLING_LENGTH && copied.includes(shown)),
    );
  }

  /** Whether another field was given that, as by pasting. What a field read before the typing is no copy. */
  #isCopy(node: UiNode): boolean {
    const content = isEditable(node) && !node.password ? contentOf(node) : '';
    const isOld = (): boolean => this.#secrets.some(({ field }) => field?.text === content);
    return bare(content).length >= TELLING_LENGTH && this.occurIn(content) && !isOld();
  }

  get #searchable(): string[] {
    return [...new Set(this.#secrets.map(({ text }) => text))].filter(
      ({ length }) => length >= TELLING_LENGTH,
    );
  }

  placesIn(tree: UiTree): SecretPlaces {
    const { nodes } = tree;
    const showing = new Set<UiNode>();
    let [hidden, emptied] = [false, false];
    for (const secret of this.#secrets) {
      const text = bare(secret.text);
      const fields = nodes.filter((node) => isSameField(secret.field, node));
      // Only beside its own field is a lone character a box of a code.
      const candidates = nodes.filter((node) => fields.length > 0 || bare(contentOf(node)).length !== 1);
      const found = candidates.filter((node) => !node.password && shows(node, text, fields.includes(node)));
      secret.reported ||= found.length > 0 || fields.some(({ password }) => password);
      const holder = this.#holderOf(secret, tree);
      if (holder && !holder.password && !found.includes(holder)) found.push(holder);
      for (const node of secret.reported ? found : fields) showing.add(node);
      // A page that does not answer is still drawn, with all that was typed into it.
      const mayHold = ({ package: app }: UiNode): boolean => (secret.field?.package ?? app) === app;
      for (const node of unansweredNodes(tree).filter(mayHold)) showing.add(node);
      const isPassword = fields.some(({ password }) => password);
      hidden ||= isPassword;
      emptied = secret.reported && fields.length > 0 && !isPassword && found.length === 0;
    }
    for (const node of nodes) if (this.#isCopy(node)) showing.add(node);
    const shown = [...showing].filter((node) => isShown(node));
    // No source tells where a toast is.
    const isToasted = [...showing].some(isToast);
    return {
      focused: shown.some(({ focused, page }) => focused || page !== undefined),
      areas: isToasted ? [EVERYWHERE] : shown.map(({ bounds }) => bounds),
      hidden,
      emptied,
    };
  }
}
