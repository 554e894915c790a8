import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DiskStorage } from '@main/runs/disk-storage';
import { temporaryFolder } from '../../support/environment';

test('a run’s last event and its picture are flushed to the disk without waiting for its end', async () => {
  const folder = temporaryFolder();
  const disk = new DiskStorage(folder);
  const log = await open(join(folder, 'events.jsonl'));
  const flushed: number[] = [];
  const spy = vi
    .spyOn(Object.getPrototypeOf(log) as typeof log, 'datasync')
    .mockImplementation(async function (this: any) {
      flushed.push((await this.stat()).size);
    });
  onTestFinished(() => (spy.mockRestore(), log.close()));

  disk.append({ type: 'note', text: 'first' } as any);
  disk.put(`${'a'.repeat(24)}.png`, new Uint8Array(7));
  disk.append({ type: 'note', text: 'last' } as any);
  const { size } = await log.stat();
  await expect.poll(() => flushed.slice(-2), { timeout: 30_000 }).toEqual([7, size]);
});
