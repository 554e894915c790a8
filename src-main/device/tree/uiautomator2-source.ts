import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { AdbLink } from '@main/adb/link';
import { temporaryPath } from '@main/adb/temporary-files';
import { logFailure, logged } from '@main/support/debug-log';
import { monotonicNow } from '@shared/clock';
import { describeError, TapscopeError } from '@shared/errors';
import { failedTree } from '@shared/tree/model';
import { isToast } from '@shared/tree/nodes';
import { arrangeWindows } from '@shared/tree/windows';
import { stopApp } from '../apps/lifecycle';
import { requestJson, type DeviceRequest } from './device-http';
import { findHolder, heldReason } from './holder';
import { parsePhoneTree } from './parse-job';
import { keepRotationLock } from './rotation-lock';
import type { SourceTree, Source } from './source';
import { type Toasts, withToasts } from './toasts';
import { hasServer, installServer, SERVER_PACKAGE, TEST_PACKAGE } from './uiautomator2-install';
import { WindowOrder } from './window-list';

const PORT = 6790;
const START_TIMEOUT_MS = 30_000;
/** The server looks for a root window for ten seconds. */
const REQUEST_TIMEOUT_MS = 15_000;
/** The server drops deeper nodes without a word. Its default is 70. */
const MAX_DEPTH = 200;

const replySchema = z.object({ sessionId: z.string().nullish(), value: z.unknown().optional() });
const settingsSchema = z.object({ currentDisplayId: z.number() });
const errorSchema = z.object({ error: z.string(), message: z.string().default('') });

interface Instrumentation {
  controller: AbortController;
  ended: Promise<void>;
  running: boolean;
  output: string;
}

/** Appium's UiAutomator2 server: fast, and it does not wait for the screen to rest. */
export class UiAutomator2Source implements Source {
  readonly #adb: AdbLink;
  readonly #toasts: Toasts;
  readonly #order: WindowOrder;
  /** It has the rotation that the server found. */
  #firstXml = '';
  #instrumentation: Instrumentation | null = null;
  #session: string | null = null;
  #displayId: number | null = null;
  #apiLevel = 0;
  /** The path of a file whose name holds the server's process id, for `endOrphanedServer`. */
  #marker: Promise<string | null> | undefined;
  /** False after an exchange broke off: the next reading starts a new server. */
  #healthy = false;

  constructor(adb: AdbLink, toasts: Toasts) {
    this.#adb = adb;
    this.#toasts = toasts;
    this.#order = new WindowOrder(adb);
  }

  get running(): boolean {
    return this.#instrumentation?.running === true;
  }

