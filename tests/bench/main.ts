/** `npm run bench -- [ROW…] [--quick] [--minutes N]`. docs/figures.md gives the method of each row. */
import { cpus, loadavg, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import type { Figure } from './figures';
import { Rig } from './rig';
import { interfaces } from './rows/interfaces';
import { jpeg } from './rows/jpeg';
import { large } from './rows/large';
import { logs } from './rows/logs';
import { overlay } from './rows/overlay';
import { presented } from './rows/presented';
import { memory, still } from './rows/resources';
import { run, runScreens } from './rows/run';
import { startUp } from './rows/start-up';
import { steps } from './rows/steps';
import { pixels, tap } from './rows/taps';
import { together } from './rows/together';
import { tree } from './rows/tree';
import { variants } from './rows/variants';
import { video } from './rows/video';
import { web } from './rows/web';

const rows: Record<string, (rig: Rig) => Promise<Figure[]>> = {
  tap,
  pixels,
  jpeg,
  video,
  logs,
  steps,
  run,
  'run-screens': runScreens,
  presented,
  interfaces,
  tree,
  overlay,
  web,
  variants,
  together,
  large,
  still,
  'start-up': startUp,
  memory,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: 'boolean', default: false }, minutes: { type: 'string', default: '20' } },
});
const minutes = Number(values.minutes);
if (!(minutes > 0) || !positionals.every((name) => Object.hasOwn(rows, name))) {
  console.error(`Usage: npm run bench -- [${Object.keys(rows).join('|')}]… [--quick] [--minutes N]`);
  process.exit(2);
}

const line = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
const gigabytes = Math.round(totalmem() / 2 ** 30);
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${gigabytes} GB, load ${loadavg()[0]} at the start\n`);
line('Work', 'Tapscope', 'Peer', 'Ratio', 'Target', 'Met');
line(...Array<string>(6).fill('---'));

for (const name of positionals.length > 0 ? positionals : Object.keys(rows)) {
  const rig = new Rig({ quick: values.quick, minutes });
  const started = Date.now();
  try {
    await rig.start();
    for (const { work, ours, peer = '', ratio = '', target = '', met } of await rows[name]!(rig)) {
      line(work, ours, peer, ratio, target, met === undefined ? '' : met ? 'yes' : '**no**');
    }
  } catch (error) {
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  } finally {
    await rig.stop();
    console.error(`(${name} took ${Math.round((Date.now() - started) / 1000)} s)`);
  }
}
