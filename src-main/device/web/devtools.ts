/** The DevTools protocol over ADB streams. No port opens on this computer. */
import { EventEmitter, once } from 'node:events';
import { Agent, get, type IncomingMessage } from 'node:http';
import { Duplex, Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping';
import pLimit from 'p-limit';
import { WebSocket } from 'ws';
import { z } from 'zod';
import type { AdbLink, DeviceSocket } from '@main/adb/link';
import { logged } from '@main/support/debug-log';
import type { Bounds } from '@shared/geometry/spaces';

type Commands = ProtocolMapping.Commands;
type Events = {
  [Name in keyof ProtocolMapping.Events]: [ProtocolMapping.Events[Name][0], sessionId?: string];
};

const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
const HEARTBEAT_MS = 200;

const listSchema = z.array(
  z.object({ id: z.string(), type: z.string(), title: z.string(), description: z.string().default('') }),
);
const viewSchema = z.object({
  attached: z.boolean(),
  visible: z.boolean(),
  screenX: z.int(),
  screenY: z.int(),
  // A view without a size leaves these out.
  width: z.int().default(0),
  height: z.int().default(0),
});

export interface ListedPage {
  id: string;
  title: string;
  /** A browser does not say where its tabs are, nor which one shows. */
  view: Bounds | 'hidden' | 'unknown';
}

function viewOf(description: string): ListedPage['view'] {
  if (!description.startsWith('{')) return 'unknown';
  const view = viewSchema.safeParse(JSON.parse(description)).data;
  if (!view?.attached || !view.visible || view.width * view.height === 0) return 'hidden';
  return [view.screenX, view.screenY, view.screenX + view.width, view.screenY + view.height];
}

/** ADB can wait a round trip after each write, so all that is written in one turn of the event loop goes as one. */
function asStream(opening: Promise<DeviceSocket>): Duplex {
  const send = (chunks: Buffer[]): Promise<void> =>
    opening.then((socket) => socket.write(Buffer.concat(chunks)));
  let unsent: Buffer[] = [];
  const inTurn = pLimit(1);
  const stream = new Duplex({
    allowHalfOpen: false,
    read() {},
    write(chunk: Buffer, _encoding, done) {
      if (unsent.push(chunk) === 1) {
        inTurn(() => setImmediate().then(() => send(unsent.splice(0)))).catch(
          (error: Error) => void stream.destroy(error),
        );
      }
      done();
    },
    destroy(error, done) {
      unsent = [];
      opening.then((socket) => socket.close()).catch(logged('close a late web socket'));
      done(error);
    },
  });
  opening.then(
    (socket) =>
      Readable.from(socket.readable)
        .on('data', (chunk: Uint8Array) => stream.push(chunk))
        .on('end', () => stream.push(null))
        .on('error', (error) => stream.destroy(error)),
    (error: Error) => stream.destroy(error),
  );
  // What Node's HTTP agent asks of a socket that it keeps.
  return Object.assign(stream, { setKeepAlive() {}, setTimeout() {}, ref() {}, unref() {} });
}

/** One page's WebSocket. The sessions of its frames share it. */
export class DevToolsConnection extends EventEmitter<Events> {
  readonly #socket: WebSocket;
  readonly #opened: Promise<unknown>;
  readonly #pending = new Map<number, { sessionId?: string; settle(reply: Reply): void }>();
  readonly #stream: Duplex;
  #nextId = 1;

  constructor(stream: Duplex, pageId: string) {
    super();
    const socket = new WebSocket(`ws://localhost/devtools/page/${encodeURIComponent(pageId)}`, {
      createConnection: (() => stream) as never,
      maxPayload: MAX_MESSAGE_BYTES,
      perMessageDeflate: false,
    });
    this.#stream = stream.setMaxListeners(0);
    this.#socket = socket;
    this.#opened = once(socket, 'open');
    this.#opened.catch(() => {});
    socket.on('error', logged('talk to a web page'));
    socket.on('message', (data: Buffer) => {
      try {
        this.#receive(JSON.parse(data.toString()) as Reply);
      } catch (error) {
        socket.emit('error', error);
        socket.terminate();
      }
    });
    socket.on('close', () => this.#abandon(() => true));
    // Chromium never answers what a frame had been asked before it went.
    this.on('Target.detachedFromTarget', ({ sessionId }) => this.#abandon((asked) => asked === sessionId));
  }

  get isClosed(): boolean {
    return this.#socket.readyState > WebSocket.OPEN;
  }

  async send<Method extends keyof Commands>(
    method: Method,
    params?: Commands[Method]['paramsType'][0],
    sessionId?: string,
  ): Promise<Commands[Method]['returnType']> {
    await this.#opened;
    if (this.isClosed) throw new Error('The page has closed.');
    const id = this.#nextId++;
    const { result, error } = await new Promise<Reply>((settle) => {
      this.#pending.set(id, { sessionId, settle });
      this.#socket.send(JSON.stringify({ id, method, params, sessionId }));
    });
    if (error) throw new Error(`${method}: ${error.message}`);
    return result as Commands[Method]['returnType'];
  }

  /** Until `work` ends, tells of all that arrives, and asks what the app can answer without its page. */
  async whileAlive(work: Promise<unknown>, onAlive: () => void): Promise<void> {
    const ended = work.then(
      () => true,
      () => true,
    );
    this.#stream.on('data', onAlive);
    void ended.then(() => this.#stream.off('data', onAlive));
    while (!(await Promise.race([ended, sleep(HEARTBEAT_MS, false)])))
      await this.send('Target.getTargetInfo').catch(logged('ask whether a web page lives'));
  }

  close(): void {
    this.#socket.terminate();
  }

  #receive(reply: Reply): void {
    if (reply.id === undefined)
      return void (this as EventEmitter).emit(reply.method ?? '', reply.params, reply.sessionId);
    this.#pending.get(reply.id)?.settle(reply);
    this.#pending.delete(reply.id);
  }

  #abandon(isGone: (sessionId?: string) => boolean): void {
    for (const [id, { sessionId }] of this.#pending)
      if (isGone(sessionId)) this.#receive({ id, error: { message: 'The page has closed.' } });
  }
}

interface Reply {
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: unknown;
  sessionId?: string;
}

/** An app's abstract socket, such as `webview_devtools_remote_4211`. */
export class DevToolsSocket {
  readonly name: string;
  readonly #connect: () => Duplex;
  /** It keeps its stream open, which saves a round trip on every listing. */
  readonly #agent = new Agent({ keepAlive: true });

  constructor(adb: Pick<AdbLink, 'open'>, name: string) {
    this.name = name;
    this.#connect = () => asStream(adb.open(`localabstract:${name}`));
    this.#agent.createConnection = this.#connect;
  }

  async pages(): Promise<ListedPage[]> {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      // Chromium refuses any host but localhost or an IP address.
      get({ host: 'localhost', path: '/json', agent: this.#agent }, resolve).on('error', reject);
    });
    return listSchema
      .parse(await json(response))
      .filter(({ type }) => type === 'page')
      .map(({ id, title, description }) => ({ id, title, view: viewOf(description) }));
  }

  connect(pageId: string): DevToolsConnection {
    return new DevToolsConnection(this.#connect(), pageId);
  }

  close(): void {
    this.#agent.destroy();
  }
}
