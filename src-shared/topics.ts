/** A named stream of values from the host to whoever watches, the window above all. */
export interface Topic<Value> {
  readonly name: string;
  /** The last value is kept, and a new subscriber gets it at once. */
  readonly retained: boolean;
  /** Carries the type alone. */
  readonly value?: Value;
}

export type Unsubscribe = () => void;

export function defineTopic<Value>(name: string, { retained = false } = {}): Topic<Value> {
  return { name, retained };
}

export class Bus {
  readonly #listeners = new Set<(topic: Topic<unknown>, value: unknown) => void>();
  readonly #retained = new Map<string, [Topic<unknown>, unknown]>();

  publish<Value>(topic: Topic<Value>, value: Value): void {
    if (topic.retained) this.#retained.set(topic.name, [topic, value]);
    for (const listener of this.#listeners) listener(topic, value);
  }

  subscribe<Value>(topic: Topic<Value>, listener: (value: Value) => void): Unsubscribe {
    return this.subscribeToAll(({ name }, value) => {
      if (name === topic.name) listener(value as Value);
    });
  }

  subscribeToAll(listener: (topic: Topic<unknown>, value: unknown) => void): Unsubscribe {
    this.#listeners.add(listener);
    for (const [topic, value] of this.#retained.values()) listener(topic, value);
    return () => this.#listeners.delete(listener);
  }
}
