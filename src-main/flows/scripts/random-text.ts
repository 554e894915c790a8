import { randomInt } from 'node:crypto';

const words = {
  first: 'Ada Bruno Chen Dalia Emil Farah Goran Hana Ivo Jonas Keiko Luis Mira Noor Oskar Priya',
  last: 'Almeida Berg Costa Dubois Eze Fischer Garcia Haddad Ito Jensen Kowalski Larsen Moreau Novak',
  city: 'Lisbon Oslo Nairobi Osaka Quito Toronto Perth Lyon Pune Porto Denver Tallinn',
  country: 'Brazil Canada Denmark Egypt France Ghana India Japan Kenya Mexico Norway Peru',
  colour: 'red orange yellow green teal blue indigo violet black white grey pink',
};

function pick(list: keyof typeof words): string {
  const choices = words[list].split(' ');
  return choices[randomInt(choices.length)] ?? '';
}

function characters(alphabet: string, length: number): string {
  return Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join('');
}

const letters = (length = 8): string => characters('abcdefghijklmnopqrstuvwxyz', length);

const digits = (length = 8): string => characters('0123456789', Math.min(length, 10_000));
const person = (): string => `${pick('first')} ${pick('last')}`;

/** The part of Datafaker that scripts are given as `faker`: `faker.name().firstName()`. `inputRandom…` uses it too. */
export const fakerCalls: Record<string, (...numbers: number[]) => string | number> = {
  'name.firstName': () => pick('first'),
  'name.lastName': () => pick('last'),
  'name.fullName': person,
  'name.name': person,
  'internet.emailAddress': () => `${pick('first')}.${letters()}@example.com`.toLowerCase(),
  'address.city': () => pick('city'),
  'address.country': () => pick('country'),
  'color.name': () => pick('colour'),
  'lorem.letters': (length = 8) => letters(Math.min(length, 10_000)),
  'number.withDigits': (length = 8) => characters('123456789', 1) + digits(length - 1),
  'lorem.word': () => letters(),
  'number.digits': digits,
  'number.numberBetween': (low = 0, high = 1) => (high > low ? randomInt(low, high) : low),
};

/** Says what a script uses that the sandbox lacks, as far as its text shows. */
export function unsupportedIn(source: string): string | null {
  if (/\bmultipartForm\b[^]*\bfilePath\b/.test(source))
    return 'Scripts cannot read files, so a multipartForm cannot have a filePath.';
  const calls = source.matchAll(/\bfaker\.(?:expression\(.{1,2}#\{(\w+)\.(\w+)|(\w+)\(\)\s*\.(\w+))/g);
  const unknown = [...calls]
    .map((call) => call.slice(1).filter(Boolean).join('.'))
    .find((name) => !(name in fakerCalls));
  return unknown ? `faker has no ${unknown} here. It has ${Object.keys(fakerCalls).join(', ')}.` : null;
}
