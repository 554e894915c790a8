// Runs inside QuickJS, and gives scripts what Maestro gives them. Only JSON text crosses to the host.
// https://github.com/mobile-dev-inc/Maestro/blob/487407f/maestro-client/src/main/java/maestro/js/GraalJsEngine.kt
// oxlint-disable no-unused-expressions, no-implied-eval, restrict-template-expressions, no-base-to-string
(host, intl) => {
  const { parse, stringify } = JSON;
  const ask = (kind, body) => {
    const { value, error } = parse(host(stringify({ kind, ...body })));
    if (error) throw new Error(error);
    return value;
  };

  // QuickJS has no Intl, and its toLocale… methods pass over their arguments. See `intl.cjs`.
  const pack = (value) => {
    if (value instanceof Date) return ['date', String(value.getTime())];
    return ['number', 'bigint', 'undefined'].includes(typeof value)
      ? [typeof value, String(value)]
      : ['json', value];
  };
  const viaIntl = (owner, method, made, given) => {
    const { value, error } = parse(intl(stringify([owner, method, made.map(pack), given.map(pack)])));
    if (error) throw new (globalThis[error.name] ?? Error)(error.message);
    return value;
  };
  globalThis.Intl = { getCanonicalLocales: (...given) => viaIntl('Intl', 'getCanonicalLocales', [], given) };
  for (const [owner, methods] of Object.entries(parse(intl('')))) {
    if (owner in globalThis) {
      for (const method of methods) {
        globalThis[owner].prototype[method] = function (...given) {
          return viaIntl(owner, method, [this instanceof Date ? this : this.valueOf()], given);
        };
      }
    } else {
      Intl[owner] = function (...made) {
        viaIntl(owner, 'resolvedOptions', made, []);
        return Object.fromEntries(
          methods.map((method) => [method, (...given) => viaIntl(owner, method, made, given)]),
        );
      };
    }
  }

  const send = (method) => (url, options) =>
    ask('http', {
      method: options?.method ?? 'GET',
      ...options,
      ...(method && { method }),
      url: String(url),
    });
  const log = (...parts) => void ask('log', { text: parts.map(String).join(' ') });
  const fake = (name, numbers) => ask('faker', { name, numbers: numbers.map(Number) });
  const provider = (group) => () =>
    new Proxy(
      {},
      {
        get:
          (_, name) =>
          (...numbers) =>
            fake(`${group}.${name}`, numbers),
      },
    );
  const expression = (text) =>
    text.replace(/#\{([\w.]+)([^}]*)\}/g, (_, name, rest) => fake(name, rest.match(/-?\d+/g) ?? []));

  const fixed = {
    output: {},
    maestro: { platform: 'android' },
    json: parse,
    relativePoint: (x, y) => `${Math.ceil(x * 100)}%,${Math.ceil(y * 100)}%`,
    console: { log, info: log, debug: log, warn: log, error: log },
    http: { get: send('GET'), post: send('POST'), put: send('PUT'), delete: send('DELETE'), request: send() },
    faker: new Proxy({}, { get: (_, group) => (group === 'expression' ? expression : provider(group)) }),
  };
  Object.assign(globalThis, fixed);
  // Every name exists, so that `${USER || 'guest'}` works where USER is not set.
  const run = new Function('names', 'with (names) return function () { return eval(arguments[0]); }');

  // One for all scripts, so that a function kept in `output` sees the variables of the step that calls it.
  const own = Object.create(null);
  const names = new Proxy(own, {
    has: (_, name) => name !== 'eval' && (name in own || !(name in globalThis)),
  });

  return (job) => {
    const { source, variables, copiedText } = parse(job);
    fixed.maestro.copiedText = copiedText;
    for (const name of Object.keys(own)) delete own[name];
    Object.assign(own, variables, fixed);
    try {
      const value = run(names)(source);
      // GraalJS prints an empty array with its brackets, which makes it true in a condition.
      const text = Array.isArray(value) ? `[${value.join(', ')}]` : String(value);
      return stringify({ text, defined: value !== undefined });
    } catch (error) {
      return stringify({ error: String(error ?? 'InternalError: out of memory') });
    }
  };
};
