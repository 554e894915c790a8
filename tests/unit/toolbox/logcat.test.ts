import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isEarlier } from '@main/diagnostics/logcat/clock';
import { parseLog } from '@main/diagnostics/logcat/parse';
import { querySavedLog } from '@main/diagnostics/logcat/query';
import { redact } from '@main/diagnostics/redact';
import { formatLogEntry, logLevels } from '@shared/logs';
import { capture, hasCaptures } from '../../support/captures';

const read = (lines: string[], query = {}) => querySavedLog(lines.join('\n'), 'test', query);
const stack = [
  'FATAL EXCEPTION: main',
  'Process: com.shop:sync, PID: 42',
  'java.lang.Error: no',
  '\tat a.B.c(B.kt:1)',
];

test.each([
  ['threadtime', stack.map((line) => `01-02 03:04:05.678    42    42 E AndroidRuntime: ${line}`)],
  [
    'threadtime with uid',
    stack.map((line) => `01-02 03:04:05.678 u0_a7    42    42 E AndroidRuntime: ${line}`),
  ],
  [
    'year, zone and microseconds',
    stack.map((line) => `2026-01-02 03:04:05.678901 +0100 42 42 E AndroidRuntime: ${line}`),
  ],
  ['epoch', stack.map((line) => `         1767323045.678    42    42 E AndroidRuntime: ${line}`)],
  ['time', stack.map((line) => `01-02 03:04:05.678 E/AndroidRuntime(   42): ${line}\r\r`)],
  ['coloured', stack.map((line) => `\x1b[38;5;196mE/AndroidRuntime(\u00A042): ${line}\x1b[0m`)],
  ['brief', stack.map((line) => `E/AndroidRuntime(10007:   42): ${line}`)],
  ['long', ['[ 01-02 03:04:05.678    42:   42 E/AndroidRuntime ]', ...stack, '']],
])('a crash is found in the %s format', (_, lines) => {
  expect(read([...lines, '']).incidents).toMatchObject([
    { kind: 'java-crash', package: 'com.shop', pid: 42, summary: 'java.lang.Error: no', stack },
  ]);
});

test('two crashes whose lines interleave keep their own stacks', () => {
  const lines = stack.flatMap((line) =>
    [7, 8].map((pid) => `E/AndroidRuntime(${pid}): ${line.replace('no', `of ${pid}`)}`),
  );
  expect(read(lines).incidents.map(({ pid, summary, stack }) => [pid, summary, stack.length])).toEqual([
    [7, 'java.lang.Error: of 7', 4],
    [8, 'java.lang.Error: of 8', 4],
  ]);
});

test("Samsung's mark before a crash of the system process", () => {
  const lines = ['!@*** FATAL EXCEPTION IN SYSTEM PROCESS: main', 'java.lang.Error'];
  expect(read(lines.map((line) => `E/AndroidRuntime(9): ${line}`)).incidents).toMatchObject([
    { package: 'system_server', summary: 'java.lang.Error' },
  ]);
});

test('talk of a crash, and a dump of a living process, are no incidents', () => {
  const { incidents } = read([
    'E/Chat(1): FATAL EXCEPTION: main',
    'I/Chat(1): ANR in com.shop',
    'F/DEBUG(2): *** *** *** *** ***',
    'F/DEBUG(2): signal 35 (<debuggerd signal>), code -1',
  ]);
  expect(incidents).toEqual([]);
});

test('a package is followed across a restart, and not into the next owner of its pid', () => {
  const start = (pid: number, name: string) =>
    `I/ActivityManager(1): Start proc ${pid}:${name}/u0a7 for activity`;
  const lines = [
    start(5, 'com.shop'),
    'I/A(5): one',
    start(6, 'com.shop'),
    'I/A(6): two',
    start(5, 'com.shopping'),
    'I/A(5): other',
  ];
  expect(read(lines, { package: 'com.shop' }).entries.map(({ message }) => message)).toEqual(['one', 'two']);
  expect(() => read(lines, { package: 'com.absent' })).toThrow('does not tell which pid');
});

test('an empty log is empty, and a file that is no log is refused', () => {
  expect(read(['--------- beginning of main'])).toMatchObject({ entries: [], incidents: [] });
  expect(() => read(['Dear reader'])).toThrow('is a logcat entry');
});

