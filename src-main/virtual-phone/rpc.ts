/** Calls in both directions over any message channel: the page's port and the control socket. */
export type Message =
  { id: number; method: string; args: unknown[] } | { id: number; result?: unknown; error?: string };

export type Remote<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** An implementation of `Api` whose methods may take their time. */
export type Handlers<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Result | Promise<Result>
    : never;
};

export class Rpc<Theirs> {
  readonly remote: Remote<Theirs>;
  readonly #send: (message: Message) => void;
  readonly #handlers: Map<string, (...args: unknown[]) => unknown>;
  readonly #pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #nextId = 0;
  #closed: Error | undefined;

  constructor(send: (message: Message) => void, handlers: object) {
    this.#send = send;
    this.#handlers = new Map(Object.entries(handlers));
    this.remote = new Proxy({} as Remote<Theirs>, {
      // Without the exception for `then`, awaiting the proxy would call it.
      get: (_target, method: string) =>
        method === 'then' ? undefined : (...args: unknown[]) => this.#call(method, args),
    });
  }

  async receive(message: Message): Promise<void> {
    const { id } = message;
    if (!('method' in message)) {
      const pending = this.#pending.get(id);
      this.#pending.delete(id);
      if (message.error === undefined) pending?.resolve(message.result);
      else pending?.reject(new Error(message.error));
      return;
    }
    try {
      const handler = this.#handlers.get(message.method);
      if (!handler) throw new Error(`The virtual phone has no call named ${message.method}.`);
      this.#send({ id, result: await handler(...message.args) });
    } catch (error) {
      this.#send({ id, error: error instanceof Error ? error.message : String(error) });
    }
  }

  close(reason: Error): void {
    this.#closed = reason;
    for (const pending of this.#pending.values()) pending.reject(reason);
    this.#pending.clear();
  }

  #call(method: string, args: unknown[]): Promise<unknown> {
    if (this.#closed) return Promise.reject(this.#closed);
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      this.#pending.set(id, { resolve, reject });
      this.#send({ id, method, args });
    });
  }
}
