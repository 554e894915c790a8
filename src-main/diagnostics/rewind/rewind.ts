import { randomUUID } from 'node:crypto';
import type { TypedSecret } from '@main/device/capture/typed-secrets';
import type { Phone } from '@main/device/phone';
import { isPassing, stillHolding } from '@main/device/screen/past';
import { logged } from '@main/support/debug-log';
import { monotonicNow } from '@shared/clock';
import type { Incident } from '@shared/events';
import type { LogBatch } from '@shared/logs';
import type { Observation } from '@shared/observation';
import { type Clip, type FrameGroup, type Mark, rewindMs, type StepMark } from '@shared/rewind';
import type { Unsubscribe } from '@shared/topics';
import type { UiTree } from '@shared/tree/model';
import type { VideoQuality } from '@shared/video';
import { VideoBuffer } from './video-buffer';

const maxMarks = 2000;
const maxTrees = 120;
const maxLogCharacters = 8 * 2 ** 20;
/** The video that shows what an incident did to the screen. */
const afterIncidentMs = 3000;
/** A step's effect, such as another app coming to the front, shows within this. */
const effectMs = 5000;

/** A clip, and all that belongs to it and stays in main. */
export interface HeldClip {
  clip: Clip;
  groups: FrameGroup[];
  /** When the frames came that changed the picture. */
  changes: number[];
  /** By the ids of their marks. */
  trees: Map<string, UiTree>;
  /** When a picture was taken after the clip's end, and the trees on either side of it. */
  present?: { at: number; before: UiTree | null; after: UiTree | null };
  /** Those that were ever typed on the display. */
  typedSecrets: TypedSecret[];
  /** Each `entries` is `LogEntry[]` as JSON, which is parsed only for a report. */
  log: Array<{ at: number; entries: string }>;
}

/** The last two minutes of one display: its video, what touched it, its trees, its log and its incidents. */
export class Rewind {
  readonly serial: string;
  readonly displayId: number;
  /** The two minutes up to the last incident, for a tester who comes back to it later. */
  lastIncident: HeldClip | null = null;
  readonly #changed: (marks: Mark[]) => void;
  readonly #video = new VideoBuffer();
  readonly #trees = new Map<string, UiTree>();
  readonly #typed = new Map<string, string>();
  #phone: Phone | undefined;
  #changes: Array<{ at: number }> = [];
  #marks: Mark[] = [];
  #geometries: Clip['geometries'] = [];
  #foregrounds: Clip['foregrounds'] = [];
  #log: HeldClip['log'] = [];
  #logCharacters = 0;
  #steppedAt = 0;
  #showsSecret = false;
  #holdTimer: NodeJS.Timeout | undefined;

  constructor({ serial, displayId }: Pick<Phone, 'serial' | 'displayId'>, changed: (marks: Mark[]) => void) {
    this.serial = serial;
    this.displayId = displayId;
    this.#changed = changed;
  }