  /** It needs neither keys nor the clipboard. A failure before the request has changed nothing. */
  async setText(text: string, replace: boolean, signal: AbortSignal): Promise<void> {
    try {
      if (!this.#healthy || !this.running) await this.#start(signal);
      if (this.#displayId !== 0) await this.#configure(0, signal);
    } catch (cause) {
      signal.throwIfAborted();
      throw new TapscopeError('text-refused', `${describeError(cause)} Nothing was typed.`, { cause });
    }
    await this.#call('POST', `/session/${this.#session}/keys`, signal, { text, replace });
  }

  async read(displayId: number, signal: AbortSignal): Promise<SourceTree> {
    if (!this.#healthy || !this.running) await this.#start(signal);
    // Before Android 11 the server takes the setting and still reads the default display.
    if (displayId !== 0 && this.#apiLevel < 30) {
      return failedTree(`UiAutomator2 cannot serve display ${displayId} before Android 11. Use the picture.`);
    }
    if (this.#displayId !== displayId) await this.#configure(displayId, signal);
    if (this.#displayId !== displayId) {
      return failedTree(
        `UiAutomator2 cannot serve display ${displayId}, which apps cannot see. Use the picture.`,
      );
    }
    const capturedAt = monotonicNow();
    const { value } = await this.#call('GET', `/session/${this.#session}/source`, signal);
    const xml = typeof value === 'string' ? value : '';
    this.#adb.onOutput?.(['uiautomator2', 'source'], xml);
    this.#firstXml ||= xml.slice(0, 500);
    const parsed = await parsePhoneTree(xml, signal);
    const roots = parsed.nodes.filter(({ parent }) => parent === null);
    // The server lists a toast as a root for 3.5 s.
    const toasts = roots.filter(isToast).map(({ text }) => text);
    for (const text of toasts) if (!this.#toasts.showing.includes(text)) this.#toasts.add(text);
    const windows = roots.filter((root) => !isToast(root)).map((root) => ({ root }));
    const { nodes } = await this.#order.place(arrangeWindows(parsed.nodes, windows), displayId);
    const tree = { ...parsed, nodes: withToasts(nodes, toasts), capturedAt };
    if (!tree.nodes.some((node) => node.depth + 1 >= MAX_DEPTH)) return tree;
    const reason = `UiAutomator2 stops at ${MAX_DEPTH} levels, so deeper nodes may be missing. Choose the basic tree source.`;
    return { ...tree, status: 'truncated', reason };
  }

  /** Gives UiAutomation back. Deleting the session ends the server, and works on our own session alone. */
  async release(): Promise<void> {
    const instrumentation = this.#instrumentation;
    if (this.#adb.connected) {
      if (this.#session) {
        const restore = await keepRotationLock(this.#adb).catch(logged('read the rotation lock', null));
        const signal = AbortSignal.timeout(3000);
        await this.#call('DELETE', `/session/${this.#session}`, signal).catch(
          logged('end the UiAutomator2 session'),
        );
        await Promise.race([instrumentation?.ended, sleep(2000, undefined, { ref: false })]);
        await restore?.(this.#firstXml).catch(logged('restore the rotation lock'));
      }
      // While our command runs, the server is ours: another's start would have ended the command.
      if (instrumentation?.running) {
        await stopApp(this.#adb, SERVER_PACKAGE, AbortSignal.timeout(3000)).catch(
          logged('stop the UiAutomator2 server'),
        );
      }
      this.#session = null;
    }
    instrumentation?.controller.abort();
    await instrumentation?.ended;
    this.#instrumentation = null;
    this.#displayId = null;
    this.#firstXml = '';
    const marker = await this.#marker;
    this.#marker = undefined;
    if (marker) await this.#adb.discard(marker);
  }

  async #mark(): Promise<string> {
    const path = temporaryPath(`server${await serverProcess(this.#adb)}`);
    await this.#adb.run(['touch', path], { timeoutMs: 3000 });
    return path;
  }

  async #start(signal: AbortSignal): Promise<void> {
    await this.release();
    const [sdk, client, answers, installed] = await Promise.all([
      this.#adb.run(['getprop', 'ro.build.version.sdk'], { signal }),
      findHolder(this.#adb, signal),
      this.#answers(signal),
      hasServer(this.#adb, signal),
    ]);
    this.#apiLevel = Number(sdk.stdout);
    if (this.#apiLevel > 0 && this.#apiLevel < 26) {
      throw new TapscopeError('unsupported', 'UiAutomator2 needs Android 8.', {
        cure: 'Choose another tree source.',
      });
    }
    // Installing or starting would end a running server, which may be the user's own test suite.
    const holder = client ?? (answers ? { name: `a server on port ${PORT}`, isDump: false } : null);
    if (holder) throw new TapscopeError('uiautomation-held', heldReason(holder));
    if (!installed) await installServer(this.#adb, signal);

    const instrumentation = (this.#instrumentation = this.#instrument());
    try {
      const deadline = monotonicNow() + START_TIMEOUT_MS;
      while (!(await this.#answers(signal))) {
        if (!instrumentation.running || monotonicNow() > deadline) throw startFailure(instrumentation);
        await sleep(50, undefined, { signal });
      }
      const { sessionId } = await this.#call('POST', '/session', signal, { capabilities: {} });
      if (!sessionId) throw startFailure(instrumentation);
      this.#session = encodeURIComponent(sessionId);
      this.#healthy = true;
      this.#marker = this.#mark().catch(logged('mark the UiAutomator2 server', null));
    } catch (error) {
      await this.release();
      throw error;
    }
  }

  #instrument(): Instrumentation {
    const controller = new AbortController();
    const words = [
      ...['am', 'instrument', '-w', '-e', 'disableAnalytics', 'true'],
      // Otherwise TalkBack and other accessibility services stop while the server runs.
      ...['-e', 'DISABLE_SUPPRESS_ACCESSIBILITY_SERVICES', 'true'],
      `${TEST_PACKAGE}/androidx.test.runner.AndroidJUnitRunner`,
    ];
    const drain = async (): Promise<void> => {
      for await (const chunk of this.#adb.stream(words, controller.signal)) {
        instrumentation.output = (instrumentation.output + Buffer.from(chunk).toString()).slice(0, 2000);
      }
    };
    const ended = drain()
      .catch(logged('run the UiAutomator2 server'))
      .then(() => void (instrumentation.running = false));
    const instrumentation: Instrumentation = { controller, ended, running: true, output: '' };
    return instrumentation;
  }

  async #configure(displayId: number, signal: AbortSignal): Promise<void> {
    this.#displayId = null;
    const settings = {
      waitForIdleTimeout: 0,
      snapshotMaxDepth: MAX_DEPTH,
      enableMultiWindows: true,
      currentDisplayId: displayId,
    };
    const path = `/session/${this.#session}/appium/settings`;
    await this.#call('POST', path, signal, { settings });
    if (displayId === 0) return void (this.#displayId = 0);
    // The server reports success for a display that it does not know, and goes on reading the former one.
    const inEffect = settingsSchema.safeParse((await this.#call('GET', path, signal)).value).data;
    if (inEffect?.currentDisplayId === displayId) this.#displayId = displayId;
  }

  async #answers(signal: AbortSignal): Promise<boolean> {
    try {
      await this.#call('GET', '/status', AbortSignal.any([signal, AbortSignal.timeout(2000)]));
      return true;
    } catch (error) {
      logFailure('reach the UiAutomator2 server', error);
      signal.throwIfAborted();
      return false;
    }
  }

  async #call(
    method: DeviceRequest['method'],
    path: string,
    stop: AbortSignal,
    body?: unknown,
  ): Promise<z.output<typeof replySchema>> {
    const timeout = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    let reply: z.output<typeof replySchema>;
    try {
      const signal = AbortSignal.any([stop, timeout]);
      reply = replySchema.parse(await requestJson(this.#adb, { port: PORT, method, path, body, signal }));
    } catch (cause) {
      stop.throwIfAborted();
      this.#healthy = false;
      if (cause instanceof TapscopeError) throw cause;
      const problem = timeout.aborted ? 'did not answer in 15 s' : 'gave no readable answer';
      throw new TapscopeError('uiautomator2', `The UiAutomator2 server ${problem}.`, {
        cure: 'Read again.',
        cause,
      });
    }
    const failure = errorSchema.safeParse(reply.value).data;
    if (!failure) return reply;
    if (failure.error === 'invalid session id') {
      // Somebody has opened a session of their own on the server, so it is no longer ours to end.
      this.#session = null;
      this.#instrumentation = null;
    }
    const message = `The UiAutomator2 server said: ${failure.error}: ${failure.message.slice(0, 240)}`;
    throw new TapscopeError('uiautomator2', message, { cure: 'Read again, or choose another tree source.' });
  }
}

async function serverProcess(adb: AdbLink): Promise<number> {
  return Number.parseInt((await adb.run(['pidof', SERVER_PACKAGE], { timeoutMs: 3000 })).stdout) || 0;
}

/** The server can outlive a killed Tapscope, with its ports open. One with another process id is not ours. */
export async function endOrphanedServer(adb: AdbLink, leftOverFiles: string[]): Promise<void> {
  const orphans = leftOverFiles.map((name) => Number(/\.server(\d+)$/.exec(name)?.[1])).filter(Boolean);
  if (orphans.length > 0 && orphans.includes(await serverProcess(adb))) await stopApp(adb, SERVER_PACKAGE);
}

function startFailure({ running, output }: Instrumentation): TapscopeError {
  if (output.includes('already registered')) return new TapscopeError('uiautomation-held', heldReason(null));
  const how = running
    ? 'did not answer in 30 s'
    : `ended at once: ${JSON.stringify(output.trim().slice(0, 240))}`;
  return new TapscopeError('uiautomator2', `The UiAutomator2 server ${how}.`, {
    cure: 'Choose another tree source.',
  });
}
