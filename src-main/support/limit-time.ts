import { createContext, Script } from 'node:vm';

const holder = { work: (): unknown => undefined };
let runner: Script | undefined;

/** Null when it takes longer. Only `vm` can end a regular expression that is running on this thread. */
export function limitTime<Result>(work: () => Result, ms: number): Result | null {
  if (!runner) createContext(holder);
  runner ??= new Script('work()');
  holder.work = work;
  try {
    return runner.runInContext(holder, { timeout: ms }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return null;
    throw error;
  }
}
