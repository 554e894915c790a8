/** A page's console errors and failed requests. */
import type { Protocol } from 'devtools-protocol';
import type { DevToolsConnection } from './devtools';

export interface PageMessage {
  kind: 'console' | 'request';
  /** By the phone's clock, in epoch milliseconds. */
  time: number;
  text: string;
}

const LONGEST = 4000;

/** An address loses its user, its password, its fragment and the values of its query. */
export function withoutSecrets(text: string): string {
  return text
    .replace(/(:\/\/)[^\s/@]+@/g, '$1')
    .replace(/\bdata:([\w/+.-]*[;,])[^\s)'"]+/g, 'data:$1…')
    .replace(/(\/[^\s?#/]*|\w(?=\?[\w.[\]-]+=))([?#][^\s'"<>]+)/g, (_whole, path: string, rest: string) => {
      // A stack frame ends in its line and column.
      const [end = ''] = /(:\d+:\d+)?[),.]?$/.exec(rest) ?? [];
      const names = [...rest.matchAll(/[?&#]([\w.[\]-]{1,40})=/g)].map(([, name]) => `${name}=…`);
      return `${path}${rest.charAt(0)}${names.join('&') || '…'}${end}`;
    });
}

/** An object is named and not opened, since it could be a request with its headers. */
function describe({ value, description, subtype, className, type }: Protocol.Runtime.RemoteObject): string {
  if (type === 'object' && subtype !== 'error' && subtype !== 'null') return `[${className ?? 'Object'}]`;
  return type === 'function' ? '[Function]' : (description ?? String(value));
}

export function listenForMessages(
  connection: DevToolsConnection,
  tell: (message: PageMessage) => void,
): void {
  const say = (kind: PageMessage['kind'], time: number, text: string, url?: string, line?: number): void => {
    const place =
      url && !text.includes(url) ? ` (${url})${line === undefined ? '' : `, line ${line + 1}`}` : '';
    tell({ kind, time, text: withoutSecrets(text.slice(0, LONGEST) + place.slice(0, LONGEST)) });
  };
  connection
    .on('Runtime.consoleAPICalled', ({ type, args, timestamp, stackTrace }) => {
      const [frame] = stackTrace?.callFrames ?? [];
      if (type === 'error' || type === 'assert')
        say('console', timestamp, args.map(describe).join(' '), frame?.url, frame?.lineNumber);
    })
    .on('Runtime.exceptionThrown', ({ timestamp, exceptionDetails: { text, exception, url, lineNumber } }) =>
      say('console', timestamp, exception ? `${text} ${describe(exception)}` : text, url, lineNumber),
    )
    .on('Log.entryAdded', ({ entry: { level, source, timestamp, text, url } }) => {
      if (level === 'error') say(source === 'network' ? 'request' : 'console', timestamp, text, url);
    });
}
