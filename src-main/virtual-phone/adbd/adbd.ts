import type { KeyObject } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import type { Resources } from '../contract';
import type { Phone } from '../system/phone';
import { Connection } from './connection';

/** The phone's ADB daemon, on a loopback port. */
export class Adbd {
  readonly #server: Server;
  readonly #connections = new Set<Connection>();
  #port = 0;

  constructor(phone: Phone) {
    const knownKeys: KeyObject[] = [];
    this.#server = createServer((socket) => {
      const connection = new Connection(socket, phone, knownKeys);
      this.#connections.add(connection);
      socket.on('close', () => this.#connections.delete(connection));
    });
  }

  async listen(port: number): Promise<number> {
    try {
      await once(this.#server.listen(port, '127.0.0.1'), 'listening');
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw new Error(`Cannot listen on port ${port} (${code}). Choose another with --port, or 0 for any.`);
    }
    this.#port = (this.#server.address() as AddressInfo).port;
    return this.#port;
  }

  async plug(): Promise<void> {
    if (!this.#server.listening) await this.listen(this.#port);
  }

  async unplug(): Promise<void> {
    for (const connection of this.#connections) connection.close();
    if (this.#server.listening) await once(this.#server.close(), 'close');
  }

  resources(): Pick<Resources, 'connections' | 'sockets'> {
    const streams = [...this.#connections].flatMap((connection) => [...connection.streams.values()]);
    return { connections: this.#connections.size, sockets: streams.map((stream) => stream.service) };
  }
}
