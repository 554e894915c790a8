import { z } from 'zod';
import type { Size } from '@shared/geometry/spaces';
import { appiumElement } from '@shared/taps/appium-element';
import type { NamedElement } from '@shared/taps/model';
import { parseJson } from '@shared/text';
import { elementId, gestureReaders, type Gesture } from './appium-gestures';
import { sizeOf, type Findings, type LineReader } from './touch';

/** An app's own HTTP log has such arrows too, but with whole addresses. */
export const appiumLogSign =
  /Welcome to Appium|Calling AppiumDriver\.\w+\(\) with args|--> (?:GET|POST|DELETE) (?:\/[\w/-]*)?\/session\b/;

const findSchema = z.object({ using: z.string(), value: z.string() });
const rectSchema = z
  .object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() })
  .partial();
const jsonLineSchema = z.object({ message: z.string(), timestamp: z.string().default('') });

/** The driver's calls as the requests that cause them. Their arguments end with the session's id. */
const calls: Record<string, (args: unknown[]) => [address: string, body?: object]> = {
  performActions: ([actions]) => ['actions', { actions }],
  performTouch: ([actions]) => ['touch/perform', { actions }],
  execute: ([script, args]) => ['execute', { script, args: [args].flat() }],
  findElement: ([using, value]) => ['element', { using, value }],
  findElements: ([using, value]) => ['elements', { using, value }],
  findElementFromElement: ([using, value]) => ['element', { using, value }],
  findElementsFromElement: ([using, value]) => ['elements', { using, value }],
  click: ([id = 'unknown']) => [`element/${String(id)}/click`],
  getElementRect: ([id]) => [`element/${String(id)}/rect`],
};
/** The key of the open request in lines that were pasted without the requests. */
const pasted = '';

interface Request {
  address: string;
  line: number;
  at: number | null;
  body: string;
  result: string;
}

/** Appium stamps its lines in UTC, unless it runs with --local-timezone. */
function timeOf(text: string): number | null {
  const [, date, time, milliseconds] =
    /(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)[:.](\d{3})/.exec(text.slice(0, 80)) ?? [];
  return date ? Date.parse(`${date}T${time}.${milliseconds}Z`) : null;
}

