/** Every round injects each kind once, in a seeded order. `TAPSCOPE_FAULT_SEED` chooses another run. */
import { createHash } from 'node:crypto';
import { test } from '@playwright/test';
import { kinds } from './kinds';
import { type Rig, startRig } from './rig';

const ROUNDS = 15;
const seed = process.env.TAPSCOPE_FAULT_SEED ?? '1';
const only = new RegExp(process.env.TAPSCOPE_FAULT_KIND ?? '');

function seeded(name: string) {
  let count = 0;
  return () => createHash('sha256').update(`${seed} ${name} ${count++}`).digest().readUInt32BE() / 2 ** 32;
}

let rig: Rig;
test.beforeAll(async () => void (rig = await startRig()));
test.afterAll(() => rig.stop());

for (let round = 1; round <= ROUNDS; round++) {
  const order = Object.entries(kinds)
    .filter(([name]) => only.test(name))
    .map(([name, inject]) => ({ name, inject, random: seeded(`${round} ${name}`) }))
    .map((entry) => ({ ...entry, place: entry.random() }))
    .sort((a, b) => a.place - b.place);
  for (const { name, inject, random } of order) {
    test(`round ${String(round).padStart(2, '0')}: ${name}`, async () => {
      await inject(rig, random);
      await rig.expectRecovered(random);
    });
  }
}
