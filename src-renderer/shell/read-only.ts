import type { StoreApi, UseBoundStore } from 'zustand';

/** What a store's module exports. It has no `setState`, so only that module's own actions change the state. */
export function readOnly<State>(
  store: UseBoundStore<StoreApi<State>>,
): UseBoundStore<Omit<StoreApi<State>, 'setState'>> {
  return store;
}
