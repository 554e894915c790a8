import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { markScripts } from '@main/flows/format/variables';
import { sendRequest } from '@main/flows/scripts/http';
import { Sandbox } from '@main/flows/scripts/sandbox';
import { scopeOf } from './support';

const scope = scopeOf({ A: '1', B: '2', name: 'Ada' });
afterAll(() => scope.run.sandbox.close());

function sandboxOf(limits = {}, http = (request: unknown) => Promise.resolve(request)) {
  const sandbox = new Sandbox({ log: () => {}, http }, limits);
  onTestFinished(() => sandbox.close());
  return (source: string, signal = new AbortController().signal) =>
    sandbox.evaluate({ source, variables: {} }, signal);
}

test.each([
  ['${A + B} ${parseInt(A) + parseInt(B)}', '12 3'],
  ['\\${A} is ${A}', '${A} is 1'],
  ["${UNSET || 'guest'} ${typeof UNSET} ${name.length}", 'guest undefined 3'],
  ['${output.n = 5}${output.n + 1}', '56'],
  ['${var own = 1; own}${typeof own}', '1undefined'],
  ["${json('[1]')[0]} ${relativePoint(0.25, 1)} ${maestro.platform}", '1 25%,100% android'],
  ['${faker.number().numberBetween(3, 4)}', '3'],
  [
    '${[typeof require, typeof process, typeof fetch, typeof std, typeof os, typeof host]}',
    `[${Array(6).fill('undefined').join(', ')}]`,
  ],
])('%s is %s', async (written, expected) => expect(await scope.text(markScripts(written))).toBe(expected));

test('the word "undefined" is never typed for a variable that is not set', async () => {
  await expect(scope.text(markScripts('${PASSWORD}'), true)).rejects.toThrow('${PASSWORD} is undefined');
});

test('an error names its cause, and the next script still has the output', async () => {
  await expect(scope.evaluate('output.kept = 1; null.x')).rejects.toThrow(/TypeError/);
  await expect(scope.evaluate('function f() { f() } f()')).rejects.toThrow(/stack/);
  expect((await scope.evaluate('output.kept')).text).toBe('1');
});

test.each([
  'for (;;) {}',
  'for (;;) try { for (;;) {} } catch {}',
  '/(a+)+b/.test("a".repeat(99))',
  'for (;;) console.log(1)',
])('%s ends at the time limit', async (source) => {
  await expect(sandboxOf({ ms: 200 })(source)).rejects.toThrow('ran for more than 0.2 s');
});

test('memory is limited', async () => {
  const hoarding = 'const all = []; for (;;) all.push(new Uint8Array(2 ** 20).fill(1))';
  await expect(sandboxOf({ memoryBytes: 2 ** 23 })(hoarding)).rejects.toThrow(/out of memory/);
});

test('Stop ends a script', async () => {
  const stop = new AbortController();
  const evaluate = sandboxOf({}, () => Promise.resolve(stop.abort()));
  await expect(evaluate('http.get("a"); for (;;) {}', stop.signal)).rejects.toMatchObject({
    name: 'AbortError',
  });
});

test('a request is answered by the host before the script goes on', async () => {
  const { text } = await sandboxOf()('const { method, body } = http.post("u", { body: "b" }); method + body');
  expect(text).toBe('POSTb');
});

test.each([
  ['https://shop.test/a', '/b', [true, true]],
  ['http://shop.test/a', 'https://shop.test/b', [true, false]],
  ['https://shop.test/a', 'http://shop.test/b', [true]],
  ['https://shop.test:8443/a', 'https://shop.test/b', [true]],
  ['https://shop.test/a', 'https://shop.test:8443/b', [true]],
  ['https://shop.test/a', 'https://other.test/b', [true]],
])('from %s, a redirect to %s keeps Authorization within one origin', async (url, location, authorised) => {
  const sent: boolean[] = [];
  const stub = vi.spyOn(globalThis, 'fetch').mockImplementation(async (_, init) => {
    const isFirst = sent.push(new Headers(init?.headers).has('authorization')) === 1;
    return new Response('', isFirst ? { status: 307, headers: { location } } : {});
  });
  onTestFinished(() => stub.mockRestore());
  await sendRequest(
    { url, method: 'GET', headers: { Authorization: 'Bearer x' } },
    new AbortController().signal,
  );
  expect(sent).toEqual(authorised);
});
