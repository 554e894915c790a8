import type { AdbLink } from '@main/adb/link';
import { unless } from '@main/support/waiting';
import type { ParsedTree } from '@shared/tree/model';
import type { Unsubscribe } from '@shared/topics';
import { hasUnansweredPage, webViewsOf } from '@shared/tree/web/pages';
import type { AppPages, AppReading } from './app-pages';
import type { PageMessage } from './messages';

export type AppMessage = PageMessage & { app: string; pid: number };

const MESSAGES_KEPT = 500;

/** Adds to each tree of one display the pages of its WebViews. A screen without one costs nothing. */
export class WebPages {
  readonly #adb: AdbLink;
  readonly #onRecovered: () => void;
  readonly #listeners = new Set<(message: AppMessage) => void>();
  readonly #apps = new Map<string, AppPages>();
  /** A page tells its old messages again to each new connection. */
  readonly #told = new Map<string, AppMessage>();
  /** Whether a late answer is worth a new reading: not when the last such reading was late too. */
  #wasAnswered = true;

  /** `onRecovered` is told when a page that the last tree lacks answers again. */
  constructor(adb: AdbLink, onRecovered: () => void) {
    this.#adb = adb;
    this.#onRecovered = onRecovered;
  }

  /** A quick source is read side by side with the pages. A slow one waits for rest, so they are read after it. */
  async around<Tree extends ParsedTree>(
    read: () => Promise<Tree>,
    isQuick: boolean,
    signal: AbortSignal,
  ): Promise<Tree> {
    const early = new Map(isQuick ? [...this.#apps].map(([app, pages]) => [app, pages.read()]) : []);
    const tree = await read();
    if (tree.status === 'failed') return tree;
    const hosts = webViewsOf(tree);
    const apps = new Set(hosts.map((host) => host.package));
    this.#keepOnly(apps);
    if (apps.size === 0) return tree;

    const [{ AppPages }, { joinPages }] = await Promise.all([import('./app-pages'), import('./join')]);
    signal.throwIfAborted();
    const readings = [...apps].map(async (app): Promise<[string, AppReading]> => {
      const pages =
        this.#apps.get(app) ??
        new AppPages(this.#adb, app, {
          message: (message, pid) => this.#tell({ ...message, app, pid }),
          recovered: () => {
            if (this.#wasAnswered && this.#apps.has(app)) this.#onRecovered();
            this.#wasAnswered = false;
          },
        });
      this.#apps.set(app, pages);
      return [app, await (early.get(app) ?? pages.read())];
    });
    const nodes = joinPages(tree, hosts, new Map(await unless(Promise.all(readings), signal)));
    for (const node of nodes) if (node.page?.state === 'unlisted') this.#apps.get(node.package)?.doubt();
    this.#wasAnswered ||= !hasUnansweredPage({ nodes });
    return { ...tree, nodes };
  }

  /** Begins with the messages that are known. */
  onMessage(listener: (message: AppMessage) => void): Unsubscribe {
    for (const message of this.#told.values()) listener(message);
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): void {
    this.#keepOnly(new Set());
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
