import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { searchLog } from '@main/diagnostics/logcat/search';
import { fileSource, textSource } from '@main/diagnostics/logcat/sources';
import { compileLogFilter } from '@shared/log-query';
import { temporaryFolder } from '../../support/environment';
import { readSavedLog } from '../../support/saved-log';

const stack = ['FATAL EXCEPTION: main', 'Process: com.shop, PID: 42', 'java.lang.Error: 你好 {"a":[}'];
const text = stack.map((line) => `01-02 03:04:05.678 42 42 E AndroidRuntime: ${line}\n`).join('');
const header = {
  logLevel: 'ERROR',
  pid: 42,
  tid: 43,
  applicationId: 'com.shop',
  processName: 'com.shop',
  tag: 'AndroidRuntime',
  timestamp: { seconds: 1747038549, nanos: 100_000_000 },
};
const exported = {
  metadata: { device: { physicalDevice: { model: 'Pixel 8' } }, filter: 'package:mine' },
  logcatMessages: [
    { header: { ...header, pid: 0, tag: '' }, message: '--------- beginning of main' },
    { header, message: stack.join('\n') },
  ],
};

function read(content: string | Uint8Array) {
  const path = join(temporaryFolder(), 'saved');
  writeFileSync(path, content);
  return readSavedLog(fileSource(path), {});
}

test('no crash of a long log is left out, and `is:crash` finds the lines of the oldest', async () => {
  const crash = (pid: number) =>
    `E/AndroidRuntime(${pid}): FATAL EXCEPTION: main\nE/AndroidRuntime(${pid}): Process: com.shop, PID: ${pid}\n`;
  const log = Array.from({ length: 1200 }, (_, index) => crash(index + 1)).join('I/Other(1): fine\n');
  const found = await readSavedLog(textSource('test', log), { query: 'is:crash' });
  expect([found.incidents.length, found.entries.length, found.limit_reached]).toEqual([1200, 2400, false]);
});

const bugreport = zipSync({
  'version.txt': strToU8('2.0'),
  'FS/data/misc/old.log': strToU8(text),
  'FS/data/misc/inner.zip': [zipSync({ 'a.txt': strToU8(text) }), { level: 0 }],
  'bugreport-oriole-UQ1A-2025-05-12.txt': strToU8(`== dumpstate\n${text}`),
});

test.each([
  ["Android Studio's export", JSON.stringify(exported, null, 2)],
  ['that export on one line, gzipped', gzipSync(JSON.stringify(exported))],
  ['a gzipped log', gzipSync(text)],
  ['a zipped bug report', bugreport],
  ['a zipped log', zipSync({ 'logs/a.log': strToU8(text), '__MACOSX/logs/._a.log': strToU8(text) })],
  ['UTF-16, as PowerShell saves it', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['UTF-16, gzipped', gzipSync(Buffer.from(`\uFEFF${text}`, 'utf16le'))],
  [
    'a log with a character that logcat cut',
    Buffer.concat([Buffer.from('I/A(1): 你').subarray(0, -1), Buffer.from(`\n${text}`)]),
  ],
])('%s opens', async (_, content) => {
  expect((await read(content)).incidents).toMatchObject([{ kind: 'java-crash', package: 'com.shop', stack }]);
});

test("the export's entry has its instant and its process, and one that is damaged is counted", async () => {
  const { entries, unparsed } = await read(
    JSON.stringify({ logcatMessages: [...exported.logcatMessages, {}] }),
  );
  expect(entries).toMatchObject([{ pid: 42, tid: 43, level: 'E', process: 'com.shop' }]);
  expect([Date.parse(entries[0]!.time!), unparsed]).toEqual([1747038549100, 1]);
});

test.each([
  ['a cut export', JSON.stringify(exported).slice(0, -20), 'cut short'],
  ['a cut gzip', gzipSync(text).subarray(0, 40), 'cannot be read'],
  ['a cut zip', bugreport.subarray(0, 200), 'cannot be read'],
  ['a zip of other things', zipSync({ 'a.png': strToU8('x') }), 'holds no'],
  ['an empty file', '', 'is empty'],
  ['a log of dividers', '--------- beginning of main\n\n', 'is empty'],
  ['other JSON', '{"a": 1}', 'is a logcat entry'],
  ['a file without line breaks', 'x'.repeat(3 * 2 ** 20), 'is a logcat entry'],
])('%s is refused', async (_, content, message) => {
  await expect(read(content)).rejects.toMatchObject({
    code: 'unknown-format',
    message: expect.stringContaining(message),
  });
});

test('the pages of a search leave out no match, and the incidents are of the whole log', async () => {
  const numbered = Array.from({ length: 30 }, (_, index) => `I/${index % 2 ? 'Odd' : 'Even'}(1): ${index}\n`);
  const page = async (where: object) => {
    const source = textSource('test', numbered.join('') + text);
    const found = await searchLog(source, compileLogFilter({ query: 'tag:odd' }), { limit: 3, ...where });
    expect(found.incidents).toMatchObject([{ positions: [30, 31, 32] }]);
    return [found.earlier, found.lines.map(({ message }) => message).join(), found.later];
  };
  expect(await page({})).toEqual([12, '25,27,29', 0]);
  expect(await page({ from: 0 })).toEqual([0, '1,3,5', 12]);
  expect(await page({ from: 6 })).toEqual([3, '7,9,11', 9]);
  expect(await page({ before: 25 })).toEqual([9, '19,21,23', 3]);
});
