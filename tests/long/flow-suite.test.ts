import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { folderOf } from '../support/files';
import { runFlows } from '../support/flows';
import { startHost, type TestHost } from '../support/host';
import { startVirtualPhone, type VirtualPhone } from '../support/virtual-phone';

// The banner shifts the layout unannounced, about when the next tap would land, which is inside the window for a wrong tap.
const banner = 'wait-for: New season, new colours';

const signIn = `version: 2
app: com.example.shop
steps:
  - launch: { clearState: true }
  - input: \${EMAIL}
    target: Email
  - input: \${PASSWORD}
    target: Password
    submit: true
  - ${banner}`;

const addMug = 'tap: { text: Add, beside: Alpine Mug }';

/** Each flow, with the id of the control that its feature rests on. */
const features: Record<string, [string, ...string[]]> = {
  'sign-in': ['password', 'assert: Discover'],
  search: [
    'search',
    'input: Zen Tent\n    target: Search',
    'assert: Zen Tent',
    'assert: { textAbsent: Alpine Mug }',
  ],
  details: [
    'product',
    'tap: Alpine Mug',
    'assert: { element: { id: product_name }, state: { text: Alpine Mug } }',
  ],
  add: ['add', addMug, 'tap: Cart', 'assert: Remove Alpine Mug'],
  'add-from-details': [
    'add_to_cart',
    'tap: Alpine Mug',
    'read: { id: price }\n    saveAs: price',
    'tap: Add to cart',
    'tap: Cart',
    'assert: Total ${price}',
  ],
  remove: [
    'remove',
    addMug,
    'tap: Cart',
    'tap: Remove Alpine Mug\n    approve: true',
    'assert: Nothing here yet',
  ],
  checkout: ['checkout', addMug, 'tap: Cart', 'tap: Checkout', 'assert: Ending in 4242'],
  pay: ['pay', addMug, 'tap: Cart', 'tap: Checkout', 'tap: Pay\n    approve: true', 'assert: Number 1001'],
  'sign-out': [
    'sign_out',
    'tap: Account',
    banner,
    'assert: ada@example.com',
    'tap: Sign out',
    'assert: Welcome back',
  ],
  'delete-account': [
    'delete_account',
    'tap: Account',
    banner,
    'tap: Delete account\n    approve: true',
    'assert: Delete your account?',
  ],
};

const flowOf = (steps: string[]) => `version: 2
setup:
  - run: parts/sign-in.yaml
    with: { EMAIL: ada@example.com }
steps:
${steps.map((step) => `  - ${step}`).join('\n')}`;

const cwd = folderOf({
  '.env': 'PASSWORD=tr0ub4dor',
  'parts/sign-in.yaml': signIn,
  ...Object.fromEntries(
    Object.entries(features).map(([name, [, ...steps]]) => [`${name}.yaml`, flowOf(steps)]),
  ),
});

let phones: VirtualPhone[];
let host: TestHost;
beforeAll(async () => {
  phones = await Promise.all(Array.from({ length: 3 }, () => startVirtualPhone({ pace: 'real' })));
  host = startHost();
});
afterAll(async () => {
  await host.close();
  await Promise.all(phones.map((phone) => phone.stop()));
});

test.concurrent(
  'ten flows that share a sign-in pass twice in a row at the real pace, with no reset between',
  async () => {
    const devices = phones.slice(0, 2).map(({ address }) => address);
    for (const round of [1, 2]) {
      const { batch } = await runFlows(host, {}, { what: ['.'], devices, share: true }, { cwd });
      const failures = batch.runs
        .filter(({ outcome }) => outcome !== 'passed')
        .map(({ name, summary }) => `${name}: ${summary}`);
      expect([round, batch.summary, failures]).toEqual([round, 'Passed: 10.', []]);
      expect(new Set(batch.runs.map(({ serial }) => serial))).toEqual(new Set(devices));
      expect(readFileSync(batch.junit!, 'utf8').match(/classname="flows"/g)).toHaveLength(10);
    }
  },
);

test.concurrent('each of them fails when its feature is broken', async () => {
  const phone = phones[2]!;
  for (const [name, [control]] of Object.entries(features)) {
    await phone.reset();
    await phone.setPace('quick', { lateContent: 1 });
    await phone.breakControls([control]);
    const { outcome, summary, error } = await runFlows(
      host,
      {},
      { what: [`${name}.yaml`], devices: [phone.address] },
      { cwd },
    );
    expect([name, outcome, error?.code]).toEqual([
      name,
      'failed',
      expect.stringMatching(/^(check-failed|not-found|not-focused)$/),
    ]);
    // The shared sign-in is not what failed, unless it is the feature.
    expect(summary.includes('sign-in.yaml'), summary).toBe(name === 'sign-in');
  }
});