/** The server's log: each request with its JSON, on the same line or the next, and then its result. */
export function readAppiumLog(findings: Findings): LineReader {
  const elements = new Map<string, NamedElement>();
  const rects = new Map<string, z.output<typeof rectSchema>>();
  /** Several sessions can share a server, so each has its own open request. */
  const open = new Map<string, Request>();
  let latest: Request | null = null;
  let screen: Size | null = null;
  let density: number | null = null;
  /** A test that reads an element's place and then taps coordinates means that element. */
  let measured: string | null = null;
  /** At level info the log has no results, so a new id is that of the search before it. */
  let unanswered: { element: NamedElement; several: boolean; afterOthers: boolean } | null = null;
  let hasDoubted = false;

  function adopt(id: string): void {
    if (elements.has(id) || !unanswered) return;
    elements.set(id, unanswered.element);
    if (unanswered.afterOthers && !hasDoubted) {
      hasDoubted = true;
      findings.note(
        'The log has no results, so an element is named by the last search before its first use. Appium’s level debug is certain.',
      );
    }
    if (unanswered.several) unanswered.afterOthers = false;
    else unanswered = null;
  }

  const element = (id: string): NamedElement => {
    adopt(id);
    const { x, y, width, height } = rects.get(id) ?? {};
    const whole = x !== undefined && y !== undefined && width !== undefined && height !== undefined;
    return {
      ...(elements.get(id) ?? { name: `element ${id}`, locator: null }),
      bounds: whole ? [x, y, x + width, y + height] : null,
    };
  };

  function gesturesOf({ address, body, line }: Request): Gesture[] {
    const clicked = /^element\/([^/]+)\/click$/.exec(address)?.[1];
    if (clicked) return [{ element: element(clicked) }];
    const read = gestureReaders.get(address);
    try {
      return read?.(JSON.parse(body), { screen, element }) ?? [];
    } catch {
      if (!address.startsWith('execute') || /Gesture|shell/.test(body)) {
        findings.note(
          `Line ${line} may be a touch, but its JSON is cut short or damaged. Appium cuts requests at 1,024 characters.`,
        );
      }
      return [];
    }
  }

  function learn({ address, body, result }: Request): void {
    const isSearch = /(?:^|\/)elements?$/.test(address);
    const find = isSearch ? findSchema.safeParse(parseJson(body)).data : undefined;
    const used = /^element\/([^/]+)\//.exec(address)?.[1];
    if (used) adopt(used);
    if (isSearch) {
      const sought = find && result === '' && appiumElement(find.using, find.value);
      const afterOthers = unanswered !== null && sought && unanswered.element.locator !== sought.locator;
      unanswered = sought
        ? { element: sought, several: address.endsWith('s'), afterOthers: Boolean(afterOthers) }
        : null;
    }
    // A long list of results is cut short in the log, so its whole entries are picked out.
    for (const [entry] of find ? result.matchAll(/\{[^{}]*\}/g) : []) {
      const id = elementId.safeParse(parseJson(entry)).data;
      if (id && find) elements.set(id, appiumElement(find.using, find.value));
    }
    const id = /^element\/([^/]+)\/(?:rect|location|size)$/.exec(address)?.[1];
    const rect = id && rectSchema.safeParse(parseJson(/\{[^{}]*\}/.exec(result)?.[0] ?? '')).data;
    if (!rect) return;
    rects.set(id, { ...rects.get(id), ...rect });
    measured = id;
  }

  function close(session: string, status = 200): void {
    const request = open.get(session);
    if (!request) return;
    open.delete(session);
    if (status < 400) learn(request);
    const { line, at } = request;
    for (const gesture of gesturesOf(request)) {
      const meant =
        gesture.element ?? (measured !== null && gesture.kind !== 'swipe' ? element(measured) : null);
      measured = null;
      if (status < 400)
        findings.touch({ ...gesture, tool: 'appium', element: meant, line, at, screen, density });
      else findings.note(`The touch on line ${line} is not listed: Appium answered it with error ${status}.`);
    }
  }

  /** A call that no request came before stands for one. */
  function readCall(text: string, line: number, seenAt?: number): boolean {
    const [, name = '', list = ''] =
      /^[^{"]{0,400}?Calling AppiumDriver\.(\w+)\(\) with args: (.*)/s.exec(text) ?? [];
    if (!name) return false;
    close(pasted);
    if (open.size > 0 || !Object.hasOwn(calls, name)) return true;
    const args = parseJson(list);
    const isWhole = Array.isArray(args);
    const [address = '', body] = calls[name]?.(isWhole ? args : []) ?? [];
    const json = isWhole ? JSON.stringify(body ?? {}) : list;
    latest = { address, line, at: seenAt ?? timeOf(text), body: json, result: '' };
    open.set(pasted, latest);
    return true;
  }

  return {
    read(raw, line, seenAt) {
      const wrapped = raw.startsWith('{') ? jsonLineSchema.safeParse(parseJson(raw)).data : undefined;
      const text = wrapped ? `${wrapped.timestamp} ${wrapped.message}` : raw;
      screen = sizeOf(/"(?:deviceScreenSize|realDisplaySize)\\?": ?\\?"(\d+)x(\d+)/.exec(text)) ?? screen;
      density = Number(/"(?:deviceScreenDensity|displayDensity)\\?": ?(\d+)/.exec(text)?.[1]) || density;

      const [, way, session = '', address = '', rest = ''] =
        /^[^{"]{0,400}?(-->|<--) (?:GET|POST) \S{0,200}?\/session\/([^/\s]+)\/(\S+) ?(.*)/s.exec(text) ?? [];
      if (!way && readCall(text, line, seenAt)) return;
      if (way) close(pasted);
      if (way) close(session, way === '<--' ? Number.parseInt(rest) || 200 : 200);
      if (way === '-->') {
        latest = { address, line, at: seenAt ?? timeOf(text), body: rest.trim(), result: '' };
        open.set(session, latest);
      } else if (latest && !way) {
        if (latest.body === '') latest.body = /\[HTTP\] +(\{.*)/s.exec(text)?.[1] ?? '';
        const [, prefix = ''] =
          /\[([\da-f]{8})\]|\(([\da-f]{8})\)\]/.exec(text.slice(0, 120))?.filter(Boolean) ?? [];
        const owner = (prefix && [...open].find(([id]) => id.startsWith(prefix))?.[1]) || latest;
        owner.result =
          /(?:Got response with status 200|Responding to client with \S+ result): (.*)/s
            .exec(text)?.[1]
            ?.replaceAll('\\"', '"') ?? owner.result;
      }
    },
    end() {
      for (const session of open.keys()) close(session);
    },
  };
}
