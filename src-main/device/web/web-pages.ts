import type { AdbLink } from '@main/adb/link';
import { unless } from '@main/support/waiting';
import type { ParsedTree, UiNode } from '@shared/tree/model';
import { isInside, isShown } from '@shared/tree/nodes';
import type { AppPages, AppReading } from './app-pages';
import type { PageMessage } from './messages';

export interface PagesListener {
  message(message: PageMessage & { app: string; pid: number }): void;
  /** A page that was missing from the last tree answers again. */
  recovered(): void;
}

const MESSAGES_REMEMBERED = 2000;

/** Chromium puts a second such node, for the document, inside the view's own. */
function webViewsOf(tree: ParsedTree): UiNode[] {
  const all = tree.nodes.filter((node) => /(^|\.)WebView$/.test(node.class) && isShown(node));
  return all.filter((node) => !all.some((outer) => isInside(tree, node, outer)));
}

/** Adds to each tree of one display the pages of its WebViews. A screen without one costs nothing. */
export class WebPages {
  readonly #adb: AdbLink;
  readonly #listener: PagesListener;
  readonly #apps = new Map<string, AppPages>();
  /** A page tells its old messages again to each new connection. */
  readonly #told = new Set<string>();

  constructor(adb: AdbLink, listener: PagesListener) {
    this.#adb = adb;
    this.#listener = listener;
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
          recovered: () => this.#listener.recovered(),
        });
      this.#apps.set(app, pages);
      return [app, await (early.get(app) ?? pages.read())];
    });
    const nodes = joinPages(tree, hosts, new Map(await unless(Promise.all(readings), signal)));
    for (const node of nodes) if (node.page?.state === 'unlisted') this.#apps.get(node.package)?.doubt();
    return { ...tree, nodes };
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

  #tell(message: Parameters<PagesListener['message']>[0]): void {
    const key = `${message.time} ${message.text}`;
    if (this.#told.has(key)) return;
    if (this.#told.add(key).size > MESSAGES_REMEMBERED)
      this.#told.delete(this.#told.values().next().value ?? '');
    this.#listener.message(message);
  }
}
