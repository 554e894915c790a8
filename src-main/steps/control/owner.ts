import pLimit from 'p-limit';
import { monotonicNow } from '@shared/clock';
import type { DeviceControl } from '@shared/commands/control';
import { TapscopeError } from '@shared/errors';
import type { Actor } from '@shared/events';
import type { Caller } from '../caller';

/** An outside agent thinks between its calls, and owns the device for this long after each. */
const lingerMs = 30_000;

/** An outside agent may not cut in this soon after the person's last touch, even when it was not driving. */
const handsOnMs = 2000;

const callerTitles = { cli: 'Command line', mcp: 'MCP agent', http: 'HTTP client', window: 'Console' };

export interface LeaseRequest {
  serial: string;
  title: string;
  /** `person` for a recording, which the person drives. */
  actor: Actor;
  runId: string | null;
  signal: AbortSignal;
  /** Where the run was started. Only the window may start one while the person has control. */
  surface?: Caller['surface'];
}

export function isOutside(surface: Caller['surface'] | undefined): boolean {
  return surface === 'mcp' || surface === 'http';
}

export function takenOverError(): TapscopeError {
  return new TapscopeError('taken-over', 'A person has taken control of this device in the console.', {
    cure: 'Wait until they press Hand back.',
  });
}

/** Who owns one device: a run, a caller from outside the window, or the person who took over. */
export class DeviceOwner {
  lease: (LeaseRequest & { controller: AbortController }) | null = null;
  takenOver = false;
  paused = false;
  touchedAt = 0;
  readonly sending = pLimit(1);
  #caller: Pick<Caller, 'actor' | 'surface'> | null = null;
  #calls = 0;
  #linger: NodeJS.Timeout | undefined;
  readonly #serial: string;
  readonly #changed: () => void;

  constructor(serial: string, changed: () => void) {
    this.#serial = serial;
    this.#changed = changed;
  }

  get state(): DeviceControl {
    const caller = this.#caller && {
      ...this.#caller,
      title: callerTitles[this.#caller.surface],
      runId: null,
    };
    const driver = this.lease ?? caller;
    return {
      serial: this.#serial,
      driver: driver && { actor: driver.actor, title: driver.title, runId: driver.runId },
      takenOver: this.takenOver,
      paused: this.paused,
    };
  }

  /** Whether a touch on the stage would take the device from somebody. */
  get driven(): boolean {
    return this.lease ? this.lease.actor !== 'person' : this.#caller !== null;
  }

  get drivenFromOutside(): boolean {
    return isOutside((this.lease ?? this.#caller)?.surface);
  }

  busyError(): TapscopeError {
    return new TapscopeError('busy', `${this.#serial} is in use by "${this.lease?.title}".`, {
      cure: 'Wait for it to end, or stop it.',
    });
  }

  /** Lets a call act on the device or throws the reason why not. Returns what ends the call. */
  admit({ actor, surface, events }: Caller): () => void {
    const nothing = (): void => {};
    if (this.lease && events?.runId === this.lease.runId) return nothing;
    if (this.takenOver) {
      if (surface === 'window') return nothing;
      throw takenOverError();
    }
    if (this.lease && (this.lease.actor !== 'person' || actor !== 'person')) throw this.busyError();
    if (surface === 'window') return nothing;
    if (isOutside(surface) && monotonicNow() - this.touchedAt < handsOnMs) {
      throw new TapscopeError('taken-over', 'A person is using this device in the console.', {
        cure: 'Try again in a few seconds.',
      });
    }

    clearTimeout(this.#linger);
    this.#calls++;
    if (this.#caller?.surface !== surface) {
      this.#caller = { actor, surface };
      this.#changed();
    }
    return () => {
      if (--this.#calls > 0) return;
      if (isOutside(surface)) this.#linger = setTimeout(() => this.releaseCaller(), lingerMs).unref();
      else this.releaseCaller();
    };
  }

  releaseCaller(): void {
    clearTimeout(this.#linger);
    this.#caller = null;
    if (!this.lease) this.paused = false;
    this.#changed();
  }
}
