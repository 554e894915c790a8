import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { StagedElement } from '../../support/virtual-phone';
import { finish } from '../agent/support';
import { textsIn } from '../runs/support';
import { byMcp, screenOf, stepRig } from './support';

const rig = stepRig();
const title: StagedElement = { text: 'Shop', bounds: [100, 150, 900, 250] };
const field = (id: string): StagedElement => ({ id, editable: true, bounds: [100, 300, 900, 440] });

/** Every reply of one outside session, and the run that it leaves. */
async function session(calls: Array<[string, object]>, env = {}): Promise<string> {
  const call = (name: string, args: object): Promise<unknown> =>
    rig.host.table.callByName(name, args, rig.host.caller({ ...byMcp, env, session: { id: 's' } }));
  const replies = [];
  for (const [name, args] of calls) replies.push(await call(name, args));
  const { runs } = (await call('session.end', {})) as { runs: Array<{ runId: string }> };
  return (
    JSON.stringify(replies) + runs.map(({ runId }) => textsIn(join(rig.host.home, 'runs', runId))).join()
  );
}

test('an outside agent cannot read a secret back by editing it', async () => {
  await rig.host.vault.share('SHOP_PASSWORD', true);
  await rig.stage(screenOf(title, field('note')));
  const note = { id: 'note' };
  const seen = await session(
    [
      ['input', { text: '${SHOP_PASSWORD}', mode: 'replace', target: note }],
      ['key', { key: 'DEL' }],
      ['assert', { element: note, state: { text: 'other' } }],
      ['tap', { target: note }],
      ['input', { text: '!', mode: 'append', target: note }],
    ],
    { SHOP_PASSWORD: 'Tr0ub4dor&3x' },
  );
  expect(seen).toContain('Found EditText #note, with text \\"••••••\\"');
  expect(seen).not.toContain('Tr0u');
});

test('a field stays hidden when its secret is broken up, until it is overwritten or emptied', async () => {
  await rig.host.vault.share('SHOP_PASSWORD', true);
  await rig.stage(screenOf(title, field('memo')));
  const target = { id: 'memo' };
  const env = { SHOP_PASSWORD: 'Zq7wK9' };
  const typeSecret: [string, object] = ['input', { text: '${SHOP_PASSWORD}', mode: 'replace', target }];
  const read: [string, object] = ['assert', { element: target, state: { text: 'other' } }];
  const copy: Array<[string, object]> = [
    ['key', { key: 'ctrl+a' }],
    ['key', { key: 'ctrl+c' }],
    ['phone.clipboard', {}],
  ];
  const erase = (count: number) => Array(count).fill(['key', { key: 'DEL' }]);

  const brokenUp = await session(
    [typeSecret, ...erase(3), ['input', { text: 'xy', mode: 'append' }], read, ...copy],
    env,
  );
  expect(brokenUp).toContain('with text \\"••••••\\"');
  expect(brokenUp).not.toContain('Zq7');

  const overwritten = await session([['input', { text: 'Lisbon', mode: 'replace', target }], read], env);
  expect(overwritten).toContain('with text \\"Lisbon\\"');

  const emptied = await session(
    [typeSecret, ...erase(6), ['input', { text: 'Porto', mode: 'append' }], read],
    env,
  );
  expect(emptied).toContain('with text \\"Porto\\"');
});

test('a field with no id is followed without the focus, and the clipboard gives no part of its secret', async () => {
  await rig.host.vault.share('SHOP_PASSWORD', true);
  const other: StagedElement = { editable: true, bounds: [100, 500, 900, 640] };
  await rig.stage(screenOf(title, field(''), other));
  const keys = ['DEL', 'ctrl+a', 'ctrl+c'].map((key): [string, object] => ['key', { key }]);
  const seen = await session(
    [
      ['input', { text: '${SHOP_PASSWORD}', mode: 'replace', target: { point: [500, 370] } }],
      ...keys,
      ['tap', { target: { point: [500, 570] } }],
      ['key', { key: 'ctrl+v' }],
      ['phone.inspect', {}],
      ['phone.clipboard', {}],
      ['focus', {}],
      ['tap', { target: { class: 'EditText' } }],
    ],
    { SHOP_PASSWORD: 'Kp9vW2mmL7zz' },
  );
  expect(seen).toContain('{"text":"••••••"}');
  expect((await rig.device()).secrets.areas).toContainEqual(other.bounds);
  expect(seen).not.toContain('Kp9v');
});

test('other fields stay readable after a password, and so does one that formats what overwrote it', async () => {
  const secretly = (text: string): [string, object] => [
    'input',
    { text, secret: true, mode: 'replace', target: { point: [500, 370] } },
  ];
  await rig.stage(screenOf(title, { ...field(''), password: true }));
  await session([secretly('hunter2Xq')]);
  await rig.phone.reset();
  await rig.stage(
    screenOf(title, { ...field(''), bounds: [100, 500, 900, 640], text: 'Ada Lovelace', focused: true }),
  );
  expect(await session([['phone.inspect', {}]])).toContain('Ada Lovelace');

  await rig.stage(screenOf(title, { ...field('expiry'), format: '##/##' }));
  const overwrite: [string, object] = ['input', { text: '0431', mode: 'replace', target: { id: 'expiry' } }];
  await session([secretly('1299'), overwrite]);
  expect(await session([['phone.inspect', {}]])).toContain('04/31');
});

test('a PIN on the screen reaches no model, reply or run, also later and in the app’s own format', async () => {
  await rig.stage(screenOf(title, field('etPin')));
  const asked: string[] = [];
  rig.model.play(({ text }) => {
    asked.push(text);
    return asked.length === 1 ? '{"answer":"yes","reason":"ok"}' : finish();
  });
  const env = { ...rig.model.env('qwen3-vl'), CODE: '482913' };
  const typed = await rig.flow(
    'steps:\n  - input: ${CODE}\n    target: {id: etPin}\n  - judge: It is filled',
    {
      env,
    },
  );
  const later = await rig.flow('steps:\n  - ai: Go on', { env });
  const inField = await session([['assert', { element: { id: 'etPin' } }]]);
  await rig.stage(screenOf({ ...title, id: 'echo', text: 'Your code is 482 913' }));
  const inLabel = await session([['assert', { element: { id: 'echo' } }]]);

  expect(asked[0]).toContain('holds "••••••"');
  expect(asked[1]).toContain('holds "••••••"');
  expect(inLabel).toContain('Your code is ••••••');
  const all = [...asked, textsIn(typed.folder!), textsIn(later.folder!), inField, inLabel].join();
  expect(all).not.toMatch(/\b482 ?913\b/);
});

test('a flow cannot type one of Tapscope’s own keys', async () => {
  const env = { TAPSCOPE_TOKEN: 'made-up-token-123' };
  await expect(rig.flow('steps:\n  - input: ${TAPSCOPE_TOKEN}', { env })).rejects.toThrow(/own keys/);
});

test('a flow reports the text of an input only when its field is known to be plain', async () => {
  await rig.stage(screenOf(title, field('city')));
  const input = (text: string, id: string): string => `  - input: ${text}\n    target: {id: ${id}}\n`;
  const result = await rig.flow(
    `timeoutMs: 100\nsteps:\n${input('Lisbon', 'city')}${input('Okapi88q', 'pasword')}`,
  );
  expect(result.steps.map(({ label }) => label)).toEqual(['input Lisbon, city', 'input ••••••, pasword']);
  expect(JSON.stringify(result) + textsIn(result.folder!)).not.toContain('Okapi');
});
