import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { writeOutput } from '@main/support/write-output';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { decodeText } from '@shared/text';

const FORMAT = 'tapscope-accessibility';
const VERSION = 1;

const header = z.looseObject({ format: z.literal(FORMAT), version: z.int().min(1) });
const body = z.looseObject({ accepted: z.array(z.string()) });

async function read(file: string, mustExist = false): Promise<z.output<typeof body>> {
  if (!mustExist && !existsSync(file)) return { accepted: [] };
  try {
    const content = header.parse(JSON.parse(decodeText(await readFile(file), file)));
    if (content.version <= VERSION) return body.parse(content);
  } catch (cause) {
    const why = cause instanceof z.ZodError ? z.prettifyError(cause) : toErrorInfo(cause).message;
    throw new TapscopeError('unreadable-file', `${file} is not a list of accepted findings: ${why}`, {
      cure: 'Mend the file, or name another.',
      cause,
    });
  }
  throw new TapscopeError('newer-format', `${file} was written by a newer Tapscope.`, {
    cure: 'Update Tapscope.',
  });
}

/** The keys of the findings that a team has accepted. The default file may be absent. */
export async function readAccepted(file: string, { mustExist = false } = {}): Promise<Set<string>> {
  return new Set((await read(file, mustExist)).accepted);
}

/** Sorted, one key a line, so that the file reads well in a review. */
export async function setAccepted(file: string, keys: string[], isAccepted: boolean): Promise<void> {
  const old = await read(file);
  const kept = old.accepted.filter((key) => !keys.includes(key));
  const accepted = [...new Set([...kept, ...(isAccepted ? keys : [])])].sort();
  await writeOutput(
    file,
    `${JSON.stringify({ format: FORMAT, version: VERSION, ...old, accepted }, null, 2)}\n`,
  );
}
