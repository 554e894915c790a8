import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TapscopeError } from '@shared/errors';
import { reasonOf, report } from './run-program';

export type Source = [name: string, fetch: () => Promise<void>];

const networkCure = "Behind a company's proxy, set HTTPS_PROXY, and TAPSCOPE_CA_FILE to its certificate.";

/** Tries each source in turn, until `find` gives what is wanted. `otherCure` follows that of the network. */
export async function fetchIfMissing<Found>(
  what: string,
  find: () => Found | null,
  sources: Source[],
  otherCure: string,
): Promise<Found> {
  const failures: string[] = [];
  for (const [source, fetch] of sources) {
    const present = find();
    if (present) return present;
    report(`Fetching ${what} from ${source}…`);
    try {
      await fetch();
    } catch (error) {
      report(`That failed: ${reasonOf(error)}.`);
      failures.push(`From ${source}: ${reasonOf(error)}.`);
    }
  }
  const found = find();
  if (found) return found;
  const subject = what.charAt(0).toUpperCase() + what.slice(1);
  throw new TapscopeError('not-installed', `${subject} could not be fetched. ${failures.join(' ')}`, {
    cure: `${networkCure} ${otherCure}`,
  });
}

export async function inTemporaryFolder<Value>(
  work: (folder: string) => Value | Promise<Value>,
  prefix = join(tmpdir(), 'tapscope-setup-'),
): Promise<Value> {
  const folder = mkdtempSync(prefix);
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
