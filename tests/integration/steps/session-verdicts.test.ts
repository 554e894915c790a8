import { beforeEach, expect, test } from 'vitest';
import type { StagedElement } from '../../support/virtual-phone';
import { button, byMcp, screenOf, stepRig } from './support';

const rig = stepRig();
const title = { text: 'Shop', bounds: [100, 150, 900, 250] } as StagedElement;
const field = (id: string, row: number) => ({ id, editable: true, bounds: button('', row).bounds });
const client = (id: string) => ({ ...byMcp, session: { id } });
const call = (name: string, args: object = {}, caller: object = client('agent')): Promise<any> =>
  rig.host.table
    .callByName(name, args, rig.host.caller(caller))
    .catch((error: unknown) => ({ status: 'thrown', error }));

async function checkAndEnd() {
  expect(await call('assert', { textPresent: 'Shop' })).toMatchObject({ verified: true });
  return (await call('session.end')).runs[0];
}

beforeEach(() => rig.stage(screenOf(title, button('Pay', 0))));

const point = { target: { point: [500, 370] } };
const typing = (text: string, more = {}) => ({ text, mode: 'replace', target: { id: 'name' }, ...more });

test.each([
  ['typing, by the same text', 'input', typing('ada'), typing('ada'), 'passed'],
  [
    'a secret, by another',
    'input',
    typing('first-1', { secret: true }),
    typing('other-2', { secret: true }),
    'unverified',
  ],
  ['a scroll, by the same one', 'scroll', { target: { id: 'name' } }, { target: { id: 'name' } }, 'passed'],
  ['a scroll, by one elsewhere', 'scroll', { target: { id: 'name' } }, {}, 'unverified'],
  ['a point on Pay, by that point on another control', 'tap', point, point, 'unverified'],
])('making up for %s', async (_, action, first, second, status) => {
  expect(await call(action, first)).toMatchObject({ status: 'failed' });
  await rig.stage(screenOf(title, button('Help', 0), field('name', 1)));
  expect(await call(action, second)).toMatchObject({ status: 'done' });
  expect(await checkAndEnd()).toMatchObject({ status });
});

test.each([
  ['is refused', 'apps.clear', { package: 'com.example.shop' }, 'unverified'],
  ['fails', 'apps.open-link', { url: 'nope://x' }, 'unverified'],
  ['is wrong', 'key', { key: 'NO_SUCH_KEY' }, 'passed'],
])('a session with a call that %s', async (_, name, args, status) => {
  expect(await call(name, args)).toMatchObject({ status: 'thrown' });
  const run = await checkAndEnd();
  expect(run).toMatchObject({
    status,
    summary: expect.stringMatching(status === 'passed' ? /^1 step/ : /^2 steps/),
  });
});

test.each([
  ['the command line', {}, 'key, by hand'],
  ['another client', client('other'), 'key, by another client'],
])('input from %s after the last check leaves a session unverified', async (_, caller, named) => {
  await call('assert', { textPresent: 'Shop' });
  expect(await call('key', { key: 'HOME' }, { ...caller, yes: true })).toMatchObject({ sent: true });
  expect((await call('session.end')).runs).toMatchObject([
    { status: 'unverified', summary: expect.stringContaining(named) },
  ]);
  await call('session.end', {}, client('other'));
});

test('text that a session typed is no proof in its field', async () => {
  await rig.stage(screenOf(title, field('name', 1)));
  await call('input', typing('Unicorn'));
  expect(await call('assert', { textPresent: 'Unicorn' })).toMatchObject({
    verified: true,
    warnings: [expect.stringContaining('proves nothing')],
  });
  await call('assert', { element: { text: 'Unicorn' } });
  expect((await call('session.end')).runs).toMatchObject([{ status: 'unverified' }]);
});

test('a session that begins with a link becomes a flow that starts its app afresh', async () => {
  await call('launch', { app: 'shop://catalog' });
  await call('wait-for', { textPresent: 'Deals' });
  const { flow } = await call('session.end', { saveAs: 'linked' });
  expect(flow.text).toMatch(/launch: com\.example\.shop\s+restart: true\s+- launch: shop:\/\/catalog/);
  expect(await rig.flow(flow.text)).toMatchObject({ outcome: 'passed' });
});
