/** Reads one page, and changes nothing: no node, global, listener, focus or scroll offset. */
import type { Protocol } from 'devtools-protocol';
import { logged } from '@main/support/debug-log';
import { ontoQuad } from '@shared/geometry/css';
import type { DevToolsConnection } from './devtools';
import {
  addBackdrop,
  type DomDocument,
  type DomNode,
  isFrame,
  OLD_STYLES,
  STYLES,
  unpackSnapshot,
} from './dom';
import { listenForMessages, type PageMessage } from './messages';
import { Patience } from './patience';
import { turnedControls } from './semantics';

export interface PageCapture {
  document: DomDocument;
  visual: Protocol.Page.VisualViewport;
  /** Layout pixels in one CSS pixel. */
  unit: number;
}

/** The page itself, or a frame of it that runs in another process. */
interface Target {
  sessionId?: string;
  frameId: string;
  parent: Target | null;
  enabled?: Promise<unknown>;
  /** The id of each frame's script context, by the frame's. */
  contexts: Map<string, number>;
  patience: Patience;
}

interface Snapshot {
  documents: DomDocument[];
  metrics: Protocol.Page.GetLayoutMetricsResponse | null;
}

export interface PageListener {
  message(message: PageMessage): void;
  /** What had stalled answers again. */
  recovered(): void;
}

const GROUP = 'tapscope';
const FOCUSED = `function () {
  if (!document.hasFocus()) return null;
  let element = (this instanceof ShadowRoot ? this : document).activeElement;
  while (element && element.shadowRoot && element.shadowRoot.activeElement) element = element.shadowRoot.activeElement;
  return element;
}`;
const WITH_NODE_ID = {
  serialization: 'deep',
  maxDepth: 0,
  additionalParameters: { maxNodeDepth: 0 },
} as const;
const SQUARE = { width: 1, height: 1 };
const MOST_SHAPES = 200;

export class PageSession {
  /** As it last said. */
  isInFront = false;
  readonly #connection: DevToolsConnection;
  readonly #listener: PageListener;
  readonly #targets = new Map<string | undefined, Target>();
  readonly #page: Target;
  readonly #isTab: boolean;
  #styles: readonly string[] = STYLES;
  /** The element that holds each frame of another process. */
  readonly #owners = new Map<string, number>();

