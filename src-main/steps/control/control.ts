import { EventEmitter, once } from 'node:events';
import type { Phone } from '@main/device/phone';
import { sharedAbort } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { controlState, type DeviceControl, type OperatorRequest } from '@shared/commands/control';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import type { Point } from '@shared/geometry/spaces';
import { controlSettings, type ControlMode } from '@shared/settings/control';
import type { Settings } from '@shared/settings/section';
import type { StepResult } from '@shared/steps';
import type { Bus, Unsubscribe } from '@shared/topics';
import { captionOf } from '@shared/wording';
import { policyOf, type Caller, type CommandContext } from '../caller';
import { NodeNumbers } from '../node-numbers';
import { decide, hazardOf, refusal, type Hazard } from './gate';
import { OperatorRequests } from './requests';
import { isOutside, DeviceOwner, takenOverError, type LeaseRequest } from './owner';

export interface Lease {
  /** Aborted by Stop, and with the signal that was given. */
  signal: AbortSignal;
  release(): void;
}

/** What a person does on the stage. The input waits for the listeners of `down` and `key`; `gesture` comes when it is over. */
export type ManualEvent =
  | { type: 'down'; phone: Phone; point: Point<'input'> }
  /** Text has no key code. */
  | { type: 'key'; phone: Phone; keyCode: number | null }
  | {
      type: 'gesture';
      phone: Phone;
      action: string;
      args: Record<string, unknown>;
      /** As it is logged, without what was typed. */
      caption: string;
      result: Pick<StepResult, 'targets' | 'durationMs' | 'sentAt'>;
    };

export type Approval = Pick<OperatorRequest, 'serial' | 'text'> &
  Partial<Pick<OperatorRequest, 'stepId' | 'detail' | 'warnings'>> & { hazard: Hazard | null };

interface Call {
  controller: AbortController;
  serial: string | null;
  /** It acts on the phone, and not for the person in the window. */
  yields: boolean;
}

/** Who may drive each device, what needs approval, and Stop. */
export class Control {
  readonly operator = new OperatorRequests(() => this.#publish());
  readonly nodeNumbers = new NodeNumbers();
  readonly #owners = new Map<string, DeviceOwner>();
  readonly #calls = new Set<Call>();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #manualListeners = new Set<(event: ManualEvent) => unknown>();
  readonly #needs: { bus: Bus; settings: Settings; hasWindow(): boolean };

  constructor(needs: { bus: Bus; settings: Settings; hasWindow(): boolean }) {
    this.#needs = needs;
    this.#publish();
  }

  get mode(): ControlMode {
    return this.#needs.settings.get(controlSettings).mode;
  }

  stateOf(serial: string): DeviceControl {
    return this.#owner(serial).state;
  }

  /** Makes a call stoppable, checks who owns the phone when it asks for one, and gates it by its risk. */
  readonly guard = async (
    command: { spec: CommandSpec; handle(args: unknown, context: CommandContext): unknown },
    args: unknown,
    context: CommandContext,
  ): Promise<unknown> => {
    const { spec } = command;
    const { step: isStep = false, needsModel } = spec.traits ?? {};
    const touches = spec.risk !== 'read' && spec.risk !== 'host';
    // A person's live input must reach its handler in the order it came, so nothing is awaited on this path.
    if (!touches && !isStep && !needsModel) return command.handle(args, context);

    const { operator: byOperator, unattended } = policyOf(context);
    const call: Call = { controller: sharedAbort(), serial: null, yields: touches && !byOperator };
    const { signal } = call.controller;
    const abort = (): void => call.controller.abort(context.signal.reason);
    const passesGate = !isStep && (hazardOf(spec) !== null || (touches && unattended));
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
        if (touches) leave ??= this.#owner(phone.serial).admit(context);
        if (touches && isStep && byOperator) this.touched(phone.serial);
        if (passesGate)
          await (approval ??= this.#approveCommand(
            spec,
            args as Record<string, unknown>,
            phone.serial,
            guarded,
          ));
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
    args: Record<string, unknown>,
    serial: string,
    context: CommandContext,
  ): Promise<void> {
    const hazard = hazardOf(spec);
    const approval = {
      serial,
      text: captionOf(spec, args),
      detail: spec.caption ? null : JSON.stringify(args),
      stepId: context.step?.stepId,
      hazard,
    };
    if ((await this.approve(approval, context)) === 'skipped') {
      throw new TapscopeError('declined', `The operator declined ${spec.name}.`);
    }
    if (!policyOf(context).operator) await this.ready(serial, context.signal);
  }

