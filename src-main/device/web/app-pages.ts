import type { AdbLink } from '@main/adb/link';
import { logged, logFailure } from '@main/support/debug-log';
import { monotonicNow } from '@shared/clock';
import { clamp } from '@shared/geometry/bounds';
import type { Bounds } from '@shared/geometry/spaces';
import { DevToolsSocket, type ListedPage } from './devtools';
import type { PageMessage } from './messages';
import { type PageCapture, PageSession } from './page-session';
import { Patience } from './patience';
import { findSockets } from './sockets';

export interface ShownPage {
  socket: string;
  title: string;
  /** Null for a browser's tab, which fills its node. */
  view: Bounds | null;
  capture: PageCapture | 'stalled';
}

export type AppReading = ShownPage[] | 'no-debugging' | 'stalled' | 'too-old';

export interface AppListener {
  message(message: PageMessage, pid: number): void;
  recovered(): void;
}

/** A socket can come after its WebView, so an app without one is asked again: soon at first, and then seldom. */
const ASK_AGAIN_MS = { first: 100, most: 5000 };
/** A browser lists its tabs by their last use, so the one in front is among the first. */
const TABS_ASKED = 4;

/** The pages of one app, for as long as it has a WebView on the screen. */
export class AppPages {
  readonly #adb: AdbLink;
  readonly #app: string;
  readonly #listener: AppListener;
  readonly #sessions = new Map<string, PageSession>();
  readonly #finding: Patience;
  readonly #listing: Patience;
  #sockets: Array<{ socket: DevToolsSocket; pid: number }> = [];
  #searchedAt = -Infinity;
  #askAgainMs = 0;
  #isDoubted = false;
  #isTooOld = false;
  #isClosed = false;

  constructor(adb: AdbLink, app: string, listener: AppListener) {
    this.#adb = adb;
    this.#app = app;
    this.#listener = listener;
    this.#finding = new Patience(() => listener.recovered());
    this.#listing = new Patience(() => listener.recovered());
  }

  /** Never throws. An app that was restarted has another socket, so a failure is followed by one new search. */
  async read(): Promise<AppReading> {
    if (this.#isTooOld) return 'too-old';
    try {
      return await this.#read();
    } catch (error) {
      logFailure('read web pages', error);
      this.#forget();
      this.#isTooOld = /DOMSnapshot.* wasn't found/.test(String(error));
      if (this.#isTooOld) return 'too-old';
      if (this.#isClosed) return 'stalled';
      return this.#read().catch(logged('read web pages again', 'stalled'));
    }
  }

  /** The next reading looks for sockets again, as a WebView that no page fits may be in another process. */
  doubt(): void {
    this.#isDoubted = true;
  }

  close(): void {
    this.#isClosed = true;
    this.#forget();
  }

  #forget(): void {
    for (const session of this.#sessions.values()) session.close();
    for (const { socket } of this.#sockets) socket.close();
    this.#sessions.clear();
    this.#sockets = [];
    this.#searchedAt = -Infinity;
  }

  async #search(): Promise<void> {
    const found = await findSockets(this.#adb, this.#app);
    if (this.#isClosed) return;
    const known = new Set(this.#sockets.map(({ socket }) => socket.name));
    for (const { name, pid } of found)
      if (!known.has(name)) this.#sockets.push({ socket: new DevToolsSocket(this.#adb, name), pid });
    this.#searchedAt = monotonicNow();
    this.#askAgainMs = clamp(2 * this.#askAgainMs, ASK_AGAIN_MS.first, ASK_AGAIN_MS.most);
    this.#isDoubted = false;
  }

  async #read(): Promise<AppReading> {
    const mustSearch = this.#sockets.length === 0 || this.#isDoubted;
    if (mustSearch && monotonicNow() - this.#searchedAt > this.#askAgainMs) {
      if ((await this.#finding.wait(() => this.#search())) === 'stalled') return 'stalled';
    }
    if (this.#sockets.length === 0) return 'no-debugging';

    // The pages that showed last time are read while the list is on its way, which saves a round trip.
    const early = new Map(
      [...this.#sessions].map(([key, session]) => [key, session.isClosed ? null : session.capture()]),
    );
    for (const capture of early.values()) capture?.catch(() => {});
    const lists = await this.#listing.wait(() =>
      Promise.all(
        this.#sockets.map(async (each) => (await each.socket.pages()).map((page) => ({ ...each, page }))),
      ),
    );
    if (lists === 'stalled' || this.#isClosed) return 'stalled';
    const listed = lists.flat();
    const candidates = [
      ...listed.filter(({ page }) => typeof page.view !== 'string'),
      ...listed.filter(({ page }) => page.view === 'unknown').slice(0, TABS_ASKED),
    ].map((each) => ({ ...each, key: `${each.socket.name} ${each.page.id}` }));
    for (const [key, session] of this.#sessions) {
      if (candidates.some((each) => each.key === key) && !session.isClosed) continue;
      session.close();
      this.#sessions.delete(key);
    }

    const readings = candidates.map(async ({ key, socket, pid, page }): Promise<ShownPage | null> => {
      const capture = await (early.get(key) ?? this.#open(key, socket, pid, page).capture());
      const view = typeof page.view === 'string' ? null : page.view;
      return capture === 'hidden' ? null : { socket: socket.name, title: page.title, view, capture };
    });
    if (candidates.some(({ page }) => page.view === 'unknown')) return firstTabs(readings);
    return (await Promise.all(readings)).filter((page) => page !== null);
  }

  #open(key: string, socket: DevToolsSocket, pid: number, page: ListedPage): PageSession {
    const session = new PageSession(socket.connect(page.id), page.view === 'unknown', {
      message: (message) => this.#listener.message(message, pid),
      recovered: () => this.#listener.recovered(),
    });
    this.#sessions.set(key, session);
    return session;
  }
}

/** A tab in the background can be frozen, so the one in front does not wait for the others. */
async function firstTabs(readings: Array<Promise<ShownPage | null>>): Promise<ShownPage[]> {
  const answered = async (reading: (typeof readings)[number]): Promise<ShownPage> => {
    const page = await reading;
    if (page && page.capture !== 'stalled') return page;
    throw new Error('This tab is not in front.');
  };
  return Promise.any(readings.map(answered)).then(
    (page) => [page],
    async () => (await Promise.all(readings)).filter((page) => page !== null).slice(0, 1),
  );
}
