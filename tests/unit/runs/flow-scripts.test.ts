import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { markScripts } from '@main/flows/format/variables';
import { redirected, sendRequest } from '@main/flows/scripts/http';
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
  ["${new Date(2031, 2, 4).toLocaleDateString('en-GB')}", '04/03/2031'],
  ["${new Date(0).toLocaleTimeString('de', { timeZone: 'Asia/Tokyo' })}", '09:00:00'],
  ["${(1234.5).toLocaleString('de')} ${(10n ** 4n).toLocaleString('en')}", '1.234,5 10,000'],
  ["${Intl.NumberFormat('en', { style: 'percent' }).format(0.25)}", '25%'],
  ["${new Intl.DateTimeFormat('fr', { month: 'long' }).formatToParts(new Date(2031, 2))[0].value}", 'mars'],
  ["${['z', 'ä'].sort(new Intl.Collator('de').compare)} ${'ä'.localeCompare('z', 'sv')}", '[ä, z] 1'],
  ["${new Date(NaN).toLocaleString()} ${'i'.toLocaleUpperCase('tr')}", 'Invalid Date İ'],
  ["${try { new Intl.NumberFormat('no such') } catch (error) { error instanceof RangeError }}", 'true'],
  ['${faker.number().numberBetween(3, 4)}', '3'],
  [
    '${[typeof require, typeof process, typeof fetch, typeof std, typeof os, typeof host]}',
    `[${Array(6).fill('undefined').join(', ')}]`,
  ],
])('%s is %s', async (written, expected) => expect(await scope.text(markScripts(written))).toBe(expected));

test('a function kept in output sees the variables of the sub-flow that calls it', async () => {
  const as = (USER: string) => scope.enter({ steps: [], variables: [{ USER }] });
  await (await as('ada')).evaluate('output.who = () => USER');
  expect((await (await as('bob')).evaluate('output.who()')).text).toBe('bob');
  expect((await scope.evaluate('output.who()')).defined).toBe(false);
});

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
  ['https://shop.test/a', '/b', true],
  ['http://shop.test/a', 'https://shop.test/b', false],
  ['https://shop.test/a', 'http://shop.test/b', false],
  ['https://shop.test/a', 'https://shop.test:8443/b', false],
  ['https://shop.test/a', 'https://other.test/b', false],
])('from %s, a redirect to %s keeps Authorization within one origin', (url, location, kept) => {
  const request = { url, method: 'POST', body: 'b', headers: { Authorization: 'Bearer x' } };
  expect(redirected(request, { ok: false, status: 307, body: '', headers: { location } })).toEqual({
    ...request,
    url: new URL(location, url).href,
    headers: kept ? request.headers : {},
  });
});

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}
const { signal } = new AbortController();

test('a request has no content type unless it is given, and a repeated header comes back joined', async () => {
  const { url } = await serve(({ headers }, response) => {
    response.setHeader('Set-Cookie', ['a=1', 'b=2']).end(String(headers['content-type']));
  });
  const post = (more: object) => sendRequest({ url, method: 'POST', ...more }, { env: {}, signal });
  expect(await post({ body: '{}' })).toMatchObject({
    body: 'undefined',
    headers: { 'set-cookie': 'a=1,b=2' },
  });
  expect((await post({ body: '{}', headers: { 'Content-Type': 'a/b' } })).body).toBe('a/b');
  expect((await post({ multipartForm: { a: 1 } })).body).toMatch(/^multipart\/form-data; boundary=/);
});

test("a request goes through the environment's proxy", async () => {
  const origin = await serve((request, response) => void response.end(`for ${request.headers.host}`));
  const proxy = await serve(() => {});
  proxy.server.on('connect', (_, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    origin.server.emit('connection', socket);
  });
  const network = { env: { HTTP_PROXY: proxy.url }, signal };
  expect((await sendRequest({ url: 'http://api.localhost/', method: 'GET' }, network)).body).toBe(
    'for api.localhost',
  );
});