test('December comes before January', () => {
  expect(isEarlier('12-31 23:59:59.000', '01-01 00:00:01.000')).toBe(true);
  expect(isEarlier('03-02 00:00:00.000', '03-01 00:00:00.000')).toBe(false);
});

test.each([
  ['Authorization: Basic dXNlcjpwYXNz', 'Authorization: [redacted]'],
  ['{"access_token":"a b\\"c","user":"x"}', '{"access_token":"[redacted]","user":"x"}'],
  ['{\\"password\\":\\"a b\\",\\"n\\":1}', '{\\"password\\":\\"[redacted]\\",\\"n\\":1}'],
  ['USE_CREDENTIALS: granted=false', 'USE_CREDENTIALS: granted=false'],
  ['GET /?api_key=k1&page=2', 'GET /?api_key=[redacted]&page=2'],
  ['https://ann:hunter2@example.com/', 'https://ann:[redacted]@example.com/'],
  [`sent eyJ${'a'.repeat(9)}.${'b'.repeat(9)}.c today`, 'sent [redacted] today'],
  ['token=android.os.BinderProxy@1f mToken=Token{9 x}', 'token=android.os.BinderProxy@1f mToken=Token{9 x}'],
])('redacts %s', (text, expected) => {
  expect(redact(text)).toBe(expected);
  expect(redact(expected)).toBe(expected);
});

test('whatever is exported reads back the same', () => {
  const entry = fc.record({
    pid: fc.nat(99999),
    tid: fc.nat(99999),
    level: fc.constantFrom(...logLevels),
    tag: fc.stringMatching(/^\w[\w/.:()[\]-]{0,20}\w$/),
    message: fc.string({ unit: 'grapheme' }),
  });
  fc.assert(
    fc.property(entry, (fields) => {
      const whole = { ...fields, time: '01-02 03:04:05.678', uid: null, process: null };
      expect(parseLog(formatLogEntry(whole)).entries).toEqual([whole]);
    }),
    { seed: 6, numRuns: 500 },
  );
});

test('scrambled logs give entries or the error that names the format', () => {
  const pieces = [
    ...stack,
    '\n',
    '\r',
    ' ',
    ': ',
    '42',
    'E/AndroidRuntime(42): ',
    'F/libc(42): Fatal signal 6',
    'F/DEBUG(9): ',
    '*** *** ***',
    'pid: 42, tid: 1 >>> x <<<',
    '[ 01-02 03:04:05.678 1:1 E/ActivityManager ]\n',
    'ANR in ',
  ];
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string()), { maxLength: 40 }), (parts) => {
      const text = parts.join('');
      const { entries, unparsed } = parseLog(text);
      if (entries.length === 0 && unparsed > 0) expect(() => read([text])).toThrow('logcat entry');
      else for (const incident of read([text]).incidents) expect(incident.stack.length).toBeGreaterThan(0);
    }),
    { seed: 6, numRuns: 1000 },
  );
});

describe.skipIf(!hasCaptures)('real logs', () => {
  const real = (name: string) => querySavedLog(readFileSync(capture('logcat', `${name}.txt`), 'utf8'), name);

  test.each([
    ['brief_android43', 9, []],
    ['time_android43', 9, []],
    ['threadtime_android43', 9, []],
    ['long_format_api31', 46, []],
    ['bugreport_api34_threadtime_uid', 26, []],
    ['threadtime_java_crash', 350, ['java-crash de.gaffga.android.zazentimer']],
    ['threadtime_java_crash_x7', 857, Array(7).fill('java-crash de.gaffga.android.zazentimer')],
    ['threadtime_native_crash_fragment', 16, ['native-crash com.android.systemui']],
    ['threadtime_anr_android8_emulator', 5000, ['anr name.mlopatkin.shuttle']],
  ])('%s', (name, count, expected) => {
    const { entries, incidents } = real(name);
    expect(entries).toHaveLength(count);
    expect(incidents.map((incident) => `${incident.kind} ${incident.package}`)).toEqual(expected);
  });

  test('three formats of one log agree', () => {
    const essence = (name: string) =>
      real(name).entries.map(({ pid, level, tag, message }) => [pid, level, tag, message]);
    expect(essence('brief_android43')).toEqual(essence('threadtime_android43'));
    expect(essence('time_android43')).toEqual(essence('threadtime_android43'));
  });
});
