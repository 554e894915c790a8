import type { Phone } from '@main/device/phone';
import type { Ending } from '@main/runs/verdict';
import { within } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import { recordRun, type RecordedRun } from '@main/steps/run-scope';
import { StepLog } from '@main/steps/step-log';
import { Variables } from '@main/steps/variables';
import { logged } from '@main/support/debug-log';
import { stopControl } from '@shared/commands/control';
import { runEvents } from '@shared/events';
import type { EndedSession } from '@shared/commands/outside-agents';
import { countOf } from '@shared/runs/timeline';
import type { Caller, Command, CommandContext } from '../command';
import type { Guard } from '../table';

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
    engine.control.onManual((event) => {
      if (event.type === 'gesture') this.#note(event.phone.serial, event.action, `${event.action}, by hand`);
    });
    engine.bus.subscribe(runEvents, (event) => {
      if (event.type === 'run-start' && !surfaces.includes(event.planner ?? ''))
        this.#note(event.serial, 'run', `The run "${event.title}"`);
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
      calls: new Set(),
      idle: setTimeout(() => {
        if (session.calls.size > 0) session.idle.refresh();
        else void this.end((each) => each === session);
      }, idleMs).unref(),
    };
    session.run.onEvent(({ type }) => {
      if (type === 'step-start') session.steps++;
      if (type === 'step-end') session.idle.refresh();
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
    const { run: events, variables } = session;
    // A script's taps stay as quick as they can be, and an assertion waits for no picture.
    const storesScreens = context.surface === 'mcp' && command.spec.risk !== 'read';
    const call = control.guard(command, args, within(context, { events, variables, storesScreens }));
    session.calls.add(call);
    const result = await call.finally(() => session.calls.delete(call));
    // Such as clearing an app, which is no step by itself, and which a flow must repeat.
    const { name: action, description: caption, traits } = command.spec;
    if (!traits?.step) new StepLog(events, { actor: context.actor, action, args, caption }).end({});
    return result;
  }

  #note(serial: string, action: string, caption: string): void {
    for (const { run } of [...this.#open].filter((session) => session.serial === serial))
      new StepLog(run, { actor: 'person', action, args: {}, caption, serial }).end({});
  }
}