  /** Fills the buffer until the returned function is called. It reads trees only after typing, and where they are quick. */
  follow(phone: Phone, quality: VideoQuality): Unsubscribe {
    this.#phone = phone;
    let [frameAt, newest] = [0, null as Observation | null];

    const placeSecrets = (): void => {
      if (this.#typed.size === 0 && !phone.secrets.isAlert) return;
      const since = this.#changes.at(-1)?.at;
      phone.device.sources
        .isWelcome(this.displayId, AbortSignal.timeout(effectMs))
        .then((welcome) => (welcome ? phone.screen.look({ tree: 'optional', since }) : null))
        .catch(logged('read a tree for the rewind buffer'));
    };
    const readForeground = (): void => {
      const [at, steppedAt] = [monotonicNow(), this.#steppedAt];
      phone
        .foreground()
        .then(
          (app) => this.#steppedAt === steppedAt && this.#foregrounds.push({ at, app }),
          logged('read the app in front'),
        );
    };
    const noteGeometry = (geometry: Clip['geometries'][number]['geometry']): void =>
      void this.#geometries.push({ at: monotonicNow(), geometry });
    const stops = [
      phone.video.watch(
        {
          packet: (packet) => {
            const at = monotonicNow();
            if (phone.screen.changedSince(frameAt) !== false) this.#changes.push({ at });
            frameAt = at;
            if (!this.#video.add(packet, at)) phone.video.requestKeyframe();
          },
          state: ({ mode }) => mode === 'live' || this.#video.interrupt(monotonicNow()),
        },
        quality,
      ),
      phone.onGeometry(noteGeometry),
      phone.trees.onToast((text) => this.#add({ kind: 'toast', id: randomUUID(), at: monotonicNow(), text })),
      phone.onSettled(placeSecrets),
      phone.onSettled(() => monotonicNow() - this.#steppedAt < effectMs && readForeground()),
      phone.screen.changes.listen(() => {
        const seen = phone.screen.latest;
        if (!seen || seen === newest) return;
        newest = seen;
        this.addTree(seen.tree);
        if (!phone.screen.inputSince(seen.at)) this.#foregrounds.push({ at: seen.at, app: seen.foreground });
      }),
    ];
    phone.geometry().then(noteGeometry, logged('read the geometry'));
    readForeground();
    return () => {
      for (const stop of stops) stop();
      this.#video.interrupt(monotonicNow());
    };
  }

  addStep(step: StepMark): void {
    this.#steppedAt = monotonicNow();
    this.#foregrounds.push({ at: this.#steppedAt, app: null });
    this.#add(step);
  }

  addTyped(stepId: string, text: string): void {
    this.#typed.set(stepId, text);
  }

  addTree(tree: UiTree): void {
    const id = `tree ${tree.capturedAt}`;
    if (tree.status !== 'ok') return;
    const [lastId, last] = [...this.#trees].at(-1) ?? [];
    const showedSecret = this.#showsSecret;
    this.#showsSecret = Boolean(this.#phone?.secrets.areas?.length);
    if (last && !showedSecret && isPassing(last, tree, this.#steppedAt))
      this.#forget((mark) => mark.id === lastId);
    this.#trees.set(id, tree);
    const [oldest = ''] = this.#trees.keys();
    if (this.#trees.size > maxTrees) this.#forget((mark) => mark.id === oldest);
    this.#add({ kind: 'tree', id, at: tree.capturedAt, durationMs: tree.durationMs });
  }

  addLog({ entries, incidents }: LogBatch): void {
    this.#log.push({ at: monotonicNow(), entries });
    this.#logCharacters += entries.length;
    while (this.#logCharacters > maxLogCharacters) this.#dropOldestLog();
    for (const { past, positions: _, ...incident } of incidents) if (!past) this.#addIncident(incident);
  }

  expire(now = monotonicNow()): void {
    const start = now - rewindMs;
    this.#video.expire(now);
    this.#changes = stillHolding(this.#changes, start);
    this.#geometries = stillHolding(this.#geometries, start);
    this.#foregrounds = stillHolding(this.#foregrounds, start);
    while ((this.#log[0]?.at ?? now) < start) this.#dropOldestLog();
    const trees = stillHolding(
      this.#marks.filter(({ kind }) => kind === 'tree'),
      start,
    );
    if (this.#forget((mark) => mark.at < start && !trees.includes(mark))) this.#changed(this.#marks);
  }

  hold(): HeldClip {
    const to = monotonicNow();
    this.expire(to);
    const { groups, frameTimes, gaps } = this.#video.copy(to);
    const from = Math.max(
      to - rewindMs,
      Math.min(frameTimes[0] ?? to, this.#marks.find(({ kind }) => kind !== 'tree')?.at ?? to),
    );
    return {
      clip: {
        id: randomUUID(),
        serial: this.serial,
        displayId: this.displayId,
        from,
        to,
        frameTimes,
        gaps,
        marks: this.#marks,
        lagMs: this.#phone?.screen.mostLagMs ?? 0,
        geometries: [...this.#geometries],
        foregrounds: [...this.#foregrounds],
        typed: Object.fromEntries(this.#typed),
      },
      groups,
      trees: new Map(this.#trees),
      changes: this.#changes.map(({ at }) => at),
      typedSecrets: structuredClone(this.#phone?.secrets.typed ?? []),
      log: [...this.#log],
    };
  }

  close(): void {
    clearTimeout(this.#holdTimer);
  }

  #addIncident(incident: Incident): void {
    this.#add({ kind: 'incident', id: randomUUID(), at: monotonicNow(), incident });
    this.#holdTimer ??= setTimeout(() => {
      this.#holdTimer = undefined;
      this.lastIncident = this.hold();
    }, afterIncidentMs).unref();
  }

  #add(mark: Mark): void {
    const [oldest] = this.#marks;
    if (this.#marks.length >= maxMarks) this.#forget((each) => each === oldest);
    this.#marks = [...this.#marks.filter(({ id }) => id !== mark.id), mark].sort((a, b) => a.at - b.at);
    this.#changed(this.#marks);
  }

  /** Returns whether there were any. */
  #forget(chosen: (mark: Mark) => boolean): boolean {
    const gone = this.#marks.filter(chosen);
    for (const { id } of gone) for (const kept of [this.#trees, this.#typed]) kept.delete(id);
    this.#marks = this.#marks.filter((mark) => !chosen(mark));
    return gone.length > 0;
  }

  #dropOldestLog(): void {
    this.#logCharacters -= this.#log.shift()?.entries.length ?? 0;
  }
}
