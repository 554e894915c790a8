import { deserialize, serialize } from 'node:v8';

/**
 * sharp's WebAssembly build gives views of shared memory, which IPC cannot clone: the window's call would
 * never be answered. Node's serialiser copies just the bytes in view, and throws for what cannot cross at all.
 */
export function cloneable<Value>(value: Value): Value {
  return deserialize(serialize(value)) as Value;
}
