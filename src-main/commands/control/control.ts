import { EventEmitter, once } from 'node:events';
import type { Phone } from '@main/device/phone';
import { controlState, type DeviceControl, type OperatorRequest } from '@shared/commands/control';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import type { Point } from '@shared/geometry/spaces';
import { controlSettings, type ControlMode } from '@shared/settings/control';
import type { Settings } from '@shared/settings/section';
import type { StepResult } from '@shared/steps';
import type { Bus, Unsubscribe } from '@shared/topics';
import type { Caller, CommandContext } from '../command';
import type { Guard } from '../table';
import { decide, refusal, type Hazard } from './gate';
import { OperatorDesk } from './requests';
import { isOutside, Seat, takenOverError, type LeaseRequest } from './seat';

export interface Lease {
  /** Aborted by Stop, and with the signal that was given. */
  signal: AbortSignal;
  release(): void;
}

/** What a person does on the stage. `down` comes before the touch is sent, `gesture` when it is over. */
export type ManualEvent =
  | { type: 'down'; phone: Phone; point: Point<'input'> }
  | { type: 'gesture'; phone: Phone; action: string; args: Record<string, unknown>; result: StepResult };

export type Approval = Pick<OperatorRequest, 'serial' | 'text'> &
  Partial<Pick<OperatorRequest, 'stepId' | 'detail' | 'warnings'>> & { hazard: Hazard | null };

/** Commands that are steps. They pass the gate themselves, once they know what they are about to touch. */
export const stepSpecs = new WeakSet<CommandSpec>();

interface Call {
  controller: AbortController;
  serial: string | null;
  /** It acts on the phone, and not for the person in the window. */
  yields: boolean;
}

export function hazardOf({ risk, description }: CommandSpec): Hazard | null {
  if (risk === 'shell') return { kind: 'shell', reason: 'it runs a raw shell line.' };
  if (risk !== 'destructive') return null;
  return { kind: 'destructive', reason: `it is destructive (${description.replace(/\.$/, '')}).` };
}

