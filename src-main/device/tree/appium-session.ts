import { z } from 'zod';
import type { AdbLink } from '@main/adb/link';
import { logFailure } from '@main/support/debug-log';
import { failedTree } from '@shared/tree/model';
import { requestJson } from './device-http';
import { parsePhoneTree } from './parse-job';
import type { SourceTree } from './source';

const PORT = 6790;
const sessionsSchema = z.object({ value: z.array(z.object({ id: z.string() })) });
const displaySchema = z.object({ value: z.object({ currentDisplayId: z.number() }) });
const sourceSchema = z.object({ value: z.string() });

function get(adb: AdbLink, path: string, timeoutMs: number, stop: AbortSignal): Promise<unknown> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(timeoutMs)]);
  return requestJson(adb, { port: PORT, method: 'GET', path, signal }).catch((error: unknown) => {
    stop.throwIfAborted();
    // Usually no server is there to list any.
    if (path !== '/sessions') logFailure('read through an Appium session', error);
  });
}

/** The id of the session that is open on the phone's UiAutomator2 server, if there is one. */
export async function findAppiumSession(adb: AdbLink, signal: AbortSignal): Promise<string | null> {
  return sessionsSchema.safeParse(await get(adb, '/sessions', 3000, signal)).data?.value[0]?.id ?? null;
}

/**
 * Reads the tree through somebody else's Appium session. It sends only GET requests, so that neither the session
 * nor its settings change. Null when no session is open.
 */
export async function readThroughSession(
  adb: AdbLink,
  displayId: number,
  signal: AbortSignal,
): Promise<SourceTree | null> {
  const id = await findAppiumSession(adb, signal);
  if (id === null) return null;
  const session = `/session/${encodeURIComponent(id)}`;
  const shown =
    displaySchema.safeParse(await get(adb, `${session}/appium/settings`, 3000, signal)).data?.value
      .currentDisplayId ?? 0;
  if (shown !== displayId) {
    return failedTree(
      `An Appium session holds the phone and reads display ${shown}. Tapscope changes nobody's session: read again when it has finished.`,
    );
  }
  // The session's own waitForIdleTimeout applies, which is 10 s by default.
  const source = sourceSchema.safeParse(await get(adb, `${session}/source`, 25_000, signal)).data;
  return source
    ? parsePhoneTree(source.value, signal)
    : failedTree('An Appium session holds the phone, and gave no page source. Read again.');
}
