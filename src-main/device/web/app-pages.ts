import type { AdbLink } from '@main/adb/link';
import { logged, logFailure } from '@main/support/debug-log';
import type { Bounds } from '@shared/geometry/spaces';
import { DevToolsSocket, type ListedPage } from './devtools';
import type { PageMessage } from './messages';
import { type PageCapture, PageSession } from './page-session';
import { Patience } from './patience';
import { findSockets, listSockets } from './sockets';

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

interface Candidate {
  socket: string;
  page: ListedPage;
  session: PageSession;
}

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
  /** The phone's sockets when it was last asked whose they are. */
  #searched = '';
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

  /** Resolves when all that the pages have logged so far has been told. Never throws. */
  async listen(): Promise<void> {
    try {
      const pages = await this.#list();
      if (typeof pages !== 'string') await Promise.all(pages.map(({ session }) => session.listen()));
    } catch (error) {
      logFailure('listen to web pages', error);
      this.#forget();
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
    this.#searched = '';
  }

  async #search(progress: () => void): Promise<void> {
    const names = await listSockets(this.#adb).finally(progress);
    const found = names.join() === this.#searched ? [] : await findSockets(this.#adb, this.#app, names);
    if (this.#isClosed) return;
    const known = new Set(this.#sockets.map(({ socket }) => socket.name));
    for (const { name, pid } of found)
      if (!known.has(name)) this.#sockets.push({ socket: new DevToolsSocket(this.#adb, name), pid });
    this.#searched = names.join();
    this.#isDoubted = false;
  }

  /** The pages that may show. A socket can come after its WebView, so an app without one is asked each time. */
  async #list(): Promise<Candidate[] | 'no-debugging' | 'stalled'> {
    const mustSearch = this.#sockets.length === 0 || this.#isDoubted;
    if (mustSearch && (await this.#finding.wait((progress) => this.#search(progress))) === 'stalled')
      return 'stalled';
    if (this.#sockets.length === 0) return this.#isClosed ? 'stalled' : 'no-debugging';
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
    return candidates.map(({ key, socket, pid, page }) => {
      const session = this.#sessions.get(key) ?? this.#open(key, socket, pid, page);
      return { socket: socket.name, page, session };
    });
  }

  async #read(): Promise<AppReading> {
    // The pages that showed last time are read while the list is on its way, which saves a round trip.
    const early = new Map([...this.#sessions.values()].map((session) => [session, session.capture()]));
    for (const capture of early.values()) capture.catch(() => {});
    const candidates = await this.#list();
    if (typeof candidates === 'string') return candidates;
    const readings = candidates.map(async ({ socket, page, session }): Promise<ShownPage | null> => {
      const capture = await (early.get(session) ?? session.capture());
      const view = typeof page.view === 'string' ? null : page.view;
      return capture === 'hidden' ? null : { socket, title: page.title, view, capture };
    });
    if (candidates.some(({ page }) => page.view === 'unknown')) return tabsInFront(candidates, readings);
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

/** A tab in the background can be frozen, so once one has been read, only those that have said that they show are waited for. */
async function tabsInFront(
  tabs: Candidate[],
  readings: Array<Promise<ShownPage | null>>,
): Promise<ShownPage[]> {
  const answered = async (reading: (typeof readings)[number]): Promise<void> => {
    const page = await reading;
    if (!page || page.capture === 'stalled') throw new Error('This tab is not in front.');
  };
  const showing = await Promise.any(readings.map(answered)).then(
    () => readings.filter((_, index) => tabs[index]?.session.isInFront),
    () => readings,
  );
  return (await Promise.all(showing)).filter((page) => page !== null);
}
