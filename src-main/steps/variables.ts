import { Masker } from '@main/runs/masker';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import type { EventSink } from '@shared/ports';
import { findPlainSecrets, freeName, replaceSecrets, variablePattern } from '@shared/prompt-secrets';
import { secretAskedFor } from '@shared/secrets';
import type { CommandContext } from './caller';
import { missingVariable, type User, type Vault } from './vault';

/** A shorter value occurs by chance all over a screen. */
const distinctLength = 4;

/**
 * Who wrote the arguments of the steps. A `flow` names secrets only in the text that it types. A `prompt` has only
 * the variables that the user wrote in it, since text on the screen could talk a model into naming another. A `call`
 * names its own.
 */
type Author = 'flow' | 'prompt' | 'call';

function namesIn(text: string): string[] {
  return [...text.matchAll(variablePattern)].flatMap(([, name = '$']) => (name === '$' ? [] : name));
}

/** The variables of one flow, prompt or call. Each stays a name until a step needs its value. */
export class Variables {
  readonly #vault: Vault;
  readonly #author: Author;
  readonly #outer: Variables | undefined;
  readonly #values = new Map<string, string>();
  readonly #masker = new Masker();
  /** The names that a flow lists as secret. */
  readonly #declared: string[];
  #log: EventSink | undefined;

  /** What is secret in the `outer` one is hidden here too, and can be typed only where it is named. */
  constructor(vault: Vault, author: Author, outer?: Variables, declared: string[] = []) {
    this.#vault = vault;
    this.#author = author;
    this.#outer = outer;
    this.#declared = declared;
  }

  /** That log masks its secrets, and those that it takes in later. */
  maskIn(log: EventSink): void {
    this.#log = log;
    for (const secret of this.#masker.secrets) log.secret(secret);
  }

  /** Takes in a flow's value if its name says that it is secret, and tells whether it does. */
  note(name: string, value: string | undefined): boolean {
    const isSecret = this.#declared.includes(name) || this.#vault.isSecret(name);
    if (isSecret && value) this.#keep(name, value);
    return isSecret;
  }

  /** Takes in a secret, and gives the variable that stands for it. */
  #keep(wanted: string, value: string): string {
    const isTaken = (name: string): boolean => (this.#values.get(name) ?? value) !== value;
    const name = freeName(wanted.replace(/\W/g, '_').replace(/^\d/, '_$&'), isTaken);
    this.#values.set(name, value);
    this.#masker.learn(value, name);
    this.#log?.secret(value);
    if (this.#vault.isSecret(name)) this.#vault.named.learn(value, name);
    return `\${${name}}`;
  }

  /** Looks up the variables that a text names. Unless they are `optional`, it throws for one that has no value. */
  admit(text: string, user: User, optional = false): void {
    for (const name of namesIn(text).filter((each) => !this.#values.has(each))) {
      const value = (this.#outer && this.#outer.#values.get(name)) ?? this.#vault.valueFor(user, name);
      if (!value && !optional) throw missingVariable(name, user);
      if (!value) continue;
      const isSecret = this.#vault.isSecret(name) || this.#outer?.isSecret(value);
      if (isSecret || value.length >= distinctLength) this.#keep(name, value);
      else this.#values.set(name, value);
    }
  }

  /** The text with a variable in place of each password that it spells out. */
  protect(text: string): string {
    return replaceSecrets(text, findPlainSecrets(text), (secret) => this.#keep(secret.name, secret.text));
  }

  /** What was typed earlier may still be on the screen. A value that the prompt spells out is needed as it is. */
  hideEarlierSecrets(prompt: string): void {
    for (const secret of this.#vault.distinct) if (!prompt.includes(secret)) this.#masker.learn(secret);
  }

  /** The operator's answer as the asker gets it. The operator may name any variable, whoever asks. */
  answer(question: string, text: string, { env, events }: CommandContext): string {
    this.admit(text, { surface: 'window', actor: 'person', env });
    const asked = namesIn(text).length === 0 && text !== '' && secretAskedFor(question);
    const protectedText = this.protect(text);
    const named = asked && protectedText === text ? this.#keep(asked, text) : protectedText;
    this.maskIn(events);
    return this.#author === 'flow' ? this.fill(named) : named;
  }

  /** Fills the variables in, through all the strings of a value. */
  fill<Value>(value: Value): Value {
    const inText = (text: string): string =>
      text.replace(variablePattern, (whole, name: string) =>
        name === '$' ? name : (this.#values.get(name) ?? whole),
      );
    return JSON.parse(JSON.stringify(value), (_, item: unknown) =>
      typeof item === 'string' ? inText(item) : item,
    ) as Value;
  }

  /** The first variable in the text that has no value here. */
  unknownIn(text: string): string | undefined {
    return namesIn(text).find((name) => !this.#values.has(name));
  }

  /** The variable that stands for this secret. */
  nameOf(secret: string): string | undefined {
    const [name] = (this.isSecret(secret) && [...this.#values].find(([, value]) => value === secret)) || [];
    return name && `\${${name}}`;
  }

  isSecret(value: string): boolean {
    return this.#masker.secrets.includes(value);
  }

  /** Puts the names back, as when a field shows what was typed. */
  readonly hide = (text: string): string => {
    const hidden = this.#masker.text(text);
    return this.#outer ? this.#outer.hide(hidden) : hidden;
  };

  /**
   * A step's arguments with their values, and its context with the variables that it used. A value goes into a field,
   * a target or a check, and never into a shell line or a question to a model or a person.
   */
  static forStep<Args>(
    vault: Vault,
    context: CommandContext,
    { traits = {}, risk }: CommandSpec,
    given: Args,
  ): [CommandContext, Args] {
    const outer = context.variables;
    const variables = outer && outer.#author !== 'call' ? outer : new Variables(vault, 'call', outer);
    if (!traits.step || traits.needsModel || traits.needsOperator || risk === 'shell')
      return [{ ...context, variables: outer ?? variables }, given];
    const textOf = (args: Args): string => (traits.types && (args as { text?: string }).text) || '';
    let args = given;
    if (variables.#author === 'flow') {
      if (textOf(given)) args = { ...given, text: variables.fill(textOf(given)) };
    } else if (JSON.stringify(given).includes('${')) {
      if (variables.#author === 'call') {
        variables.admit(textOf(given), context);
        variables.admit(JSON.stringify(given), context, true);
      }
      const unknown = variables.unknownIn(textOf(given));
      if (unknown) throw new TapscopeError('usage', `The prompt has no variable \${${unknown}}.`);
      args = variables.fill(given);
      variables.maskIn(context.events);
    }
    const isSecret =
      variables.hide(textOf(args)) !== textOf(args) ||
      namesIn(textOf(given)).some((name) => variables.isSecret(variables.#values.get(name) ?? ''));
    return [{ ...context, variables }, isSecret ? { ...args, secret: true } : args];
  }
}
