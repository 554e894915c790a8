import { z } from 'zod';
import { isOrdinary, Masker } from '@main/runs/masker';
import { TapscopeError } from '@shared/errors';
import type { Bounds } from '@shared/geometry/spaces';
import { secretMask } from '@shared/prompt-secrets';
import { isSecretName, ownKeys } from '@shared/secrets';
import { secretSettings } from '@shared/settings/control';
import type { Secrets, Settings } from '@shared/settings/section';
import type { UiTree } from '@shared/tree/model';
import { policyOf, type Caller, type Environment } from './caller';

/** The keychain cannot list its entries, so the names are an entry too, and last exactly as long as the values. */
const namesEntry = 'variables';

export type User = Pick<Caller, 'surface' | 'actor' | 'env'>;

export function valueIn(sources: Environment[], name: string): string | undefined {
  return sources.find((source) => Object.hasOwn(source, name) && source[name] !== undefined)?.[name];
}

/** The owner of secrets: which values are, who may use them, and where each must be hidden. */
export class Vault {
  /** Whatever has been a secret in this process. */
  readonly known = new Set<string>();
  /** Those that are hidden everywhere, and not only in their own run. */
  readonly distinct = new Set<string>();
  /** Knows the secrets in use by their names, even those that are too ordinary to be masked in every log. */
  readonly named = new Masker();
  readonly #inReplies = new Masker();
  readonly #keychain: Secrets;
  readonly #settings: Settings;
  readonly #maskInLogs: (secret: string) => void;

  constructor(keychain: Secrets, settings: Settings, maskInLogs: (secret: string) => void) {
    this.#keychain = keychain;
    this.#settings = settings;
    this.#maskInLogs = maskInLogs;
  }

  get saved(): string[] {
    return z.array(z.string()).parse(JSON.parse(this.#keychain.get(namesEntry) ?? '[]'));
  }

  get shared(): string[] {
    return this.#settings.get(secretSettings).shared;
  }

  /** Saving or sharing a variable says that it is secret, whatever it is called. */
  isSecret(name: string): boolean {
    return isSecretName(name) || this.shared.includes(name) || this.saved.includes(name);
  }

  /** Takes in what a log has been told to mask. An ordinary word or number would mask the text of other runs. */
  learn(secret: string, runId: string | null): void {
    this.known.add(secret);
    if (runId === null) this.#inReplies.learn(secret);
    if (!isOrdinary(secret)) this.conceal(secret);
  }

  /** A secret that a screen has shown could be read back by any later call, however ordinary it is. */
  hideInReplies(spellings: string[]): void {
    for (const spelling of spellings) this.#inReplies.learn(spelling);
  }

  /** Hides a key or a password in every reply and log, from now on. */
  conceal(secret: string): void {
    if (this.distinct.has(secret)) return;
    this.distinct.add(secret);
    this.#maskInLogs(secret);
  }

  /** A forgotten secret is no longer shared, or a later one of its name would be. */
  async save(name: string, value: string | null): Promise<void> {
    await this.#keychain.set(`variable:${name}`, value);
    const others = this.saved.filter((each) => each !== name);
    await this.#keychain.set(namesEntry, JSON.stringify(value === null ? others : [...others, name].sort()));
    if (value === null && this.shared.includes(name)) await this.share(name, false);
  }

  async share(name: string, isShared: boolean): Promise<void> {
    if (isShared && ownKeys.test(name))
      throw new TapscopeError('usage', `${name} is one of Tapscope’s own keys, which cannot be shared.`);
    const others = this.shared.filter((each) => each !== name);
    await this.#settings.update(secretSettings, { shared: isShared ? [...others, name].sort() : others });
  }

  /** Where a caller's variables come from, in order: the environment, then `files` such as `.env`, then the keychain. */
  sourcesFor(caller: User, files: Environment[] = []): Environment[] {
    const saved = this.saved.map((name) => [name, this.#keychain.get(`variable:${name}`) ?? undefined]);
    const all = [caller.env, ...files, Object.fromEntries(saved) as Environment].map((source) =>
      Object.fromEntries(Object.entries(source).filter(([name]) => !ownKeys.test(name))),
    );
    if (!policyOf(caller).outside) return all;
    return [Object.fromEntries(this.shared.map((name) => [name, valueIn(all, name)]))];
  }

  valueFor(user: User, name: string): string | undefined {
    return valueIn(this.sourcesFor(user), name);
  }

  /** Another process may have typed a saved or shared secret, and the screen may still show it. */
  recallDeclared({ env }: Pick<Caller, 'env'>): void {
    const sources = this.sourcesFor({ surface: 'window', actor: 'person', env });
    for (const name of [...this.saved, ...this.shared]) this.named.learn(valueIn(sources, name) ?? '', name);
  }

  /** Also hides what is `covered` in pictures, such as a secret that was edited or that a field has formatted. */
  hideTree(tree: UiTree, covered?: Bounds[] | null): UiTree {
    const nodes = this.hide(tree.nodes).map((node) => {
      if (!covered?.some((area) => String(area) === String(node.bounds))) return node;
      const conceal = (label: string): string =>
        label === node.hint || /^(\$\{\w+\})?$/.test(label) ? label : secretMask;
      return { ...node, text: conceal(node.text), desc: conceal(node.desc) };
    });
    return { ...tree, nodes };
  }

  /** A reply, an error or a line of progress as an outside caller may have it. */
  hide<Value>(reply: Value): Value {
    // The last one also masks a secret's field, even when it knows no text.
    return this.#inReplies.value(this.named.secrets.length > 0 ? this.named.value(reply, true) : reply, true);
  }
}

/** An outside caller is not told whether a variable exists. */
export function missingVariable(name: string, user: User): TapscopeError {
  const [problem, cure] = ownKeys.test(name)
    ? ['is one of Tapscope’s own keys', 'Use another variable.']
    : policyOf(user).outside
      ? [
          'is not set, or not shared with outside agents',
          `The user shares it with \`tapscope secrets share ${name}\`, or in Settings, under Agent.`,
        ]
      : [
          'is not set',
          'Set it in the environment, or save it in Settings, under Agent, and keep the console open.',
        ];
  return new TapscopeError('usage', `\${${name}} ${problem}.`, {
    cure: `${cure} Write \${$}{${name}} for the text itself.`,
  });
}
