import type { StoreApi, UseBoundStore } from 'zustand';

/** What a store's module exports. It has no `setState`, so only that module's own actions change the state. */
export function readOnly<State>(
  store: UseBoundStore<StoreApi<State>>,
): UseBoundStore<Omit<StoreApi<State>, 'setState'>> {
  return store;
}

/** The action that sets one field. */
export function setter<State, Key extends keyof State>(
  store: StoreApi<State>,
  key: Key,
): (value: State[Key]) => void {
  return (value) => store.setState((state) => ({ ...state, [key]: value }));
}
