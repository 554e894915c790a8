import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { afterAll, describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { exportFlow } from '@main/flows/export/export-flow';
import { everyStep } from '@main/flows/flow';
import { variable } from '@main/flows/format/variables';
import type { Selector } from '@shared/tree/selector';
import { appendSteps, newFlowText } from '@main/flows/format/write-flow';
import { parseTree } from '@shared/tree/parse';
import { selectByXPath } from '@shared/tree/xpath';
import { repository } from '../../support/environment';
import { geometry, label, row, screenOf } from '../tree/build';
import { awkward, read, scopeOf } from './support';
import { requireNode } from '../../support/require-node';

const shop = readFileSync(join(repository, 'resources/flows/shop-checkout.yaml'), 'utf8');
const tapAndType = (text: string) =>
  appendSteps(newFlowText(text), [
    { action: 'tap', args: { target: { text } } },
    { action: 'input', args: { text, mode: 'append' } },
  ]);

function maestro(source: string) {
  const { text } = exportFlow(read(source), 'flow', 'maestro');
  return parseAllDocuments(text, { version: '1.1' }).map((document) => document.toJS());
}

/** Runs the exported test against a driver that notes its calls. */
async function webdriverCalls(source: string, env = {}) {
  const calls: unknown[][] = [];
  const noting = (...first: unknown[]) =>
    new Proxy(
      {},
      {
        get: (_, name) =>
          name === 'then' ? undefined : (...args: unknown[]) => void calls.push([name, ...first, ...args]),
      },
    );
  let body = async () => {};
  runInNewContext(exportFlow(read(source), 'flow', 'webdriverio').text, {
    describe: (_: string, define: () => void) => define(),
    it: (_: string, run: () => Promise<void>) => (body = run),
    $: noting,
    driver: noting(),
    process: { env },
  });
  await body();
  return calls.filter(([name]) => name !== 'waitForDisplayed');
}

function selects(xpath: unknown, text: string) {
  const escaped = text.replace(/[<&"\n]/g, (character) => `&#${character.charCodeAt(0)};`);
  const node = (label: string) => `<node text="${label}" class="android.widget.Button" bounds="[0,0][9,9]"/>`;
  const tree = parseTree(`<hierarchy>${node('Other')}${node(escaped)}</hierarchy>`);
  return selectByXPath(tree, String(xpath)).map(({ index }) => index);
}

test('Maestro gets the app, the steps, and variables without their values', () => {
  const [head, commands] = maestro(shop);
  expect(head).toMatchObject({ appId: 'com.example.shop', env: { EMAIL: '${EMAIL || "ada@example.com"}' } });
  expect(commands.slice(0, 3)).toEqual([
    { clearState: 'com.example.shop' },
    { launchApp: { appId: 'com.example.shop', stopApp: false, permissions: {} } },
    { tapOn: { id: 'email' } },
  ]);
  expect(commands).toContainEqual({ inputText: '${EMAIL}' });
  expect(commands.at(-1)).toEqual({ assertVisible: { text: 'Order placed' } });
});

describe("the export, read back by Maestro's rules", () => {
  const scope = scopeOf({ A: 'a.b (c)' });
  afterAll(() => scope.run.sandbox.close());
  const readBack = (source: string) => {
    const { flow, outline } = read(exportFlow(read(source), 'flow', 'maestro').text);
    expect(outline.problems).toEqual([]);
    return flow;
  };
  const leaves = (steps: string) =>
    everyStep(readBack(`version: 2\nsteps:\n${steps}`)).filter(({ block }) => !block);

  test.each([...awkward, '${', 'a\\', '{x}'])('%j stays text, alone and around a variable', async (text) => {
    for (const [written, meant] of [
      [text, text],
      [text + variable('A') + text, `${text}a.b (c)${text}`],
    ] as const) {
      const [tap, type] = await scope.fill(readBack(tapAndType(written)).steps.map(({ args }) => args));
      const tree = screenOf(label('Other', row(0)), label(meant, row(1)));
      expect(requireNode(tree, tap!.target as Selector, geometry).node.text).toBe(meant);
      expect(type!.text).toBe(meant);
    }
  });

  test('a launch grants no permission and stops nothing, unless the flow says so', () => {
    expect(leaves('  - launch: a.b').map(({ action }) => action)).toEqual(['launch']);
    expect(leaves('  - launch: { app: a.b, restart: true, permissions: { camera: deny } }')).toMatchObject([
      { action: 'stop-app' },
      { action: 'permissions', args: { permissions: { camera: 'deny' } } },
      { action: 'launch' },
    ]);
  });

  test.each([
    'tap: A',
    'assert: A',
    'wait-for: A',
    'input: a',
    'key: back',
    'scroll-until: A',
    'launch: a.b',
    'judge: A',
  ])('"optional" survives on %s', (step) => {
    const { steps } = readBack(`version: 2\nsteps:\n  - ${step}\n    optional: true`);
    expect(steps).toMatchObject([{ optional: true }]);
  });

  test('replacing erases 50 characters for every 50 that the field holds', async () => {
    const { steps } = readBack('version: 2\nsteps: [input: a]');
    expect(steps).toMatchObject([
      { action: 'read' },
      { block: { steps: [{ args: { count: 50 } }] } },
      { action: 'type' },
    ]);
    scope.run.saved.set(steps[0]!.saveAs!, 'x'.repeat(120));
    expect(await scope.text(String(steps[1]!.args.times))).toBe('3');
  });

  test('a drag from a share of the screen to pixels is refused', () => {
    expect(() => leaves('  - drag: { from: { unit: [0.5, 0.5] }, to: { point: [1, 2] } }')).toThrow(
      /line 3: A drag between a share/,
    );
  });

  test('tags, set-up, tear-down, conditions, loops and retries keep their shape', () => {
    const flow = readBack(`version: 2
tags: [smoke]
setup: [launch: a.b]
steps:
  - tap: Later
    when: Rate us
  - retry: 2
    steps:
      - repeat: 3
        steps: [tap: { text: Add, below: Mug }]
teardown: [stop-app: a.b]`);
    const add = {
      args: { target: { where: { maestro: { text: 'Add', below: { text: 'Mug' }, index: 0 } } } },
    };
    expect(flow).toMatchObject({
      tags: ['smoke'],
      setup: [{ action: 'launch' }],
      steps: [
        { when: [{ action: 'assert' }], block: { steps: [{ action: 'tap' }] } },
        {
          action: 'retry',
          args: { times: '2' },
          block: { steps: [{ args: { times: '3' }, block: { steps: [add] } }] },
        },
      ],
      teardown: [{ action: 'stop-app' }],
    });
  });
});

test('the WebdriverIO test makes the calls of the flow', async () => {
  const calls = await webdriverCalls(shop, { SHOP_PASSWORD: 'from-env' });
  expect(calls.map(([name]) => name).join(' ')).toBe(
    'execute activateApp setValue setValue click click click click setValue click waitForExist',
  );
  expect(calls.slice(2, 4).map((call) => call[2])).toEqual(['ada@example.com', 'from-env']);
});

test.each(awkward)('%j stays text for WebdriverIO, written out or as a variable', async (text) => {
  for (const source of [tapAndType(text), 'steps:\n  - tap: ${A}\n  - input: ${A}']) {
    const [click, type] = await webdriverCalls(source, { A: text });
    expect(selects(click?.[1], text)).toEqual([1]);
    expect(type?.[2]).toBe(text);
  }
});

test.each(['maestro', 'webdriverio'] as const)(
  'a step that %s cannot take is refused with its line',
  (format) => {
    expect(() =>
      exportFlow(read('steps:\n  - tap: A\n  - pinch: 2\n  - ai: buy milk'), 'f.yaml', format),
    ).toThrow(/f.yaml, line 3: "pinch" has no counterpart.*\nf.yaml, line 4: "ai"/);
  },
);
