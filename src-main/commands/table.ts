import { resolve } from 'node:path';
import { z } from 'zod';
import type { Phone } from '@main/device/phone';
import { policyOf } from '@main/steps/caller';
import type { Vault } from '@main/steps/vault';
import type { SystemProxy } from '@main/support/network';
import { monotonicNow } from '@shared/clock';
import { isOffered, type Audience, type CommandSpec } from '@shared/commands/spec';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { EventSink } from '@shared/ports';
import type { Caller, Command, CommandContext } from './command';

/** Stands between every call and its handler, so that no command can forget to ask. */
export type Guard = (command: Command, args: unknown, context: CommandContext) => unknown;

export interface TableNeeds {
  phone(caller: Caller): Promise<Phone>;
  events(): EventSink;
  guard: Guard;
  /** Absent for the commands that need no host, which know no secret. */
  vault?: Vault;
  systemProxy?: SystemProxy;
}

/** Throws for a wrong call. */
export function parseArguments<Args extends z.ZodObject>(
  spec: CommandSpec<Args>,
  args: unknown,
  audience?: Audience,
): z.output<Args> {
  const { data, error } = ((audience === 'flow' && spec.flow?.args) || spec.args).safeParse(args ?? {});
  if (!error) return data as z.output<Args>;
  const called = (audience === 'cli' && spec.cli?.name) || spec.name;
  const problems = error.issues.map(({ path, message }) =>
    path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message,
  );
  throw new TapscopeError('usage', `Wrong arguments for ${called}. ${problems.join('; ')}.`);
}

/** Every capability of Tapscope. The window, the command line, MCP, HTTP and planners all call it. */
export class CommandTable {
  readonly #commands = new Map<string, Command>();
  readonly #needs: TableNeeds;

  constructor(needs: TableNeeds) {
    this.#needs = needs;
  }

  add(commands: Command[]): void {
    for (const command of commands) {
      if (this.#commands.has(command.spec.name)) {
        throw new TapscopeError('usage', `There is already a command named "${command.spec.name}".`, {
          cure: 'Choose another name.',
        });
      }
      this.#commands.set(command.spec.name, command);
    }
  }

  remove(name: string): void {
    this.#commands.delete(name);
  }

  specs(audience?: Audience): CommandSpec[] {
    const specs = [...this.#commands.values()].map(({ spec }) => spec);
    return audience ? specs.filter((spec) => isOffered(spec, audience)) : specs;
  }

  call<Args extends z.ZodObject, Result>(
    spec: CommandSpec<Args, Result>,
    args: z.input<Args>,
    caller: Caller,
  ): Promise<Result> {
    return this.callByName(spec.name, args, caller) as Promise<Result>;
  }

  /** With an audience, a command that is not offered to it does not exist. */
  async callByName(name: string, args: unknown, caller: Caller, audience?: Audience): Promise<unknown> {
    const command = this.#commands.get(name);
    if (!command || (audience && !isOffered(command.spec, audience))) {
      const known = this.specs(audience).map((spec) => spec.name);
      throw new TapscopeError('usage', `There is no command "${name}".`, {
        cure: `Use one of: ${known.join(', ')}.`,
      });
    }
    const parsed = parseArguments(command.spec, args, audience);
    caller.signal.throwIfAborted();
    const { guard, vault } = this.#needs;
    const leavesTapscope = policyOf(caller).outside && caller.calledAt === undefined;
    if (!vault || !leavesTapscope) return await guard(command, parsed, this.#context(caller));
    vault.recallDeclared(caller);
    const progress: Caller['progress'] = (text, fraction) => caller.progress?.(vault.hide(text), fraction);
    try {
      return vault.hide(await guard(command, parsed, this.#context({ ...caller, progress })));
    } catch (error) {
      throw TapscopeError.from(vault.hide(toErrorInfo(error)));
    }
  }

  #context(given: Caller): CommandContext {
    const caller = { ...given, calledAt: given.calledAt ?? monotonicNow() };
    return {
      ...caller,
      outermost: given.calledAt === undefined,
      events: caller.events ?? this.#needs.events(),
      progress: caller.progress ?? ((): void => {}),
      systemProxy: this.#needs.systemProxy,
      phone: () => this.#needs.phone(caller),
      variableSources: (files) => this.#needs.vault?.sourcesFor(caller, files) ?? [caller.env, ...files],
      path: (path) => resolve(caller.cwd, path),
      call: (spec, args, changes) => this.call(spec, args, { ...caller, step: undefined, ...changes }),
    };
  }
}
