import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../../support/cli';
import { temporaryFolder } from '../../support/environment';
import { afterFirstUse } from '../../support/live-reader';
import { type Figure, median, timed } from '../figures';
import type { Rig } from '../rig';

const SIGN_IN = `steps:
  - tap: Shop
  - assert: Sign in
  - input: ada@example.com
    target: { id: email }
  - input: lovelace1815
    target: { id: password }
  - tap: Sign in
  - assert: Discover
`;
const TIMEOUT_S = 10;
/** A dump starts Java, and then waits ten seconds for the screen to rest. */
const FAILING_DUMP_S = 10.7;

interface Case {
  work: string;
  flow: string;
  outcome: string;
  pace: Parameters<Rig['phone']['setPace']>[1];
  source?: 'dump';
  seconds: number;
}

const CASES: Case[] = [
  { work: 'Tap, assert, two inputs, tap, assert', flow: SIGN_IN, outcome: 'passed', pace: {}, seconds: 6.5 },
  {
    work: 'The same on a screen that never rests',
    flow: SIGN_IN,
    outcome: 'passed',
    pace: { spinner: 'corner' },
    seconds: 9,
  },
  {
    work: 'The same with the dump, on a screen that rests',
    flow: SIGN_IN,
    outcome: 'passed',
    pace: {},
    source: 'dump',
    seconds: 19.2,
  },
  {
    work: 'A tap by label with the dump, on a screen that never rests',
    flow: 'steps:\n  - tap: Shop\n',
    outcome: 'failed',
    pace: { spinner: 'centre' },
    source: 'dump',
    seconds: TIMEOUT_S + FAILING_DUMP_S,
  },
];

/** Flows from the command line with no host, timed from the start of the process to its exit. */
export async function steps(rig: Rig): Promise<Figure[]> {
  const { phone } = rig;
  const figures: Figure[] = [];
  for (const { work, flow, outcome, pace, source, seconds } of CASES) {
    const home = afterFirstUse(temporaryFolder());
    const inspector = source && { source };
    writeFileSync(join(home, 'settings.json'), JSON.stringify({ version: 1, inspector }));
    writeFileSync(join(home, 'flow.yaml'), flow);
    const call = (...args: string[]) =>
      cli([...args, '--device', phone.address, '--json'], {
        home,
        env: { ADB_SERVER_SOCKET: rig.server.socket },
      });
    const [times, counts] = [[] as number[], [] as number[]];
    for (let count = 0; count < (rig.quick ? 1 : 3); count++) {
      await phone.reset();
      await phone.setPace('real', pace);
      const before = (await phone.treeReads()).length;
      const time = await timed(async () => {
        const result = (await call('run', 'flow.yaml')).json();
        if (result.outcome !== outcome) throw new Error(`${work}: ${JSON.stringify(result)}`);
      });
      times.push(time / 1000);
      counts.push((await phone.treeReads()).length - before);
    }
    const [time, most] = [median(times), Math.max(...counts)];
    figures.push({
      work,
      ours: `${time.toFixed(1)} s (${Math.min(...times).toFixed(1)} to ${Math.max(...times).toFixed(1)}), ${most} trees`,
      target: `${seconds} s`,
      met: time <= seconds,
    });
  }
  return figures;
}
