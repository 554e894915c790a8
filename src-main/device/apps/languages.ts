/** The languages that an app is translated into. No shell tool tells them, so its resource tables are read. */
import type { AdbLink } from '@main/adb/link';
import { TapscopeError } from '@shared/errors';
import { userOption } from './users';

/** Chunk types and layouts are those of AOSP's libs/androidfw/include/androidfw/ResourceTypes.h. */
const [TABLE, PACKAGE, TYPE] = [0x0002, 0x0200, 0x0201];
const [SPARSE, OFFSET16] = [1, 2];
/** AndroidX and Play services bring their own strings in some 80 languages to an app that has none of them. */
const LIBRARY_LANGUAGES = 60;
/** More strings than libraries have. */
const WHOLE_APP = 600;
/** Of the app's own strings. Addresses, keys and formats are never translated. */
const LEAST_SHARE = 0.2;

function* chunksIn(parent: Buffer): Generator<Buffer> {
  for (let at = parent.readUInt16LE(2); at < parent.length;) {
    const chunk = parent.subarray(at, at + Math.max(8, parent.readUInt32LE(at + 4)));
    yield chunk;
    at += chunk.length;
  }
}

/** Three letters or digits are packed into five bits each. */
function codeAt(chunk: Buffer, at: number, base: 'a' | '0'): string {
  const code = chunk.readUInt16BE(at);
  if (code < 0x8000) return code ? chunk.toString('latin1', at, at + 2) : '';
  return String.fromCharCode(...[0, 5, 10].map((shift) => base.charCodeAt(0) + ((code >> shift) & 31)));
}

function localeOf(type: Buffer): string {
  const script = type.readUInt32LE(20) >= 40 && type[56] ? type.toString('latin1', 56, 60) : '';
  return [codeAt(type, 28, 'a'), script, codeAt(type, 30, '0')].filter(Boolean).join('-');
}

function* entriesOf(type: Buffer): Generator<number> {
  const [flags, start, count] = [type.readUInt8(9), type.readUInt16LE(2), type.readUInt32LE(12)];
  for (let index = 0; index < count; index++) {
    if (flags & SPARSE) yield type.readUInt16LE(start + 4 * index);
    else if (
      (flags & OFFSET16 ? type.readInt16LE(start + 2 * index) : type.readInt32LE(start + 4 * index)) !== -1
    )
      yield index;
  }
}

/** `tables` are the `resources.arsc` of an app and its splits. The default language has no name, and is left out. */
export function languagesIn(tables: Buffer[]): string[] {
  const types = new Map<string, Array<Set<string>>>();
  for (const owner of tables.flatMap((table) => Array.from(chunksIn(table)))) {
    if (owner.readUInt16LE(0) !== PACKAGE) continue;
    for (const type of chunksIn(owner)) {
      if (type.readUInt16LE(0) !== TYPE) continue;
      const [id, locale] = [`${owner.readUInt32LE(8)} ${type[8]}`, localeOf(type)];
      const entries = types.get(id) ?? [];
      types.set(id, entries);
      for (const entry of entriesOf(type)) (entries[entry] ??= new Set()).add(locale);
    }
  }
  // The type with the most translations is `string`, whose name a split need not hold.
  const translations = (entries: Array<Set<string>>): number =>
    entries.reduce((sum, locales) => sum + locales.size - Number(locales.has('')), 0);
  const [strings = []] = [...types.values()].sort((a, b) => translations(b) - translations(a));
  const few = strings.filter(({ size }) => size < LIBRARY_LANGUAGES);
  const all = strings.filter(Boolean);
  const own = all.length - few.length >= Math.max(WHOLE_APP, few.length) ? all : few;
  const counts = new Map<string, number>();
  for (const locales of own) for (const locale of locales) counts.set(locale, (counts.get(locale) ?? 0) + 1);
  return [...counts]
    .filter(([locale, count]) => locale && !/-X[A-C]$/.test(locale) && count >= own.length * LEAST_SHARE)
    .flatMap(([locale]) => Intl.getCanonicalLocales(locale))
    .sort();
}

export async function readAppLanguages(adb: AdbLink, app: string, signal: AbortSignal): Promise<string[]> {
  const { stdout } = await adb.run(['pm', 'path', ...(await userOption(adb, signal)), app], { signal });
  const files = await Promise.all(
    Array.from(stdout.matchAll(/^package:(.+?)\r?$/gm), ([, apk = '']) =>
      adb.run(['unzip', '-p', apk, 'resources.arsc'], { signal, maxBytes: 2 ** 28, timeoutMs: 120_000 }),
    ),
  );
  // A split of native code has no table.
  const tables = files
    .map(({ bytes }) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
    .filter((table) => table[0] === TABLE && table[1] === 0);
  try {
    if (tables.length === 0 || tables.some((table) => table.readUInt32LE(4) > table.length))
      throw new Error('It gave no whole resource table.');
    return languagesIn(tables);
  } catch (cause) {
    throw new TapscopeError('unsupported', `The languages of ${app} cannot be read from its files.`, {
      cure: 'Name each language that you want, such as fr.',
      cause,
    });
  }
}
