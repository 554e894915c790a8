// Answers a script's Intl calls with this thread's. Only the calls listed here are made, on plain values.
const formats = ['format', 'formatToParts', 'resolvedOptions'];
const ranges = [...formats, 'formatRange', 'formatRangeToParts'];

const offered = {
  Date: ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'],
  Number: ['toLocaleString'],
  BigInt: ['toLocaleString'],
  String: ['localeCompare', 'toLocaleLowerCase', 'toLocaleUpperCase'],
  DateTimeFormat: ranges,
  NumberFormat: ranges,
  RelativeTimeFormat: formats,
  ListFormat: formats,
  Collator: ['compare', 'resolvedOptions'],
  PluralRules: ['select', 'resolvedOptions'],
  DisplayNames: ['of', 'resolvedOptions'],
};

function unpack([type, value]) {
  if (type === 'date') return new Date(Number(value));
  if (type === 'number') return Number(value);
  if (type === 'bigint') return BigInt(value);
  return type === 'json' ? value : undefined;
}

/** `made` holds the value whose method is called, or the arguments of the formatter's constructor. */
function call(owner, method, made, given) {
  if (method === 'getCanonicalLocales') return Intl.getCanonicalLocales(...given);
  if (!Object.hasOwn(offered, owner) || !offered[owner].includes(method))
    throw new TypeError(`There is no ${owner}.${method}.`);
  if (owner in Intl) return new Intl[owner](...made)[method](...given);
  return globalThis[owner].prototype[method].apply(made[0], given);
}

/** JSON in and out. With no request, what is offered. */
exports.answerIntl = (request) => {
  if (request === '') return JSON.stringify(offered);
  try {
    const [owner, method, made, given] = JSON.parse(request);
    return JSON.stringify({ value: call(owner, method, made.map(unpack), given.map(unpack)) });
  } catch ({ name, message }) {
    return JSON.stringify({ error: { name, message } });
  }
};
