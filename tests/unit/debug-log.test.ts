import { expect, test } from 'vitest';
import { logFailure, logged, openDebugLog, recentFailures } from '@main/support/debug-log';
import { TapscopeError } from '@shared/errors';
import { temporaryFolder } from '../support/environment';

test('a swallowed failure is logged once, by its kind, and nothing that its message holds', async () => {
  openDebugLog(temporaryFolder());
  const cause = Object.assign(new Error('input text hunter2\n    at hunter2 (x)'), { code: 'EPIPE' });
  const error = Object.assign(new TapscopeError('timeout', 'hunter2 was not typed'), { cause });
  expect(await Promise.reject(error).catch(logged('type', null))).toBeNull();
  logFailure('type', error);
  logFailure('paste', 'hunter2');
  logFailure('wait', AbortSignal.abort().reason);
  expect(recentFailures(9)).toEqual([
    expect.stringMatching(/Z type: TapscopeError timeout.* from Error EPIPE/),
    expect.stringMatching(/Z paste: string$/),
  ]);
  expect(recentFailures(9).join()).not.toContain('hunter2');
});
