import { EventEmitter } from 'node:events';
import { fileURLToPath } from 'node:url';
import { BrowserWindow, MessageChannelMain, type NativeImage } from 'electron';
import pLimit from 'p-limit';
import type { DisplayState } from '../contract';
import {
  type Conditions,
  NORMAL_CONDITIONS,
  type PageApi,
  type SystemApi,
  type VideoPacket,
  type VideoSettings,
} from '../page-contract';
import type { Panel, Size } from '../profiles';
import { type Handlers, type Message, type Remote, Rpc } from '../rpc';
import type { Replay } from './replay';

export interface DisplayConfig {
  conditions: Conditions;
  rotation: number;
  /** The overrides of `wm`. */
  size: Size | null;
  density: number | null;
  replay: Replay | null;
}

export interface VideoSink {
  packet(packet: VideoPacket): void;
  failed(reason: string): void;
}

export const LARGEST_SIDE = 4096;
/** A session that is kept in memory. The default one writes files as the process ends. */
export const PARTITION = 'phone';

const ONE_PIXEL = { x: 0, y: 0, width: 1, height: 1 };
const PATIENCE_MS = 40;

// The bundle is one file, with the page beside it.
const pageFile = (name: string): string => fileURLToPath(new URL(`page/${name}`, import.meta.url));

export function turn({ width, height }: Size, rotation: number): Size {
  return rotation % 2 ? { width: height, height: width } : { width, height };
}

/** One display: a hidden window with as many pixels as the display has. Emits `resize`. */
export class Display extends EventEmitter<{ resize: [] }> {
  readonly page: Remote<PageApi>;
  readonly #panel: Panel;
  readonly #window: BrowserWindow;
  readonly #videos = new Map<number, VideoSink>();
  readonly #loaded: Promise<void>;
  readonly #inTurn = pLimit(1);
  #config: DisplayConfig;
  #lastChange: Promise<void>;
  #nextVideo = 0;
  #picture: { version: number; image: NativeImage } | undefined;

  constructor(panel: Panel, system: Handlers<Omit<SystemApi, 'packet' | 'encoderFailed'>>) {
    super();
    this.setMaxListeners(0);
    this.#panel = panel;
    this.#config = this.defaults();
    this.#window = new BrowserWindow({
      ...this.size,
      maxWidth: LARGEST_SIDE,
      maxHeight: LARGEST_SIDE,
      show: false,
      frame: false,
      roundedCorners: false,
      useContentSize: true,
      enableLargerThanScreen: true,
      webPreferences: {
        partition: PARTITION,
        preload: pageFile('preload.cjs'),
        backgroundThrottling: false,
        spellcheck: false,
      },
    });
    const { port1, port2 } = new MessageChannelMain();
    const rpc = new Rpc<PageApi>((message) => port1.postMessage(message), {
      ...system,
      packet: (id, packet) => this.#videos.get(id)?.packet(packet),
      encoderFailed: (id, reason) => this.#videos.get(id)?.failed(reason),
    } satisfies Handlers<SystemApi>);
    port1.on('message', ({ data }) => void rpc.receive(data as Message)).start();
    this.page = rpc.remote;
    this.#lastChange = this.#loaded = this.#window
      .loadFile(pageFile('index.html'))
      .then(() => this.#window.webContents.postMessage('port', null, [port2]));
  }

  get id(): number {
    return this.#panel.id;
  }

  get config(): Readonly<DisplayConfig> {
    return this.#config;
  }

  get panel(): Panel {
    const { replay } = this.#config;
    return replay ? { ...this.#panel, width: replay.width, height: replay.height } : this.#panel;
  }

  /** Logical pixels in the current rotation. */
  get size(): Size {
    return turn(this.#config.size ?? this.panel, this.#config.rotation);
  }

  get density(): number {
    return this.#config.density ?? this.#panel.density;
  }

  defaults(): DisplayConfig {
    const { override } = this.#panel;
    const size = override ? turn(override, 0) : null;
    return {
      rotation: 0,
      size,
      density: override?.density ?? null,
      replay: null,
      conditions: NORMAL_CONDITIONS,
    };
  }

  /** Changes take effect one after another, each resolving when the page has taken it. */
  change(change: Partial<DisplayConfig>): Promise<void> {
    const done = this.#inTurn(async () => {
      await this.#loaded;
      const before = this.size;
      this.#config = { ...this.#config, ...change };
      const { size, density } = this;
      const { conditions, replay } = this.#config;
      this.#window.setContentSize(size.width, size.height);
      const ready = this.page.setUp({
        ...size,
        density,
        ...conditions,
        picture: replay?.picture ?? null,
      });
      if (before.width !== size.width || before.height !== size.height) this.emit('resize');
      await ready;
    });
    this.#lastChange = done.catch(() => {});
    return done;
  }

  /** Resolves once no change is under way. */
  async steady(): Promise<void> {
    for (let last; last !== this.#lastChange;) await (last = this.#lastChange);
  }

  async state(): Promise<DisplayState> {
    await this.steady();
    const { id, size, density } = this;
    return { id, ...size, density, rotation: this.#config.rotation, ...(await this.page.state()) };
  }

  async capture(): Promise<NativeImage> {
    await this.steady();
    const version = await this.#drawn();
    if (this.#picture?.version === version) return this.#picture.image;
    const image = await this.#window.webContents.capturePage();
    this.#picture = { version, image };
    return image;
  }

  /** Chromium draws a page that nobody looks at once a second; capturing one pixel counts as a look. */
  async #drawn(): Promise<number> {
    const look = (): void => void this.#window.webContents.capturePage(ONE_PIXEL).catch(() => {});
    const timer = setTimeout(look, PATIENCE_MS);
    return this.page.drawn().finally(() => clearTimeout(timer));
  }

  /** Encodes the display until the returned function is called. */
  startVideo(settings: VideoSettings, sink: VideoSink): () => void {
    const id = this.#nextVideo++;
    this.#videos.set(id, sink);
    void this.steady().then(async () => {
      await this.#drawn();
      if (this.#videos.has(id)) await this.page.startVideo(id, settings);
    });
    return () => {
      this.#videos.delete(id);
      void this.page.stopVideo(id);
    };
  }
}
