import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import type { z } from 'zod';
import type { Caller } from '@main/commands/command';
import { runAgent } from '@shared/commands/agent';
import { startHost, type TestHost } from '../../support/host';
import { startModelEndpoint, type ModelEndpoint } from '../../support/model-endpoint';
import { startVirtualPhone, type VirtualPhone } from '../../support/virtual-phone';

export * from '../../support/agent-script';

export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    // The record of a changed setting is deleted, just after a run, when that is put back.
    .filter((entry) => entry.isFile() && !entry.parentPath.endsWith('changed-settings'))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
    .join('\n');

/** One phone, host and scripted model for a whole file. */
export function agentRig(hostOptions: Parameters<typeof startHost>[0] = {}) {
  const rig = {
    phone: undefined as unknown as VirtualPhone,
    host: undefined as unknown as TestHost,
    model: undefined as unknown as ModelEndpoint,
    literal: (prompt: string, options = {}) => rig.host.call(runAgent, { prompt, ...options }),
    run(
      script: Parameters<ModelEndpoint['play']>[0],
      options: Partial<z.input<typeof runAgent.args>> = {},
      {
        family = 'qwen3-vl',
        look,
        ...caller
      }: Partial<Caller> & { family?: string; look?: Parameters<ModelEndpoint['play']>[1] } = {},
    ) {
      rig.model.play(script, look);
      return rig.host.call(
        runAgent,
        { prompt: 'Do it', ...options },
        { env: rig.model.env(family), ...caller },
      );
    },
    async show(activity: string) {
      await rig.phone.open(activity);
      await rig.settle();
    },
    /** For after the screen was changed from the phone's side. */
    async settle() {
      const phone = await rig.host.phones.get(rig.phone.address);
      phone.noteInput();
      await phone.settle();
    },
  };
  beforeAll(async () => {
    [rig.phone, rig.model] = await Promise.all([startVirtualPhone(), startModelEndpoint()]);
    rig.host = startHost({ ...hostOptions, device: rig.phone.address });
    await (await rig.host.phones.get(rig.phone.address)).warm();
  });
  beforeEach(() => rig.phone.reset());
  afterAll(async () => {
    await rig.host.close();
    await Promise.all([rig.phone.stop(), rig.model.close()]);
  });
  return rig;
}
