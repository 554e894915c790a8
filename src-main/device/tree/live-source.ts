import type { AdbLink } from '@main/adb/link';
import { unless } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { TapscopeError } from '@shared/errors';
import { failedTree, type ParsedTree, type UiNode } from '@shared/tree/model';
import { area } from '@shared/geometry/bounds';
import { arrangeWindows, windowsOf } from '@shared/tree/windows';
import { parsePhoneTree } from './parse-job';
import { ReaderProcess } from './reader-process';
import type { SourceTree, Source } from './source';
import { type Toasts, withToasts } from './toasts';
import { WindowOrder } from './window-list';

/** The launcher's. The jar drops deeper nodes without a word. */
const MAX_DEPTH = 200;

function ofDisplay(nodes: UiNode[], displayId: number): UiNode[] {
  // Before Android 11 only the first display is read, and no node names it.
  const roots = nodes.filter(
    ({ parent, extra }) => parent === null && Number(extra['display-id'] ?? 0) === displayId,
  );
  return arrangeWindows(
    nodes,
    roots.map((root) => ({ root })),
  );
}

/** Between two screens the bars are read and the app is not. Nothing could be told absent from that. */
function lacksApp(nodes: UiNode[]): boolean {
  const windows = windowsOf({ nodes });
  const width = Math.max(...windows.map(({ root }) => root.bounds[2]));
  const height = Math.max(...windows.map(({ root }) => root.bounds[3]));
  return windows.every(
    // In landscape a keyboard can take the whole screen.
    ({ kind, bounds }) =>
      kind === 'system-bar' || (kind === 'keyboard' && area(bounds) < width * height * 0.8),
  );
}

/** openatx's `u2.jar` behind our launcher. It waits for nothing, and throws when the reader itself fails. */
export class LiveSource implements Source {
  readonly #adb: AdbLink;
  readonly #toasts: Toasts;
  readonly #order: WindowOrder;
  /** The jar reads these only in part, or not at all. */
  readonly unserved = new Set<number>();
  #process: ReaderProcess | null = null;
  #last: { xml: string; displayId: number; tree: ParsedTree } | null = null;

  constructor(adb: AdbLink, toasts: Toasts) {
    this.#adb = adb;
    this.#toasts = toasts;
    this.#order = new WindowOrder(adb);
  }

  get running(): boolean {
    return this.#process?.running === true;
  }

  async start(displayId: number): Promise<ReaderProcess> {
    if (this.#process?.running) return this.#process;
    await this.release();
    this.#order.prepare(displayId);
    return (this.#process = new ReaderProcess(this.#adb, (text) => this.#toasts.add(text)));
  }

  expectWindows(displayId: number): void {
    if (this.running) this.#order.askAhead(displayId);
  }

  async read(displayId: number, signal: AbortSignal): Promise<SourceTree> {
    const reader = await this.start(displayId);
    await unless(reader.ready, signal);
    const capturedAt = monotonicNow();
    const xml = await unless(reader.readXml(), signal);
    this.#adb.onOutput?.(['live', 'tree'], xml);
    if (this.#last?.xml !== xml || this.#last.displayId !== displayId)
      this.#last = { xml, displayId, tree: await unless(this.#parse(xml, displayId, signal), signal) };
    const { tree } = this.#last;
    return { ...tree, nodes: withToasts(tree.nodes, this.#toasts.showing), capturedAt };
  }

  async release(): Promise<void> {
    const reader = this.#process;
    this.#process = this.#last = null;
    await reader?.stop();
  }

  async #parse(xml: string, displayId: number, signal: AbortSignal): Promise<SourceTree> {
    const all = await parsePhoneTree(xml, signal);
    if (all.overLimit) return all;
    if (all.status === 'failed') throw new TapscopeError('failed', 'It gave no readable tree.');
    const { nodes, list } = await this.#order.place(ofDisplay(all.nodes, displayId), displayId);
    // Every display is clipped to the size of the first.
    const isClipped = windowsOf({ nodes }).some(({ root }) =>
      list.some(
        ({ frame, window }) =>
          window.kind === 'app' &&
          window.title === root.window?.title &&
          (root.bounds[2] < frame[2] || root.bounds[3] < frame[3]),
      ),
    );
    if (displayId !== 0 && (nodes.length === 0 || isClipped)) this.unserved.add(displayId);
    if (lacksApp(nodes))
      return {
        ...failedTree('No window was there to read. Wake the phone, then read again.'),
        transient: true,
      };
    if (!nodes.some(({ depth }) => depth >= MAX_DEPTH)) return { ...all, nodes };
    const reason = `The live reader stops at ${MAX_DEPTH} levels, so deeper nodes may be missing. Choose the basic tree source.`;
    return { status: 'truncated', reason, nodes };
  }
}