  constructor(connection: DevToolsConnection, isTab: boolean, listener: PageListener) {
    this.#connection = connection;
    this.#listener = listener;
    this.#isTab = isTab;
    const contextsOf = (sessionId?: string): Target['contexts'] | undefined =>
      this.#targets.get(sessionId)?.contexts;
    connection
      .on('Target.attachedToTarget', ({ sessionId, targetInfo }, parent) => {
        if (targetInfo.type === 'iframe')
          void this.#enable(this.#add(sessionId, targetInfo.targetId, this.#targets.get(parent) ?? null));
      })
      .on('Target.detachedFromTarget', ({ sessionId }) => this.#targets.delete(sessionId))
      .on('Runtime.executionContextCreated', ({ context }, sessionId) => {
        const { isDefault, frameId } = (context.auxData ?? {}) as { isDefault?: boolean; frameId?: string };
        if (isDefault && frameId) contextsOf(sessionId)?.set(frameId, context.id);
      })
      .on('Runtime.executionContextDestroyed', ({ executionContextId }, sessionId) => {
        const contexts = contextsOf(sessionId);
        for (const [frameId, id] of contexts ?? []) if (id === executionContextId) contexts?.delete(frameId);
      })
      .on('Runtime.executionContextsCleared', (_none, sessionId) => contextsOf(sessionId)?.clear());
    listenForMessages(connection, (message) => {
      this.#askIsInFront()
        .then((isInFront) => isInFront && listener.message(message))
        .catch(logged('ask a tab whether it shows'));
    });
    this.#page = this.#add(undefined, '', null);
  }

  get isClosed(): boolean {
    return this.#connection.isClosed;
  }

  close(): void {
    this.#connection.close();
  }

  /** Resolves when all that the page has logged so far has been told. */
  async listen(): Promise<void> {
    if ((await this.#page.patience.wait(() => this.#askIsInFront())) !== true) return;
    for (const target of this.#targets.values()) {
      await target.patience.wait(async (progress) => {
        await this.#enable(target).then(progress);
        // An answer comes after all earlier messages. A tab's are told once it has said that it shows.
        await this.#visibility(target.sessionId).catch(logged('hear a frame'));
        await this.#askIsInFront();
      });
    }
  }

  async capture(): Promise<PageCapture | 'stalled' | 'hidden'> {
    const isInFront = await this.#page.patience.wait(() => this.#askIsInFront());
    if (isInFront !== true) return isInFront || 'hidden';
    const frames = new Map<Target, Promise<readonly DomDocument[] | 'stalled'>>();
    const askFrames = (): void => {
      for (const target of this.#targets.values()) {
        if (target === this.#page || frames.has(target)) continue;
        const reading = this.#read(target).then((read) => (read === 'stalled' ? read : read.documents));
        frames.set(target, reading.catch(logged('read a frame', [])));
      }
    };
    askFrames();
    const main = await this.#read(this.#page);
    if (main === 'stalled') return main;

    const { documents, metrics } = main;
    const [document] = documents;
    if (!document || !metrics) throw new Error('The page has no document.');
    const read = new Map<Target, readonly DomDocument[]>([[this.#page, documents]]);
    askFrames();
    // A frame that has just answered can bring frames of its own, which this loop then reaches too.
    for (const [target, reading] of frames) {
      const inner = await reading;
      if (inner !== 'stalled') read.set(target, inner);
      askFrames();
    }
    for (const [{ parent, frameId }, [inner]] of read) {
      const owner = parent && this.#owners.get(frameId);
      const element = read
        .get(parent ?? this.#page)
        ?.flatMap(({ nodes }) => nodes.filter(isFrame))
        .find(({ backendId }) => backendId === owner);
      if (element) element.content = inner;
    }
    // Before Chromium 90 there were no `css` metrics.
    const visual = metrics.cssVisualViewport ?? metrics.visualViewport;
    const unit = metrics.cssVisualViewport
      ? metrics.visualViewport.clientWidth / visual.clientWidth
      : document.viewport.width / metrics.layoutViewport.clientWidth;
    return { document, visual, unit };
  }

  /** A browser's tab is asked nothing else while it is in the background. */
  async #askIsInFront(): Promise<boolean> {
    return (this.isInFront = !this.#isTab || (await this.#visibility()) === 'visible');
  }

  async #visibility(sessionId?: string): Promise<unknown> {
    const question = { expression: 'document.visibilityState', silent: true };
    return (await this.#connection.send('Runtime.evaluate', question, sessionId)).result.value;
  }

  #add(sessionId: string | undefined, frameId: string, parent: Target | null): Target {
    const patience = new Patience(() => this.#listener.recovered());
    const target = { sessionId, frameId, parent, contexts: new Map(), patience };
    this.#targets.set(sessionId, target);
    return target;
  }

  #enable(target: Target): Promise<unknown> {
    const connection = this.#connection;
    const { sessionId, frameId, parent } = target;
    const attach = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true };
    return (target.enabled ??= Promise.all([
      connection.send('Target.setAutoAttach', attach, sessionId),
      // Both tell again what the page has logged so far. `Network` stays off, so no header or body is ever sent.
      connection.send('Runtime.enable', undefined, sessionId),
      connection.send('Log.enable', undefined, sessionId),
      parent &&
        connection
          .send('DOM.getFrameOwner', { frameId }, parent.sessionId)
          .then(({ backendNodeId }) => this.#owners.set(frameId, backendNodeId)),
    ]).catch(logged('attach to a web page')));
  }

  #read(target: Target): Promise<Snapshot | 'stalled'> {
    return target.patience.wait((progress) => this.#ask(target, progress));
  }

  /** One round trip, and a second one where there are frames, dialogs or turned controls. */
  async #ask(target: Target, progress: () => void): Promise<Snapshot> {
    const { sessionId, contexts } = target;
    await this.#enable(target).then(progress);
    // What the last reading held on to.
    const released = this.#connection.send('Runtime.releaseObjectGroup', { objectGroup: GROUP }, sessionId);
    const taking = this.#snapshot(sessionId);
    // A page that has answered that is now at its snapshot, which runs no script. So it may be large, and cannot hang.
    void released.then(
      () => this.#connection.whileAlive(taking, progress),
      () => {},
    );
    // The short answers come last, so that ADB sends them in one packet with the long one.
    const [snapshot, metrics, ...focused] = await Promise.all([
      taking,
      target.parent ? null : this.#connection.send('Page.getLayoutMetrics'),
      ...[...contexts.values()].map((executionContextId) => this.#focusIn({ executionContextId }, sessionId)),
    ]);
    progress();
    const documents = unpackSnapshot(snapshot);
    const focusedIds = new Set(focused);
    const shaped = documents.flatMap((document) => [
      ...document.nodes.filter((node) => node.box && isFrame(node)),
      ...turnedControls(document).slice(0, MOST_SHAPES),
    ]);
    await Promise.all([
      ...shaped.map((node) => this.#measure(node, sessionId).then(progress)),
      ...documents.map(async (document) => {
        for (const dialog of document.nodes.filter(({ tag, box }) => tag === 'dialog' && box))
          if (await this.#isModal(dialog, sessionId)) addBackdrop(document, dialog);
      }),
      ...documents.map(async (document) => {
        const node = document.nodes.find(({ backendId }) => focusedIds.has(backendId));
        document.focused = node ? await this.#throughClosedRoots(document, node, sessionId) : null;
      }),
    ]);
    return { documents, metrics };
  }

  async #snapshot(sessionId?: string): Promise<Protocol.DOMSnapshot.CaptureSnapshotResponse> {
    const computedStyles = [...this.#styles];
    try {
      return await this.#connection.send(
        'DOMSnapshot.captureSnapshot',
        { computedStyles, includePaintOrder: true },
        sessionId,
      );
    } catch (error) {
      if (computedStyles.length === OLD_STYLES.length || !/CSS property/.test(String(error))) throw error;
      this.#styles = OLD_STYLES;
      return this.#snapshot(sessionId);
    }
  }

  /** A Chromium that is too old to say is taken to mean yes. */
  async #isModal({ backendId }: DomNode, sessionId?: string): Promise<boolean> {
    const { object } = await this.#connection.send(
      'DOM.resolveNode',
      { backendNodeId: backendId, objectGroup: GROUP },
      sessionId,
    );
    const question = {
      objectId: object.objectId,
      functionDeclaration: "function () { return this.matches(':modal') }",
      silent: true,
    };
    return (
      (await this.#connection.send('Runtime.callFunctionOn', question, sessionId)).result.value !== false
    );
  }

  async #measure(node: DomNode, sessionId?: string): Promise<void> {
    const found = await this.#connection
      .send('DOM.getBoxModel', { backendNodeId: node.backendId }, sessionId)
      .catch(logged('measure an element', null));
    if (found)
      node.shape = {
        border: ontoQuad(SQUARE, found.model.border),
        content: ontoQuad(SQUARE, found.model.content),
      };
  }

  /** The backend id of the focused element of a document, or of a shadow root. */
  async #focusIn(
    scope: { executionContextId: number } | { objectId?: string },
    sessionId?: string,
  ): Promise<number | null> {
    const call = {
      ...scope,
      functionDeclaration: FOCUSED,
      objectGroup: GROUP,
      silent: true,
      serializationOptions: WITH_NODE_ID,
    };
    try {
      const { result } = await this.#connection.send('Runtime.callFunctionOn', call, sessionId);
      const id = (result.deepSerializedValue?.value as { backendNodeId?: number } | undefined)?.backendNodeId;
      if (id !== undefined || !result.objectId) return id ?? null;
      // Before Chromium 116 that takes another question.
      return (await this.#connection.send('DOM.describeNode', { objectId: result.objectId }, sessionId)).node
        .backendNodeId;
    } catch (error) {
      return logged('find the focus of a page', null)(error);
    }
  }

  /** To a script, the focus stops at the host of a closed shadow root. */
  async #throughClosedRoots(document: DomDocument, host: DomNode, sessionId?: string): Promise<DomNode> {
    if (!host.children.some(({ shadow }) => shadow === 'closed')) return host;
    const connection = this.#connection;
    const { node } = await connection.send('DOM.describeNode', { backendNodeId: host.backendId }, sessionId);
    const root = node.shadowRoots?.find(({ shadowRootType }) => shadowRootType === 'closed');
    if (!root) return host;
    const { object } = await connection.send(
      'DOM.resolveNode',
      { backendNodeId: root.backendNodeId, objectGroup: GROUP },
      sessionId,
    );
    const id = await this.#focusIn({ objectId: object.objectId }, sessionId);
    const inner = document.nodes.find(({ backendId }) => backendId === id);
    return inner ? this.#throughClosedRoots(document, inner, sessionId) : host;
  }
}
