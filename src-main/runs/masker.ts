import { secretMask } from '@shared/prompt-secrets';
import { parseJson } from '@shared/text';
import type { UiNode } from '@shared/tree/model';
import { maskedText } from '@shared/tree/nodes';

/** A shorter secret is masked only where it stands alone, or it would eat into every word. */
export const shortSecret = 4;

/** Names and references that Tapscope or the app's maker chose. Masking them would break the log. */
const structure = new Set(
  `type kind outcome status action actor role level code by space source mime asset request tree runId stepId
  apps job callId stepIds modelCallIds observationId before after id class package activity serial family cause`.split(
    /\s+/,
  ),
);

/** Fields that hold whatever a model or a phone answered, under any key. */
const freeForm = new Set(['value', 'details', 'extra']);

/** Fields that a caller wrote, in which even an id or a package may be a variable's value. */
const written = new Set(['args', 'clause', 'clauses']);

type Part = 'own' | 'written' | 'free';

/** A secret as it stands in JSON, in JSON inside JSON, in a URL, in XML and in a shell line. */
function spellings(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  const url = new URLSearchParams({ s: secret }).toString().slice(2);
  return [
    secret,
    json,
    JSON.stringify(json).slice(1, -1),
    json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    url,
    encodeURIComponent(Buffer.from(secret).toString()),
    secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;'),
    secret.replaceAll("'", "'\\''"),
    secret.replaceAll("'", "\\'"),
  ];
}

/** A secret's spelling, and what stands in its place. */
type Form = [spelling: string, standIn: string];

/** By plain search: a long secret is too much for a regular expression, whose error would quote it. */
function maskForm(text: string, [form, standIn]: Form): string {
  return text.replaceAll(form, (_, at: number) => {
    const [before, after] = [
      text.slice(Math.max(0, at - 100), at),
      text.slice(at + form.length, at + form.length + 100),
    ];
    // A name may hold its own value, as ${PASSWORD} does for the password "PASS".
    if (/\$\{\w*$/.test(before) && /^\w*\}/.test(after)) return form;
    if (form.length >= shortSecret) return standIn;
    const neighbours = before.slice(-1) + after.charAt(0);
    // Whoever gets the name goes on to read the text, in which a short number may be a node's or a point's.
    const standsAlone = standIn === secretMask ? !/[A-Za-z0-9]/.test(neighbours) : /^("")?$/.test(neighbours);
    return standsAlone ? standIn : form;
  });
}

/** Captions and labels cut a long text and add an ellipsis. `piece` is what stands before one. */
function maskCutEnd(piece: string, [form, standIn]: Form): string {
  if (form.length <= shortSecret) return piece;
  const head = form.slice(0, shortSecret);
  for (let at = piece.indexOf(head, piece.length - form.length); at >= 0; at = piece.indexOf(head, at + 1)) {
    if (form.startsWith(piece.slice(at))) return piece.slice(0, at) + standIn;
  }
  return piece;
}

/** Whether it is a plain word or number, or too short to be anything else. */
export function isOrdinary(secret: string): boolean {
  return (
    secret.length < shortSecret ||
    /^(?:[\p{L}\p{M}]{1,24}(?:[ '’-][\p{L}\p{M}]{1,24})?|\d{1,12})$/u.test(secret)
  );
}

/** Takes secrets out of text and out of JSON values. The vault says which. */
export class Masker {
  readonly #secrets = new Set<string>();
  readonly #forms: Form[] = [];

  constructor(secrets: Iterable<string> = []) {
    for (const secret of secrets) this.learn(secret);
  }

  get secrets(): string[] {
    return [...this.#secrets];
  }

  /** False when there was nothing new to learn. With a `name`, that variable stands in for it. */
  learn(secret: string, name?: string): boolean {
    if (secret.trim() === '' || secretMask.includes(secret) || this.#secrets.has(secret)) return false;
    const standIn = name ? `\${${name}}` : secretMask;
    this.#secrets.add(secret);
    this.#forms.push(...[...new Set(spellings(secret))].map((form): Form => [form, standIn]));
    this.#forms.sort(([a], [b]) => b.length - a.length);
    return true;
  }

  text(text: string): string {
    if (this.#forms.length === 0) return text;
    return this.#forms
      .reduce(maskForm, text)
      .split('…')
      .map((piece, index, { length }) => (index < length - 1 ? this.#forms.reduce(maskCutEnd, piece) : piece))
      .join('…');
  }

  /** A copy. The text of a password or `secret` node is masked whether or not it is known. */
  value<Value>(value: Value, keepsBytes = false): Value {
    return this.#copy(value, 'own', keepsBytes) as Value;
  }

  json(text: string): string {
    const value = parseJson(text);
    if (value === undefined) return this.text(text);
    const masked = JSON.stringify(this.value(value));
    return masked === JSON.stringify(value) ? text : masked;
  }

  #copy(value: unknown, part: Part, keepsBytes: boolean): unknown {
    if (typeof value === 'string') return this.text(value);
    if (typeof value === 'number' && part === 'free' && this.#secrets.has(String(value))) return secretMask;
    if (value === null || typeof value !== 'object') return value;
    if (value instanceof Uint8Array) return keepsBytes ? value : `${value.length} bytes`;
    if (Array.isArray(value)) return value.map((item) => this.#copy(item, part, keepsBytes));
    const copy = Object.fromEntries(
      Object.entries(value).map(([key, item]: [string, unknown]) => {
        const isName =
          part === 'own' &&
          structure.has(key) &&
          (typeof item === 'string' || ['stepIds', 'modelCallIds', 'apps'].includes(key));
        // A trace stage's `value` is a point.
        const isFree = part === 'free' || (freeForm.has(key) && !('space' in value));
        const inner = isFree ? 'free' : written.has(key) ? 'written' : part;
        return [key, isName ? item : this.#copy(item, inner, keepsBytes)];
      }),
    );
    // A step's arguments have `secret` and `text` too, and no `password`.
    if (typeof copy.password === 'boolean' && copy.text) copy.text = maskedText(copy as UiNode);
    return copy;
  }
}
