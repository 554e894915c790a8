import { Masker } from '@main/runs/masker';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import { findPlainSecrets, freeName, replaceSecrets, variablePattern } from '@shared/prompt-secrets';
import { isSecretName, secretAskedFor } from '@shared/secrets';
import { policyOf, type Caller, type CommandContext } from './caller';
import { ownKeys, valueIn, type Vault } from './vault';

/** A shorter value occurs by chance all over a screen. */
const distinctLength = 4;

/**
 * Who wrote the arguments of the steps. A `flow` names secrets only in the text that it types. A `prompt` has only
 * the variables that the user  wrote in it, since text on the screen could talk a model into naming another. A `call`
 * names its own.
 */
type Author = 'flow' | 'prompt' | 'call';
type User = Pick<Caller, 'surface' | 'actor' | 'env'>;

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

  /** What is secret in the `outer` one is hidden here too, and can be typed only where it is named. */
  constructor(vault: Vault, author: Author, outer?: Variables) {
    this.#vault = vault;
    this.#author = author;
    this.#outer = outer;
  }

  get secrets(): string[] {
    return this.#masker.secrets;
  }

  /** Takes in a secret, and gives the variable that stands for it. */
  keep(wanted: string, value: string): string {
    const isTaken = (name: string): boolean => (this.#values.get(name) ?? value) !== value;
    const name = freeName(wanted.replace(/\W/g, '_').replace(/^\d/, '_$&'), isTaken);
    this.#values.set(name, value);
    this.#masker.learn(value, name);
    if (isSecretName(name) || this.#vault.declares(name)) this.#vault.named.learn(value, name);
    return `\${${name}}`;
  }

  /** Looks up the variables that a text names. Unless they are `optional`, it throws for one that has no value. */
  admit(text: string, user: User, optional = false): void {
    for (const name of namesIn(text).filter((each) => !this.#values.has(each))) {
      const value =
        (this.#outer && this.#outer.#values.get(name)) ??
        (ownKeys.test(name) ? undefined : valueIn(this.#vault.sourcesFor(user), name));
      if (!value && !optional) throw missing(name, user);
      if (!value) continue;
      const isSecret = isSecretName(name) || this.#vault.declares(name) || this.#outer?.isSecret(value);
      if (isSecret || value.length >= distinctLength) this.keep(name, value);
      else this.#values.set(name, value);
    }
  }

  /** The text with a variable in place of each password that it spells out. */
  protect(text: string): string {
    return replaceSecrets(text, findPlainSecrets(text), (secret) => this.keep(secret.name, secret.text));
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
    const named = asked && protectedText === text ? this.keep(asked, text) : protectedText;
    for (const secret of this.secrets) events.secret(secret);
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
    return this.secrets.includes(value);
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
      for (const secret of variables.secrets) context.events.secret(secret);
    }
    const isSecret =
      variables.hide(textOf(args)) !== textOf(args) ||
      namesIn(textOf(given)).some((name) => variables.isSecret(variables.#values.get(name) ?? ''));
    return [{ ...context, variables }, isSecret ? { ...args, secret: true } : args];
  }
}

/** An outside caller is not told whether a variable exists. */
function missing(name: string, user: User): TapscopeError {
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
