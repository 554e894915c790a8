import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { cli, cliPath } from '../../support/cli';
import { isolatedEnv } from '../../support/environment';
import type { Bounds } from '../../support/virtual-phone';
import { type Figure, median, ms, timed } from '../figures';
import type { Rig } from '../rig';

const SIZES = [20, 2000];
const COLUMNS = 20;

/** A switch and a field, over so many small labels. */
const screenOf = (labels: number) => ({
  elements: [
    { text: 'Wi-Fi', checkable: true, bounds: [40, 150, 1040, 290] as Bounds },
    { id: 'name', editable: true, bounds: [40, 320, 1040, 460] as Bounds },
    ...Array.from({ length: labels }, (_, index) => {
      const [left, top] = [(index % COLUMNS) * 54, 500 + Math.floor(index / COLUMNS) * 17];
      return { text: `Item ${index}`, height: 6, bounds: [left, top, left + 54, top + 17] as Bounds };
    }),
  ],
});

const ACTIONS = [
  {
    work: 'Tap by label',
    words: ['tap', '--text', 'Wi-Fi'],
    tool: 'action',
    args: { action: 'tap', label: 'Wi-Fi' },
    inWindow: ['tap', { target: { text: 'Wi-Fi' } }],
  },
  {
    work: 'Key',
    words: ['key', 'volume_up'],
    tool: 'action',
    args: { action: 'key', key: 'VOLUME_UP' },
    inWindow: ['key', { key: 'VOLUME_UP' }],
  },
  { work: 'Tree', words: ['tree'], tool: 'inspect', args: {}, inWindow: ['tree', {}] },
  {
    work: 'Check',
    words: ['assert', '--text-absent', 'Error'],
    tool: 'assert',
    path: '/commands/assert',
    name: 'assert',
    args: { textAbsent: 'Error' },
    inWindow: ['assert', { textAbsent: 'Error' }],
  },
  {
    work: 'Typing into a field',
    words: ['input', '--mode', 'replace', '--target', '{"id":"name"}', 'abc'],
    tool: 'input',
    path: '/commands/input',
    name: 'input',
    args: { target: { id: 'name' }, text: 'abc', mode: 'replace' },
    inWindow: ['input', { target: { id: 'name' }, text: 'abc', mode: 'replace' }],
  },
];

/** The same actions through each interface of one running host, from the call to its answer. */
export async function interfaces(rig: Rig): Promise<Figure[]> {
  const { post, home, close } = await rig.serve();
  const mcp = new Client({ name: 'bench', version: '1' });
  const args = [cliPath, 'mcp', '--device', rig.phone.address];
  await mcp.connect(new StdioClientTransport({ command: process.execPath, args, env: isolatedEnv(home) }));
  rig.own(() => mcp.close());
  const figures: Figure[] = [];
  const typical = async (call: () => Promise<unknown>) => {
    const times = [];
    for (let count = 0; count < (rig.quick ? 3 : 9); count++) {
      // An agent or a person takes at least this long to choose the next action.
      await sleep(1200);
      times.push(await timed(call));
    }
    return ms(median(times));
  };
  for (const size of SIZES) {
    await rig.phone.stage(screenOf(size));
    for (const { work, words, tool, path = `/${tool}`, name = `phone_${tool}`, args: given } of ACTIONS) {
      const callers = {
        'command line': async () => {
          const { code, stdout } = await cli([...words, '--device', rig.phone.address, '--json'], { home });
          if (code !== 0) throw new Error(`${work}: ${stdout}`);
        },
        HTTP: () => post(path, given),
        MCP: async () => {
          const result = await mcp.callTool({ name, arguments: given });
          if (result.isError) throw new Error(`${work}: ${JSON.stringify(result.content)}`);
        },
      };
      const cells = [];
      for (const [caller, call] of Object.entries(callers)) cells.push(`${caller} ${await typical(call)}`);
      figures.push({ work: `${work}, ${size} labels`, ours: cells.join(', ') });
    }
  }
  await mcp.close();
  await close();
  const window = await rig.console();
  const rows = figures.values();
  for (const size of SIZES) {
    await rig.phone.stage(screenOf(size));
    for (const { inWindow } of ACTIONS) {
      const [name, given] = inWindow as [string, object];
      const time = await typical(async () => {
        const { error } = await window.call(name, given, rig.phone.address);
        if (error) throw new Error(`${name}: ${error.message}`);
      });
      rows.next().value!.ours += `, window ${time}`;
    }
  }
  return figures;
}
