import type { Phone } from '@main/device/phone';
import type { Ending } from '@main/runs/verdict';
import { unsent } from '@main/steps/action-space';
import { within } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import { recordRun, type RecordedRun } from '@main/steps/run-scope';
import { StepLog } from '@main/steps/step-log';
import { TypedTexts } from '@main/steps/typed-texts';
import { Variables } from '@main/steps/variables';
import { logged } from '@main/support/debug-log';
import { stopControl } from '@shared/commands/control';
import { runEvents } from '@shared/events';
import type { EndedSession } from '@shared/commands/outside-agents';
import { countOf } from '@shared/runs/timeline';
import type { StepResult } from '@shared/steps';
import type { Caller, Command, CommandContext } from '../command';
import type { Guard } from '../table';
import { InputWatch, type OtherInput } from './other-input';
import { Setbacks } from './setbacks';

/** A session's run names its surface as its planner. */
const surfaces = ['MCP', 'HTTP'];
const idleMs = 5 * 60_000;
/** A script that taps for hours makes many runs, each small enough to open. */
const maxSteps = 1000;

export interface Session extends RecordedRun {
  client: string;
  serial: string;
  steps: number;
  /** The secrets that the operator gave it as answers. */
  variables: Variables;
  typed: TypedTexts;
  setbacks: Setbacks;
  /** What another caller did last, unless a step of its own has followed. */
  noted: OtherInput | null;
  calls: Set<Promise<unknown>>;
  idle: NodeJS.Timeout;
}

/**
 * Keeps the steps of each MCP or HTTP client as a run, one for each device. Such a run does not hold its device:
 * a client may be silent for minutes, and who may drive meanwhile is decided call by call.
 */
export class Sessions {
  readonly #engine: Engine;
  readonly #open = new Set<Session>();
  readonly #ending = new Set<Promise<unknown>>();

  constructor(engine: Engine) {
    this.#engine = engine;
    // What others do to the device meanwhile is noted, or the verdict and a flow would pass over it unsaid.
    const watch = new InputWatch(surfaces);
    engine.bus.subscribe(runEvents, (event) => {
      const input = watch.inputOf(event);
      if (input) this.#note(input, event.runId);
    });
  }

  /** Stands before the gate. Other callers pass with nothing awaited, as a person's touches must keep their order. */
  readonly guard: Guard = (command, args, context) => {
    const { spec } = command;
    if (spec === stopControl) {
      const stopped = this.#engine.control.guard(command, args, context);
      const affected = (session: Session): boolean => (context.device ?? session.serial) === session.serial;
      void this.end(affected, { outcome: 'stopped', summary: 'Stopped.' });
      return stopped;
    }
    if (!context.session || context.events.runId !== null)
      return this.#engine.control.guard(command, args, context);
    const acts = spec.risk !== 'read' && spec.risk !== 'host' && spec.offeredTo.includes('planner');
    if (spec.traits?.step || acts) return this.#step(command, args, context);
    return this.#engine.control.guard(command, args, context);
  };

  /** Resolves when their calls have ended and their verdicts are written. A run without a step is not kept. */
  async end(which: (session: Session) => boolean, ending?: Ending): Promise<EndedSession[]> {
    const ended = Promise.all([...this.#open].filter(which).map((session) => this.#end(session, ending)));
    this.#ending.add(ended);
    return (await ended.finally(() => this.#ending.delete(ended))).flat();
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#ending, this.end(() => true).catch(logged('end the sessions'))]);
  }

  async #end(session: Session, ending: Ending | undefined): Promise<EndedSession[]> {
    this.#open.delete(session);
    clearTimeout(session.idle);
    await Promise.allSettled(session.calls);
    const { runId, outcome, summary } = await session.close(
      ending ?? { outcome: 'done', summary: `${countOf(session.steps, 'step')} taken.` },
    );
    if (session.steps > 0) return [{ runId, serial: session.serial, status: outcome, summary }];
    await this.#engine.runs.remove(runId).catch(logged('remove an empty session'));
    return [];
  }

  #sessionOf({ session: client, surface }: Caller, phone: Phone): Session {
    const { serial } = phone;
    const known = [...this.#open].find((each) => each.client === client?.id && each.serial === serial);
    if (known && known.steps < maxSteps) return known;
    if (known) void this.end((each) => each === known);
    const planner = surface.toUpperCase();
    const title = client?.name ? `${planner} session of ${client.name}` : `${planner} session`;
    const session: Session = {
      ...recordRun(this.#engine.runs, phone, { kind: 'agent', title, planner }),
      client: client?.id ?? '',
      serial,
      steps: 0,
      variables: new Variables(this.#engine.vault, 'call'),
      typed: new TypedTexts(),
      setbacks: new Setbacks(),
      noted: null,
      calls: new Set(),
      idle: setTimeout(() => {
        if (session.calls.size > 0) session.idle.refresh();
        else void this.end((each) => each === session);
      }, idleMs).unref(),
    };
    session.run.onEvent((event) => {
      if (event.type !== 'step-start' || event.actor === 'person') return;
      session.steps++;
      session.noted = null;
    });
    this.#open.add(session);
    return session;
  }

  async #step(command: Command, args: unknown, context: CommandContext): Promise<unknown> {
    const { control } = this.#engine;
    // With no phone or no room on the disk there is no run, and the step says for itself what is wrong.
    const session = await context
      .phone()
      .then((phone) => this.#sessionOf(context, phone))
      .catch(logged('open a session', null));
    if (!session) return control.guard(command, args, context);
    const call = this.#logged(session, command, args, context);
    session.calls.add(call);
    return call.finally(() => session.calls.delete(call));
  }

  async #logged(
    session: Session,
    command: Command,
    args: unknown,
    context: CommandContext,
  ): Promise<unknown> {
    const { run: events, variables, typed, serial } = session;
    const { spec } = command;
    const start = { actor: context.actor, action: spec.name, caption: spec.description, serial };
    const ended = (result: StepResult): void => {
      session.idle.refresh();
      const stepIds = session.setbacks.add(spec, args, context.display ?? 0, result);
      if (stepIds.length > 0) events.emit({ type: 'recovered', stepIds });
    };
    // A script's taps stay as quick as they can be, and an assertion waits for no picture.
    const storesScreens = context.surface === 'mcp' && spec.risk !== 'read';
    const inner = within(context, { events, variables, typed, storesScreens });
    let result: unknown;
    try {
      result = await this.#engine.control.guard(command, args, inner);
    } catch (thrown) {
      const facts = unsent(thrown);
      // A wrong call is no step, whether its schema or its action finds it wrong.
      if (facts.error?.code !== 'usage') ended(new StepLog(events, { ...start, args: null }).end(facts));
      throw thrown;
    }
    // Clearing an app, for one, is no step by itself, and a flow must repeat it.
    ended(spec.traits?.step ? (result as StepResult) : new StepLog(events, { ...start, args }).end({}));
    return result;
  }

  /** A note names no device, so that it is not itself passed on to other sessions. */
  #note(input: OtherInput, runId: string | null): void {
    const { serial, action, caption } = input;
    for (const session of this.#open) {
      if (session.serial !== serial || session.run.runId === runId || session.noted === input) continue;
      new StepLog(session.run, { actor: 'person', action, args: {}, caption }).end({});
      session.noted = input;
    }
  }
}
