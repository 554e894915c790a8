/** `given` as one of `names`. `what` is the word for one, for the error. */
export function choose<Name extends string>(what: string, given: string, names: Record<Name, unknown>): Name {
  if (Object.hasOwn(names, given)) return given as Name;
  throw new Error(`There is no ${what} "${given}". Choose from ${Object.keys(names).join(', ')}.`);
}