  /** Passes the gate, asking the operator where the rules say so. Throws when there is nobody to ask. */
  async approve({ hazard, ...request }: Approval, caller: Caller): Promise<'free' | 'approved' | 'skipped'> {
    const policy = policyOf(caller);

    const decision = decide({ mode: this.mode, hazard, policy, hasWindow: this.#needs.hasWindow() });
    if (decision === 'go') return 'free';
    if (decision === 'refuse' && hazard) throw refusal(request.text, hazard, policy);
    const reason = policy.operator && hazard?.isDeclared ? null : hazard?.reason;
    const about = { actor: caller.actor, reason, guarded: hazard !== null };
    const answer = await this.operator.ask({ ...request, ...about, kind: 'approval' }, caller.signal);
    return answer.decision === 'approve' ? 'approved' : 'skipped';
  }

  /** Gives a run the device until it is released. */
  acquire(request: LeaseRequest): Lease {
    const owner = this.#owner(request.serial);
    if (owner.lease) throw owner.busyError();
    if (owner.takenOver && (request.surface ?? 'window') !== 'window') throw takenOverError();
    const lease = { ...request, controller: sharedAbort() };
    Object.assign(owner, { lease, takenOver: false, paused: false });
    this.#publish();
    return {
      signal: AbortSignal.any([request.signal, lease.controller.signal]),
      release: () => {
        if (owner.lease !== lease) return;
        Object.assign(owner, {
          lease: null,
          paused: false,
          takenOver: owner.takenOver && isOutside(lease.surface),
        });
        this.#publish();
      },
    };
  }

  /** Waits while the device is paused or taken over. Resolves to whether it had to. */
  async ready(serial: string, signal: AbortSignal): Promise<boolean> {
    const owner = this.#owner(serial);
    let waited = false;
    while (owner.paused || owner.takenOver) {
      waited = true;
      await once(this.#changes, 'change', { signal });
    }
    signal.throwIfAborted();
    return waited;
  }

  pause(serial: string, paused: boolean): void {
    const owner = this.#owner(serial);
    owner.paused = paused && owner.driven;
    this.#publish();
  }

  /** A run waits for the hand-back. Any other call that is acting ends now, and later ones are refused. */
  takeOver(serial: string): void {
    const owner = this.#owner(serial);
    if (owner.takenOver || owner.lease?.actor === 'person') return;
    owner.takenOver = true;
    for (const call of owner.lease ? [] : this.#calls) {
      if (call.serial === serial && call.yields && owner.driven) call.controller.abort(takenOverError());
    }
    this.#publish();
  }

  /** A person touched the stage. That takes the device only when somebody else was driving it. */
  touched(serial: string): void {
    const owner = this.#owner(serial);
    owner.touchedAt = monotonicNow();
    if (owner.driven) this.takeOver(serial);
  }

  handBack(serial: string): void {
    Object.assign(this.#owner(serial), { takenOver: false, paused: false, touchedAt: 0 });
    this.#publish();
  }

  /** An outside agent claims the device, or gives it up. Neither overrides the person in the window. */
  claim(serial: string, caller: Caller, claimed: boolean): void {
    if (claimed) this.#owner(serial).admit(caller)();
    else this.#owner(serial).releaseCaller();
  }

  /** Ends every run and call on one device, or on all. Returns how many there were. */
  stop(serial?: string): number {
    const controllers = [...this.#calls]
      .filter((call) => serial === undefined || call.serial === null || call.serial === serial)
      .map(({ controller }) => controller);
    for (const [name, owner] of this.#owners) {
      if (serial !== undefined && name !== serial) continue;
      if (owner.lease) controllers.push(owner.lease.controller);
      // An outside agent would simply call again, so it is kept out until the person hands back.
      if (owner.drivenFromOutside && this.#needs.hasWindow()) owner.takenOver = true;
      owner.paused = false;
    }
    for (const controller of controllers) controller.abort();
    this.#publish();
    return controllers.length;
  }

  onManual(listener: (event: ManualEvent) => unknown): Unsubscribe {
    this.#manualListeners.add(listener);
    return () => this.#manualListeners.delete(listener);
  }

  async reportManual(event: ManualEvent): Promise<void> {
    await Promise.all([...this.#manualListeners].map((listener) => listener(event)));
  }

  /** Input to a device is sent one action at a time, or two callers' fingers would make one gesture. */
  inTurn(serial: string, send: () => Promise<void>): Promise<void> {
    return this.#owner(serial).sending(send);
  }

  #owner(serial: string): DeviceOwner {
    const owner = this.#owners.get(serial) ?? new DeviceOwner(serial, () => this.#publish());
    this.#owners.set(serial, owner);
    return owner;
  }

  #publish(): void {
    const devices = [...this.#owners.values()].map(({ state }) => state);
    this.#needs.bus.publish(controlState, {
      devices: devices.filter(({ driver, takenOver }) => driver !== null || takenOver),
      requests: this.operator.requests,
      planned: this.operator.planned,
    });
    this.#changes.emit('change');
  }
}
