import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { unless } from '@main/support/waiting';
import { describeError, TapscopeError } from '@shared/errors';
import { agentSettings } from '@shared/settings/agent';
import type { StepResult } from '@shared/steps';
import type { Command, CommandContext, Services } from './command';
import { createActionSpace } from '@main/steps/action-space';

/** What a user's action is handed. */
export interface ActionTools {
  serial: string;
  signal: AbortSignal;
  /** Performs any action of the planner's, through the gate. Throws unless it is done. */
  perform(action: string, args: unknown): Promise<StepResult>;
}

const actionSchema = z
  .object({
    name: z
      .string()
      .regex(/^[a-z][\w-]{0,63}$/i, 'Use letters, digits and dashes')
      .refine((name) => name !== 'finish', 'The name is taken'),
    description: z.string().min(1),
    schema: z.instanceof(z.ZodObject, { error: 'Give a z.object() of zod 4' }).default(z.object({})),
    sample: z.unknown().optional(),
    risk: z.enum(['read', 'input', 'destructive']).default('input'),
    call: z.custom<(args: unknown, tools: ActionTools) => unknown>(
      (call) => typeof call === 'function',
      'Give a function',
    ),
  })
  .refine(({ schema, sample }) => sample === undefined || schema.safeParse(sample).success, {
    path: ['sample'],
    error: 'The sample does not fit the schema',
  });

/** The actions of the module that the settings name. They join the command table, offered to planners. */
export class UserActions {
  readonly #services: Services;
  #names: string[] = [];

  constructor(services: Services) {
    this.#services = services;
  }

  /** Reads the module again when it has changed. Resolves to the names of its actions. */
  async load(): Promise<string[]> {
    const { settings, home, table } = this.#services;
    const named = settings.get(agentSettings).actionsModule.trim();
    try {
      const commands = named ? await this.#read(resolve(home, named)) : [];
      for (const name of this.#names.splice(0)) table.remove(name);
      for (const command of commands) {
        table.add([command]);
        this.#names.push(command.spec.name);
      }
      return [...this.#names];
    } catch (error) {
      const reason = error instanceof z.ZodError ? z.prettifyError(error) : describeError(error);
      throw new TapscopeError('usage', `The actions in ${named} cannot be loaded. ${reason}`, {
        cure: 'Correct the module, or clear its path in Settings, under Agent.',
      });
    }
  }

  async #read(path: string): Promise<Command[]> {
    const url = `${pathToFileURL(path).href}?changed=${Math.round((await stat(path)).mtimeMs)}`;
    const { default: exported } = (await import(/* @vite-ignore */ url)) as { default: unknown };
    // A function is handed zod, so that the module needs no packages of its own.
    const declared: unknown = typeof exported === 'function' ? await exported({ z }) : exported;
    return z
      .array(actionSchema, {
        error: 'Its default export must be a list of actions, or a function that returns one',
      })
      .parse(declared)
      .map(({ name, description, schema, sample, risk, call }) => ({
        spec: { name, description, args: schema, sample, risk, offeredTo: ['planner'] },
        handle: (args, context) => this.#run(context, (tools) => call(args, tools)),
      }));
  }

  async #run(context: CommandContext, call: (tools: ActionTools) => unknown): Promise<unknown> {
    const { signal } = context;
    const { serial } = await context.phone();
    const actions = createActionSpace(this.#services, context);
    const perform: ActionTools['perform'] = async (action, args) => {
      const result = await actions.perform(action, args);
      if (result.error) throw TapscopeError.from(result.error);
      return result;
    };
    signal.throwIfAborted();
    // Stop does not wait for code that ignores the signal. Whatever that code performs later is refused.
    return unless(Promise.resolve(call({ serial, signal, perform })), signal);
  }
}
