import type { SystemApi } from '../page-contract';
import { type Message, type Remote, Rpc } from '../rpc';

let rpc: Rpc<SystemApi>;

/** The phone's main process. It is connected before any call can reach the page. */
export function system(): Remote<SystemApi> {
  return rpc.remote;
}

export function connect(port: MessagePort, handlers: object): void {
  rpc = new Rpc((message) => port.postMessage(message), handlers);
  port.onmessage = (event: MessageEvent<Message>) => void rpc.receive(event.data);
}
