import type { AdbLink } from '@main/adb/link';
import { logged } from '@main/support/debug-log';
import { unless } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import type { ParsedTree } from '@shared/tree/model';
import type { Unsubscribe } from '@shared/topics';
import { hasUnansweredPage, webViewsOf } from '@shared/tree/web/pages';
import type { AppPages, AppReading } from './app-pages';
import type { PageMessage } from './messages';
import { Patience } from './patience';
import { listSockets } from './sockets';

export type AppMessage = PageMessage & { app: string; pid: number };

export interface PagesNeeds {
  adb: AdbLink;
  /** Told when a page that the last tree lacks answers again. */
  onRecovered(): void;
  appInFront(): Promise<string | undefined>;
  changedSince(time: number): boolean;
}

/** Twice what a page keeps, and tells again to each new connection. */
const MESSAGES_KEPT = 2000;
/** A page that is late every time would keep a still screen being read. */
const MOST_REREADS = 5;
const LISTEN_EVERY_MS = 1500;

/** Adds to each tree of one display the pages of its WebViews, and tells their errors. A tree without one costs nothing. */
export class WebPages {
  readonly #needs: PagesNeeds;
  readonly #listeners = new Set<(message: AppMessage) => void>();
  readonly #apps = new Map<string, AppPages>();
  readonly #told = new Map<string, AppMessage>();
  readonly #finding = new Patience(() => {});
  #lacksPage = false;
  /** How often a late page has answered, and how often in a row that has led to a reading. */
  #recoveries = 0;
  #rereads = 0;
  /** When the screen was last searched for pages, by a tree or without one. */
  #searchedAt: number | null = null;
  #readings = 0;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(needs: PagesNeeds) {
    this.#needs = needs;
  }

  /** A quick source is read side by side with the pages. A slow one waits for rest, so they are read after it. */
  async around<Tree extends ParsedTree>(
    read: () => Promise<Tree>,
    isQuick: boolean,
    signal: AbortSignal,
  ): Promise<Tree> {
    const early = new Map(isQuick ? [...this.#apps].map(([app, pages]) => [app, pages.read()]) : []);
    const recoveries = this.#recoveries;
    this.#readings++;
    try {
      const tree = await read();
      if (tree.status === 'failed') return tree;
      this.#searchedAt = monotonicNow();
      this.#lacksPage = false;
      const hosts = webViewsOf(tree);
      const apps = new Set(hosts.map((host) => host.package));
      this.#keepOnly(apps);
      if (apps.size === 0) return tree;

      signal.throwIfAborted();
      const readings = [...apps].map(async (app): Promise<[string, AppReading]> => [
        app,
        await (early.get(app) ?? (await this.#pagesOf(app)).read()),
      ]);
      const { joinPages } = await import('./join');
      const nodes = joinPages(tree, hosts, new Map(await unless(Promise.all(readings), signal)));
      for (const node of nodes) if (node.page?.state === 'unlisted') this.#apps.get(node.package)?.doubt();
      this.#lacksPage = hasUnansweredPage({ nodes });
      if (this.#lacksPage) this.#searchedAt = null;
      else this.#rereads = 0;
      return { ...tree, nodes };
    } finally {
      this.#readings--;
      if (this.#recoveries > recoveries) this.#readAgain();
    }
  }

  /** Begins with the messages that are known. While no tree is read, a screen that changes is searched for pages. */
  onMessage(listener: (message: AppMessage) => void): Unsubscribe {
    for (const message of this.#told.values()) listener(message);
    this.#listeners.add(listener);
    this.#timer ??= setInterval(() => {
      const isNew = this.#searchedAt === null || this.#needs.changedSince(this.#searchedAt);
      if (isNew && this.#readings === 0) void this.listen();
    }, LISTEN_EVERY_MS).unref();
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size > 0) return;
      clearInterval(this.#timer);
      this.#timer = undefined;
    };
  }

  /** Resolves when all that the pages of the app in front have logged so far has been told. It needs no tree. */
  async listen(): Promise<void> {
    // A page can come a moment after its WebView and stay white, so each change is followed by two searches.
    this.#searchedAt = monotonicNow() - LISTEN_EVERY_MS;
    const app = await this.#finding
      .wait(async (progress) => {
        const sockets = await listSockets(this.#needs.adb).finally(progress);
        return { name: sockets.length > 0 ? await this.#needs.appInFront() : undefined };
      })
      .catch(logged('look for web pages', 'stalled' as const));
    if (app === 'stalled') return;
    if (this.#readings === 0) this.#keepOnly(new Set(app.name ? [app.name] : []));
    if (app.name) await (await this.#pagesOf(app.name)).listen();
  }

  close(): void {
    this.#isClosed = true;
    clearInterval(this.#timer);
    this.#keepOnly(new Set());
  }

  #readAgain(): void {
    if (!this.#lacksPage || this.#readings > 0 || this.#rereads >= MOST_REREADS) return;
    this.#rereads++;
    this.#needs.onRecovered();
  }

  async #pagesOf(app: string): Promise<AppPages> {
    const { AppPages } = await import('./app-pages');
    const pages =
      this.#apps.get(app) ??
      new AppPages(this.#needs.adb, app, {
        message: (message, pid) => this.#tell({ ...message, app, pid }),
        recovered: () => {
          this.#recoveries++;
          if (this.#apps.has(app)) this.#readAgain();
        },
      });
    if (this.#isClosed) pages.close();
    else this.#apps.set(app, pages);
    return pages;
  }

  #keepOnly(apps: Set<string>): void {
    for (const [app, pages] of this.#apps) {
      if (apps.has(app)) continue;
      pages.close();
      this.#apps.delete(app);
    }
  }

  #tell(message: AppMessage): void {
    const key = `${message.time} ${message.text}`;
    if (this.#told.has(key)) return;
    if (this.#told.set(key, message).size > MESSAGES_KEPT)
      this.#told.delete(this.#told.keys().next().value ?? '');
    for (const listener of this.#listeners) listener(message);
  }
}
