import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { cli } from '../support/cli';
import { folderOf } from '../support/files';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

let phones: VirtualPhone[];
const names = ['a', 'b', 'c'];

beforeAll(async () => void (phones = await Promise.all([startVirtualPhone(), startVirtualPhone()])));
afterAll(() => Promise.all(phones.map((phone) => phone.stop())));

/** Each flow taps its own name, and Maestro's number of its shard. Gives the flows that each phone saw. */
async function sharded(command: string, ...flags: string[]) {
  const flow = (name: string) =>
    `appId: com.example.staged\n---\n- tapOn: ${name}\n- tapOn: "Shard \${MAESTRO_SHARD_ID}"\n- assertVisible: ${name}`;
  const cwd = folderOf(Object.fromEntries(names.map((name) => [`flows/${name}.yaml`, flow(name)])));
  for (const phone of phones) {
    await phone.reset();
    await phone.stage({
      elements: [...names, 'Shard 1', 'Shard 2'].map((text) => ({ text, clickable: true })),
    });
  }
  const { code, stdout, stderr } = await cli([command, 'flows', ...flags], { cwd });
  expect(code, stdout + stderr).toBe(0);
  const clicks = await Promise.all(
    phones.map(async (phone) => (await phone.state()).clicks.map(({ label }) => label)),
  );
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    isArray: (name) => /^test(suite|case)$/.test(name),
  });
  return { clicks, suites: parser.parse(readFileSync(join(cwd, 'report.xml'))).testsuites.testsuite };
}
const both = () => ['--device', phones.map(({ address }) => address).join(), '--format', 'junit'];

test.each(['--shard-split', '--shards'])(
  '%s runs each flow once, and reports it under its phone',
  async (flag) => {
    const { clicks, suites } = await sharded('test', flag, '2', ...both());
    expect(
      clicks
        .flat()
        .filter((label) => names.includes(label))
        .sort(),
    ).toEqual(names);
    for (const [index, { address }] of phones.entries()) {
      const { testcase } = suites.find(({ device }) => device === address);
      expect(clicks[index]).toEqual(testcase.flatMap(({ name }) => [name, `Shard ${index + 1}`]));
    }
  },
);

test('--shard-all runs every flow on each phone', async () => {
  const { clicks, suites } = await sharded('test', '--shard-all', '2', ...both());
  expect(clicks).toEqual([1, 2].map((shard) => names.flatMap((name) => [name, `Shard ${shard}`])));
  expect(suites).toMatchObject(phones.map(({ address }) => ({ device: address, tests: '3', failures: '0' })));
});

test('run --shard takes its share of the flows', async () => {
  const { clicks } = await sharded(
    'run',
    '--shard',
    '2/2',
    '--device',
    phones[0]!.address,
    '--junit',
    'report.xml',
  );
  expect(clicks).toEqual([['b', 'Shard 1'], []]);
});
