import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { exportFlow } from '@main/flows/export/export-flow';
import { appendSteps, newFlowText } from '@main/flows/format/write-flow';
import { parseTree } from '@shared/tree/parse';
import { selectByXPath } from '@shared/tree/xpath';
import { repository } from '../../support/environment';
import { awkward, read } from './support';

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
  expect(commands[0]).toEqual({ clearState: 'com.example.shop' });
  expect(commands.slice(2, 5)).toEqual([{ tapOn: { id: 'email' } }, 'eraseText', { inputText: '${EMAIL}' }]);
  expect(commands.at(-1)).toEqual({ assertVisible: { text: '.*Order placed.*' } });
});

test.each(awkward)('%j stays text for Maestro', (text) => {
  const [, [tap, input]] = maestro(tapAndType(text));
  expect(new RegExp(`^${tap.tapOn.text}$`).exec(text)?.[0]).toBe(text);
  expect(input.inputText.replaceAll('\\${', () => '${')).toBe(text);
  expect(tap.tapOn.text + input.inputText).not.toMatch(/(?<!\\)\$\{/);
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
