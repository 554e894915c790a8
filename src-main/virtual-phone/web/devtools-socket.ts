import { createServer } from 'node:http';
import pLimit from 'p-limit';
import { type WebSocket, WebSocketServer } from 'ws';
import { type AdbStream, asSocket } from '../adbd/stream';
import type { WebView } from './web-view';

export interface SocketOwner {
  /** A browser describes no views. */
  isBrowser: boolean;
  views(): WebView[];
  /** Resolves once the socket may answer. */
  awake(): Promise<void>;
}

function describe({ contents, place }: WebView, isBrowser: boolean): object {
  const [screenX, screenY, right, bottom] = place.bounds;
  const size = { width: right - screenX, height: bottom - screenY };
  const view = { attached: true, empty: false, screenX, screenY, ...size, visible: place.visible };
  return {
    description: isBrowser ? '' : JSON.stringify(view),
    id: String(contents.id),
    title: contents.getTitle(),
    type: 'page',
    url: contents.getURL(),
    webSocketDebuggerUrl: `ws://localhost/devtools/page/${contents.id}`,
  };
}

/** Gives the client a session of its own with the page. Its messages pass as text, unread. */
async function relay(client: WebSocket, view: WebView, owner: SocketOwner): Promise<void> {
  const { contents } = view;
  const { debugger: tools } = contents;
  const attached = view
    .send('Target.getTargetInfo')
    .then((info) => (info as { targetInfo: { targetId: string } }).targetInfo)
    .then(
      ({ targetId }) => view.send('Target.attachToTarget', { targetId }) as Promise<{ sessionId: string }>,
    );
  const hangUp = (): void => client.terminate();
  const toPage = (method: string, params: object): Promise<unknown> =>
    attached.then(({ sessionId }) => view.send(method, { sessionId, ...params })).catch(hangUp);
  const inTurn = pLimit(1);
  client.on('message', (data: Buffer) => {
    const forward = (): void => void toPage('Target.sendMessageToTarget', { message: String(data) });
    const caughtUp = view.caughtUp();
    void inTurn(() => caughtUp.then(forward));
  });
  client.on('error', hangUp);
  contents.once('destroyed', hangUp);
  const { sessionId } = await attached;
  const fromPage = (
    _event: unknown,
    method: string,
    params: { sessionId: string; message: string },
  ): void => {
    if (method === 'Target.receivedMessageFromTarget' && params.sessionId === sessionId)
      void owner.awake().then(() => client.send(params.message));
  };
  tools.on('message', fromPage);
  client.on('close', () => {
    tools.off('message', fromPage);
    contents.off('destroyed', hangUp);
    void toPage('Target.detachFromTarget', {});
  });
}

/** An app's DevTools socket: the list of its pages, and a WebSocket for each. It listens on no port. */
export function devToolsSocket(owner: SocketOwner): (stream: AdbStream) => void {
  const sockets = new WebSocketServer({ noServer: true });
  const views = (): Promise<WebView[]> => owner.awake().then(() => owner.views());
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    if (!/^\/json(\/list)?$/.test(request.url ?? '')) return void response.writeHead(404).end();
    void views().then((all) =>
      response.end(JSON.stringify(all.map((view) => describe(view, owner.isBrowser)))),
    );
  }).on('upgrade', (request, socket, head) => {
    void views().then((all) => {
      const view = all.find(({ contents }) => request.url === `/devtools/page/${contents.id}`);
      if (!view) return void socket.end('HTTP/1.1 500 Internal Server Error\r\n\r\nNo such target id');
      sockets.handleUpgrade(request, socket, head, (client) => {
        relay(client, view, owner).catch(() => client.terminate());
      });
    });
  });
  return (stream) => void server.emit('connection', asSocket(stream));
}
