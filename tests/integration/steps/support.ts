import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Caller } from '@main/commands/command';
import * as flows from '@shared/commands/flows';
import type { StagedElement, StagedScreen } from '../../support/virtual-phone';
import { agentRig } from '../agent/support';

export const byMcp = { surface: 'mcp', actor: 'outside-agent' } as const;
export const byHttp = { surface: 'http', actor: 'outside-agent' } as const;

export const button = (text: string, row: number, more: StagedElement = {}): StagedElement => ({
  text,
  clickable: true,
  bounds: [100, 300 + row * 200, 900, 440 + row * 200],
  ...more,
});

export const screenOf = (...elements: StagedElement[]): StagedScreen => ({ elements });
export const beforeShift = screenOf(button('Next', 0));
export const afterShift = screenOf(button('Delete account', 0), button('Next', 1));

export function stepRig() {
  const rig = agentRig();
  const device = () => rig.host.phones.get(rig.phone.address);
  return Object.assign(rig, {
    device,
    /** For the rest of one test, whose subject is the slow source. */
    async useDump() {
      const { sources } = rig.host.phones.device(rig.phone.address);
      await sources.choose('dump');
      onTestFinished(() => sources.choose('live'));
    },
    clicked: async () => (await rig.phone.state()).clicks.map(({ label }) => label),
    dumps: async () => (await rig.phone.treeReads()).length,
    /** Shows a screen, and waits until the video has. */
    async stage(screens: StagedScreen | StagedScreen[]) {
      const phone = await device();
      phone.noteInput();
      await rig.phone.stage(screens);
      await phone.settle();
    },
    async flow(text: string, caller: Partial<Caller> = {}) {
      writeFileSync(join(rig.host.home, 'flow.yaml'), text);
      const batch = (await rig.host.call(flows.run, { what: ['flow.yaml'] }, caller)) as flows.BatchResult;
      return { ...batch.runs[0]!, junit: batch.junit! };
    },
  });
}
