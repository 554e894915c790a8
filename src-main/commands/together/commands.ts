import { hazardOf } from '@main/steps/control/gate';
import { policyOf } from '@main/steps/caller';
import { logged } from '@main/support/debug-log';
import { sharedAbort } from '@main/support/waiting';
import { driveAll, following, rejoin } from '@shared/commands/together';
import { TapscopeError } from '@shared/errors';
import type { StepResult } from '@shared/steps';
import { captionOf } from '@shared/wording';
import { implement, type Command, type CommandContext, type Services } from '../command';
import { keepCurrent } from '../inspector/follow';
import { Group } from './group';
import { onAnyScreen } from './move';

/** Drive all: its commands, and the place where a person's launches and device controls reach the other phones. */
export class Together {
  readonly #services: Services;
  #driven: { group: Group; ending: AbortController } | null = null;

  constructor(services: Services) {
    this.#services = services;
  }

  get commands(): Command[] {
    return [
      implement(driveAll, ({ serials }, context) => this.#drive(serials, context)),
      implement(rejoin, ({ serial, catchUp }) => this.#driven?.group.rejoin(serial, catchUp)),
    ];
  }

  /** Whether this call is one that the other phones repeat. */
  spreads({ spec: { traits } }: Command, context: CommandContext): boolean {
    const isOwn = context.outermost && policyOf(context).operator && (traits?.onAll ?? traits?.namesApp);
    return Boolean(isOwn) && (this.#driven?.group.reach(context.device) ?? 1) > 1;
  }

  /** Makes the call on its own phone and, if that worked, on the others. A destructive one is asked about once. */
  async spread({ spec }: Command, args: unknown, context: CommandContext): Promise<unknown> {
    const { device = '' } = context;
    const group = this.#driven?.group;
    const given = args as Record<string, unknown>;
    const hazard = hazardOf(spec);
    if (hazard) {
      const text = `${captionOf(spec, args)}, on all ${group?.reach(device)} phones`;
      if ((await this.#services.control.approve({ serial: null, text, hazard }, context)) === 'skipped')
        throw new TapscopeError('declined', `The operator declined ${spec.name}.`);
    }
    const result = await context.call(spec, given, { approved: hazard !== null });
    if (spec.traits?.step && (result as StepResult).error) return result;
    const move = onAnyScreen(async (follower) => {
      await follower.approve(hazard);
      await follower.call(spec, given);
    });
    group?.spread(device, captionOf(spec, args), move, true);
    return result;
  }

  async #drive(
    serials: string[],
    { surface, actor, cwd, env, signal: stopped }: CommandContext,
  ): Promise<void> {
    const { phones, control, bus } = this.#services;
    const members = [...new Set(await Promise.all(serials.map((serial) => phones.get(serial, 0))))];
    await Promise.all(members.map((phone) => phone.warm()));
    stopped.throwIfAborted();
    this.#driven?.ending.abort();
    const ending = sharedAbort();
    const { signal } = ending;
    stopped.addEventListener('abort', () => ending.abort(), { signal });
    const group = new Group(this.#services, members, { surface, actor, cwd, env, signal });
    this.#driven = { group, ending };
    const stopListening = control.onManual((event) => group.onManual(event));
    signal.addEventListener('abort', () => {
      stopListening();
      this.#driven = null;
      bus.publish(following, []);
    });
    for (const { screen } of members)
      screen.look({ tree: 'optional', signal }).catch(logged('read the first tree'));
    await Promise.all(members.map((phone) => keepCurrent(phone, true, signal))).finally(() => ending.abort());
  }
}
