import { z } from 'zod';
import { Masker } from '@main/runs/masker';
import { secretMask } from '@shared/prompt-secrets';
import type { RunStore } from '@main/runs/run-store';
import { TapscopeError } from '@shared/errors';
import type { Bounds } from '@shared/geometry/spaces';
import { secretSettings } from '@shared/settings/control';
import type { Secrets, Settings } from '@shared/settings/section';
import type { UiTree } from '@shared/tree/model';
import { policyOf, type Caller, type Environment } from './caller';

/** The keychain cannot list its entries, so the names are an entry too, and last exactly as long as the values. */
const namesEntry = 'variables';
/** Tapscope's own keys are never typed into a phone, whoever asks. */
export const ownKeys = /^(TAPSCOPE_TOKEN|(TAPSCOPE|MIDSCENE|OPENAI)_\w*(API_KEY|INIT_CONFIG_JSON))$/;

export function valueIn(sources: Environment[], name: string): string | undefined {
  return sources.find((source) => Object.hasOwn(source, name) && source[name] !== undefined)?.[name];
}

/** The owner of secrets: which are saved, who may use them, and what an outside caller must not be told. */
export class Vault {
  /** Knows the secrets in use by their names, even those that are too ordinary to be masked in every log. */
  readonly named = new Masker();
  readonly #keychain: Secrets;
  readonly #settings: Settings;
  readonly #everywhere: Masker;

  constructor(keychain: Secrets, settings: Settings, runs: Pick<RunStore, 'outside'>) {
    this.#keychain = keychain;
    this.#settings = settings;
    this.#everywhere = runs.outside.masker;
  }

  get saved(): string[] {
    return z.array(z.string()).parse(JSON.parse(this.#keychain.get(namesEntry) ?? '[]'));
  }

  get shared(): string[] {
    return this.#settings.get(secretSettings).shared;
  }

  /** Whatever has been a secret in this process, and is unlike ordinary text. */
  get distinct(): string[] {
    return this.#everywhere.secrets.filter((secret) => !Masker.isOrdinary(secret));
  }

  /** Saving or sharing a variable says that it is secret, whatever it is called. */
  declares(name: string): boolean {
    return this.shared.includes(name) || this.saved.includes(name);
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
  sourcesFor(caller: Pick<Caller, 'surface' | 'actor' | 'env'>, files: Environment[] = []): Environment[] {
    const saved = this.saved.map((name) => [name, this.#keychain.get(`variable:${name}`) ?? undefined]);
    const all = [caller.env, ...files, Object.fromEntries(saved) as Environment];
    if (!policyOf(caller).outside) return all;
    const shared = this.shared.filter((name) => !ownKeys.test(name));
    return [Object.fromEntries(shared.map((name) => [name, valueIn(all, name)]))];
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
    return [this.named, this.#everywhere].reduce(
      (hidden, masker) => (masker.secrets.length > 0 ? masker.value(hidden, true) : hidden),
      reply,
    );
  }
}
