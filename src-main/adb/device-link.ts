import { once } from 'node:events';
import { monotonicNow } from '@shared/clock';
import type { DeviceInfo, DeviceState, Transport } from '@shared/devices';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { logFailure } from '@main/support/debug-log';
import type { Connection, DialOptions } from './connection';
import type { AdbLink, DeviceSocket, ShellOptions, ShellResult, TransferOptions } from './link';
import { disconnectedError, isTrouble, troubleError } from './problems';
import { Session } from './session';
import { shellLine } from './shell';
import { Changes, sharedAbort, within } from '@main/support/waiting';

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 1000;
/** How long a call waits for somebody to accept the prompt on the phone. */
const PROMPT_MS = 10_000;
/** The commands of one action share an answer. Switching the user takes longer than this. */
const USER_MS = 3000;

export type Dial = (options: DialOptions) => Promise<Connection>;

/** Keeps one device connected, by whichever transport has it, until closed. */
export class DeviceLink implements AdbLink {
  readonly serial: string;
  readonly changes = new Changes();
  onOutput: AdbLink['onOutput'] = null;
  readonly #dial: Dial;
  readonly #closing = sharedAbort();
  readonly #leftovers = new Set<string>();
  readonly #running: Promise<void>;
  #session: Session | undefined;
  #failure: TapscopeError | undefined;
  #promptedAt: number | undefined;
  #model: string | null = null;
  #transport: Transport | null = null;
  #user: { id: number | null; at: number } | undefined;
  #attempts = 0;
  #hurried = false;

  constructor(serial: string, dial: Dial) {
    this.serial = serial;
    this.#dial = dial;
    this.#running = this.#keepConnected();
  }

  get connected(): boolean {
    return this.#session?.lost.aborted === false;
  }

  get askedForKey(): boolean {
    return this.#session?.connection.askedForKey === true;
  }

  get everConnected(): boolean {
    return this.#transport !== null;
  }

  get info(): DeviceInfo {
    const failure = this.connected ? undefined : this.#failure;
    let state: DeviceState = this.connected ? 'ready' : 'connecting';
    if (failure) state = isTrouble(failure.code) ? failure.code : 'offline';
    const problem = failure ? { message: failure.message, cure: failure.cure ?? '' } : null;
    return { serial: this.serial, state, model: this.#model, transport: this.#transport, problem };
  }

  async whenConnected(signal?: AbortSignal): Promise<void> {
    await this.changes.until(() => this.connected, Infinity, signal, this.#closing.signal);
  }

  /** Tries now, and throws the reason if that attempt fails. */
  async ensureConnected(promptMs = PROMPT_MS): Promise<void> {
    if (this.connected) return;
    const attempt = this.#attempts;
    this.hurry();
    const isOver = (): boolean => this.connected || this.#attempts > attempt;
    await this.changes.until(
      () => isOver() || this.#promptedAt !== undefined,
      Infinity,
      this.#closing.signal,
    );
    const patience = (this.#promptedAt ?? 0) + promptMs - monotonicNow();
    if (patience > 0) await this.changes.until(isOver, patience, this.#closing.signal);
    if (!this.connected) throw this.#failure ?? disconnectedError(this.serial);
  }

  /** Cuts short the pause before the next attempt. */
  hurry(): void {
    if (this.connected) return;
    this.#hurried = true;
    this.changes.announce();
  }

  /** Gives up this connection, so that a better transport can take over. */
  redial(): void {
    this.#session?.drop();
  }

  async run(words: string[], options: ShellOptions = {}): Promise<ShellResult> {
    const began = performance.now();
    const result = await this.#current().run(shellLine(words), `"${words[0]}"`, options);
    this.onOutput?.(words, result.stdout + result.stderr, performance.now() - began);
    return result;
  }

  async runLine(line: string, options: ShellOptions = {}): Promise<ShellResult> {
    return await this.#current().run(line, 'the command', options);
  }

  async *stream(
    words: string[],
    signal: AbortSignal,
    env: Record<string, string> = {},
    stdin?: AsyncIterable<Uint8Array>,
  ): AsyncGenerator<Uint8Array> {
    const assignments = Object.entries(env).map(([name, value]) => `${name}=${shellLine([value])} `);
    yield* this.#current().stream(assignments.join('') + shellLine(words), signal, stdin);
  }

  async push(
    path: string,
    content: Uint8Array | AsyncIterable<Uint8Array>,
    options: TransferOptions = {},
  ): Promise<void> {
    await this.#current().push(path, content, options);
  }

  async *pull(path: string, options: TransferOptions = {}): AsyncGenerator<Uint8Array> {
    yield* this.#current().pull(path, options);
  }

  async open(service: string): Promise<DeviceSocket> {
    return await this.#current().open(service);
  }

  async currentUser(signal?: AbortSignal): Promise<number | null> {
    if (!this.#user || monotonicNow() - this.#user.at > USER_MS) {
      const said = (await this.run(['am', 'get-current-user'], { signal })).stdout.trim();
      this.#user = { id: /^\d+$/.test(said) ? Number(said) : null, at: monotonicNow() };
    }
    return this.#user.id;
  }

  async discard(path: string): Promise<void> {
    this.#leftovers.add(path);
    await this.#remove([path]);
  }

  async close(): Promise<void> {
    await within(1000, this.#remove([...this.#leftovers]), () => {});
    this.#closing.abort(disconnectedError(this.serial));
    this.#session?.drop();
    await this.#running;
  }

  #current(): Session {
    if (this.#session && this.connected) return this.#session;
    throw this.#failure && this.#failure.code !== 'offline' ? this.#failure : disconnectedError(this.serial);
  }

  async #remove(paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    try {
      await this.run(['rm', '-f', ...paths], { timeoutMs: 3000 });
      for (const path of paths) this.#leftovers.delete(path);
    } catch (error) {
      // They stay on the list for the next connection.
      logFailure('remove temporary files', error);
    }
  }

  async #keepConnected(): Promise<void> {
    const { signal } = this.#closing;
    let pause = FIRST_RETRY_MS;
    while (!signal.aborted) {
      const began = monotonicNow();
      await this.#connectOnce(signal);
      pause = monotonicNow() - began > LAST_RETRY_MS ? FIRST_RETRY_MS : Math.min(pause * 2, LAST_RETRY_MS);
      this.#promptedAt = undefined;
      this.#hurried = false;
      this.#attempts++;
      this.changes.announce();
      await this.changes.until(() => this.#hurried, pause, signal).catch(() => {});
    }
  }

  async #connectOnce(signal: AbortSignal): Promise<void> {
    const onPrompt = (): void => {
      this.#promptedAt = monotonicNow();
      this.#failure = troubleError('unauthorised', this.serial);
      this.changes.announce();
    };
    let connection: Connection;
    try {
      connection = await this.#dial({ signal, onPrompt });
    } catch (error) {
      this.#failure =
        error instanceof TapscopeError
          ? error
          : troubleError('offline', this.serial, toErrorInfo(error).message);
      return;
    }
    if (!signal.aborted) {
      const session = new Session(this.serial, connection);
      const lost = once(session.lost, 'abort');
      this.#session = session;
      this.#model = connection.adb.banner.model || this.#model;
      this.#transport = connection.transport;
      this.#failure = undefined;
      this.changes.announce();
      void this.#remove([...this.#leftovers]);
      await lost;
      this.#failure = session.lost.reason as TapscopeError;
      this.changes.announce();
    }
    await connection.close();
  }
}
