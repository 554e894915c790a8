import { session } from 'electron';
import { BROWSER } from '../apps';
import type { WebInput, WebPicture, WebViewPlace } from '../page-contract';
import type { Phone } from '../system/phone';
import { devToolsSocket } from './devtools-socket';
import pay from './site/pay.html?raw';
import tickets from './site/tickets.html?raw';
import { PARTITION, WebView } from './web-view';

const SITE = { 'https://tickets.example/': tickets, 'https://pay.example/': pay };
const UNIX_HEADING = 'Num       RefCount Protocol Flags    Type St Inode Path\n';

/** Every WebView of the phone, the pages that they can load, and their apps' DevTools sockets. */
export class WebViews {
  /** All that a WebView can reach, by address without the query. Nothing comes from the network. */
  pages: Record<string, string> = SITE;
  readonly #phone: Phone;
  readonly #views = new Map<string, WebView>();
  #sockets: string[] = [];
  #isServing = false;

  constructor(phone: Phone) {
    this.#phone = phone;
  }

  reset(): void {
    this.pages = SITE;
    this.listen();
  }

  all(): WebView[] {
    return [...this.#views.values()];
  }

  /** Opens, moves or, without a place, closes a view. */
  place(id: string, place: WebViewPlace | null, show: (picture: WebPicture) => Promise<void>): void {
    const view = this.#views.get(id);
    if (view && place) return view.move(place);
    this.#serve();
    view?.close();
    if (place) this.#views.set(id, new WebView(place, show));
    else this.#views.delete(id);
    this.listen();
  }

  async take(id: string, input: WebInput): Promise<boolean> {
    if (input.kind === 'touch' && input.action === 'down')
      for (const view of this.all()) view.setFocus(view === this.#views.get(id));
    return (await this.#views.get(id)?.take(input)) ?? false;
  }

  /** Gives a socket to each app that has a WebView and allows debugging, and lists those in /proc. */
  listen(): void {
    const phone = this.#phone;
    for (const name of this.#sockets) phone.sockets.delete(`localabstract:${name}`);
    const apps = phone.has('webview-no-debugging') ? [] : this.all().map(({ place }) => place.package);
    this.#sockets = [...new Set(apps)].map((app) => {
      const isBrowser = app === BROWSER;
      const pid = phone.processes.startApp(app);
      const name = isBrowser ? 'chrome_devtools_remote' : `webview_devtools_remote_${pid}`;
      const owner = {
        isBrowser,
        views: () => this.all().filter(({ place }) => place.package === app),
        awake: () => phone.whileFault('devtools-stalls'),
      };
      phone.sockets.set(`localabstract:${name}`, devToolsSocket(owner));
      return name;
    });
    const rows = this.#sockets.map(
      (name) => `0000000000000000: 00000002 00000000 00010000 0001 01 48211 @${name}\n`,
    );
    phone.files.write('/proc/net/unix', Buffer.from(UNIX_HEADING + rows.join('')), { makeFolders: true });
  }

  #serve(): void {
    if (this.#isServing) return;
    this.#isServing = true;
    const headers = { 'content-type': 'text/html; charset=utf-8' };
    for (const scheme of ['http', 'https']) {
      session.fromPartition(PARTITION).protocol.handle(scheme, ({ url }) => {
        const page = this.pages[url.replace(/[?#].*/, '')];
        return new Response(page ?? 'Not found', { status: page === undefined ? 404 : 200, headers });
      });
    }
  }
}