/** Who may drive each device, what needs approval, and Stop. */
export class Control {
  readonly desk = new OperatorDesk(() => this.#publish());
  readonly #seats = new Map<string, Seat>();
  readonly #calls = new Set<Call>();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #manualListeners = new Set<(event: ManualEvent) => void>();
  readonly #needs: { bus: Bus; settings: Settings; hasWindow(): boolean };

  constructor(needs: { bus: Bus; settings: Settings; hasWindow(): boolean }) {
    this.#needs = needs;
    this.#publish();
  }

  get mode(): ControlMode {
    return this.#needs.settings.get(controlSettings).mode;
  }

  modeOf(serial: string | null): ControlMode {
    return this.#seats.get(serial ?? '')?.lease?.mode ?? this.mode;
  }

  stateOf(serial: string): DeviceControl {
    return this.#seat(serial).state;
  }

  /** Makes a call stoppable, checks who owns the phone when it asks for one, and gates it by its risk. */
  readonly guard: Guard = async (command, args, context) => {
    const { spec } = command;
    const isStep = stepSpecs.has(spec);
    const touches = spec.risk !== 'read' && spec.risk !== 'host';
    // A person's live input must reach its handler in the order it came, so nothing is awaited on this path.
    if (!touches && !isStep) return command.handle(args, context);

    const byOperator = context.surface === 'window' && context.actor === 'person';
    const call: Call = { controller: new AbortController(), serial: null, yields: touches && !byOperator };
    const { signal } = call.controller;
    const abort = (): void => call.controller.abort(context.signal.reason);
    const isUnattended = context.actor === 'outside-agent' && context.events.runId === null;
    const passesGate = !isStep && (hazardOf(spec) !== null || isUnattended);
    let approval: Promise<void> | undefined;
    let leave: (() => void) | undefined;
    const guarded: CommandContext = {
      ...context,
      signal,
      call: (nested, nestedArgs, changes) => context.call(nested, nestedArgs, { signal, ...changes }),
      phone: async () => {
        const phone = await context.phone();
        signal.throwIfAborted();
        call.serial = phone.serial;
        if (touches) leave ??= this.#seat(phone.serial).admit(context);
        if (touches && isStep && byOperator) this.touched(phone.serial);
        if (passesGate) await (approval ??= this.#approveCommand(spec, args, phone.serial, guarded));
        return phone;
      },
    };
    context.signal.addEventListener('abort', abort);
    this.#calls.add(call);
    try {
      // Asked up front, whether or not the handler would go on to ask for the phone.
      if (passesGate && hazardOf(spec)) await guarded.phone();
      return await command.handle(args, guarded);
    } finally {
      context.signal.removeEventListener('abort', abort);
      this.#calls.delete(call);
      leave?.();
    }
  };

  async #approveCommand(
    spec: CommandSpec,
    args: unknown,
    serial: string,
    context: CommandContext,
  ): Promise<void> {
    const hazard = hazardOf(spec);
    const approval = {
      serial,
      text: spec.name,
      detail: JSON.stringify(args),
      stepId: context.step?.stepId,
      hazard,
    };
    if ((await this.approve(approval, context)) === 'skipped') {
      throw new TapscopeError('declined', `The operator declined ${spec.name}.`);
    }
    if (context.surface !== 'window' || context.actor !== 'person') await this.ready(serial, context.signal);
  }

  /** Passes the gate, asking the operator where the rules say so. Throws when there is nobody to ask. */
  async approve({ hazard, ...request }: Approval, caller: Caller): Promise<'free' | 'approved' | 'skipped'> {
    const { actor, surface, yes = false } = caller;
    const mode = this.modeOf(request.serial);
    const decision = decide({ mode, hazard, actor, surface, yes, hasWindow: this.#needs.hasWindow() });
    if (decision === 'go') return 'free';
    if (decision === 'refuse' && hazard) throw refusal(request.text, hazard, caller);
    const answer = await this.desk.ask(
      {
        ...request,
        kind: 'approval',
        actor,
        stepId: request.stepId ?? null,
        detail: request.detail ?? null,
        warnings: request.warnings ?? [],
        reason: hazard?.reason ?? null,
        guarded: hazard !== null,
        choices: [],
      },
      caller.signal,
    );
    return answer.decision === 'approve' ? 'approved' : 'skipped';
  }

  /** Gives a run the device until it is released. */
  acquire(request: LeaseRequest): Lease {
    const seat = this.#seat(request.serial);
    if (seat.lease) throw seat.busyError();
    if (seat.takenOver && (request.surface ?? 'window') !== 'window') throw takenOverError();
    const lease = { ...request, controller: new AbortController() };
    Object.assign(seat, { lease, takenOver: false, paused: false });
    this.#publish();
    return {
      signal: AbortSignal.any([request.signal, lease.controller.signal]),
      release: () => {
        if (seat.lease !== lease) return;
        Object.assign(seat, {
          lease: null,
          paused: false,
          takenOver: seat.takenOver && isOutside(lease.surface),
        });
        this.#publish();
      },
    };
  }

  /** Waits while the device is paused or taken over. Resolves to whether it had to. */
  async ready(serial: string, signal: AbortSignal): Promise<boolean> {
    const seat = this.#seat(serial);
    let waited = false;
    while (seat.paused || seat.takenOver) {
      waited = true;
      await once(this.#changes, 'change', { signal });
    }
    signal.throwIfAborted();
    return waited;
  }

  pause(serial: string, paused: boolean): void {
    const seat = this.#seat(serial);
    seat.paused = paused && seat.driven;
    this.#publish();
  }

  /** A run waits for the hand-back. Any other call that is acting ends now, and later ones are refused. */
  takeOver(serial: string): void {
    const seat = this.#seat(serial);
    if (seat.takenOver || seat.lease?.actor === 'person') return;
    seat.takenOver = true;
    for (const call of seat.lease ? [] : this.#calls) {
      if (call.serial === serial && call.yields && seat.driven) call.controller.abort(takenOverError());
    }
    this.#publish();
  }

  /** A person touched the stage. That takes the device only when somebody else was driving it. */
  touched(serial: string): void {
    const seat = this.#seat(serial);
    seat.touchedAt = Date.now();
    if (seat.driven) this.takeOver(serial);
  }

  handBack(serial: string): void {
    Object.assign(this.#seat(serial), { takenOver: false, paused: false, touchedAt: 0 });
    this.#publish();
  }

  /** An outside agent claims the device, or gives it up. Neither overrides the person in the window. */
  claim(serial: string, caller: Caller, claimed: boolean): void {
    if (claimed) this.#seat(serial).admit(caller)();
    else this.#seat(serial).dismissVisitor();
  }

  /** Ends every run and call on one device, or on all. Returns how many there were. */
  stop(serial?: string): number {
    const controllers = [...this.#calls]
      .filter((call) => serial === undefined || call.serial === null || call.serial === serial)
      .map(({ controller }) => controller);
    for (const [name, seat] of this.#seats) {
      if (serial !== undefined && name !== serial) continue;
      if (seat.lease) controllers.push(seat.lease.controller);
      // An outside agent would simply call again, so it is kept out until the person hands back.
      if (seat.drivenFromOutside && this.#needs.hasWindow()) seat.takenOver = true;
      seat.paused = false;
    }
    for (const controller of controllers) controller.abort();
    this.#publish();
    return controllers.length;
  }

  onManual(listener: (event: ManualEvent) => void): Unsubscribe {
    this.#manualListeners.add(listener);
    return () => this.#manualListeners.delete(listener);
  }

  reportManual(event: ManualEvent): void {
    for (const listener of this.#manualListeners) listener(event);
  }

  #seat(serial: string): Seat {
    const seat = this.#seats.get(serial) ?? new Seat(serial, () => this.#publish());
    this.#seats.set(serial, seat);
    return seat;
  }

  #publish(): void {
    const devices = [...this.#seats.values()].map(({ state }) => state);
    this.#needs.bus.publish(controlState, {
      devices: devices.filter(({ driver, takenOver }) => driver !== null || takenOver),
      requests: this.desk.requests,
      planned: this.desk.planned,
    });
    this.#changes.emit('change');
  }
}
