import { randomBytes, randomUUID } from 'node:crypto';
import { hides } from '@main/diagnostics/rewind/covered';
import { reportMarkdown } from '@main/diagnostics/rewind/markdown';
import type { HeldClip } from '@main/diagnostics/rewind/rewind';
import { redact } from '@main/diagnostics/redact';
import { Masker } from '@main/runs/masker';
import { runFiles } from '@main/runs/run-folder';
import { reportFiles, stepPictureName } from '@shared/bug-report';
import type { BugReport, ReportMedia, ReportStep } from '@shared/commands/bugs';
import type { AssetName, EventBody, Incident } from '@shared/events';
import { point } from '@shared/geometry/spaces';
import { traceInputPoint } from '@shared/geometry/trace';
import { describeIncident, formatLogEntry, type LogEntry } from '@shared/logs';
import { frameIndexAt, geometryAt } from '@shared/rewind';
import { countOf } from '@shared/runs/timeline';
import type { UiTree } from '@shared/tree/model';

/** Anything shorter would be masked all over the log, and hide nothing. */
const shortestSecret = 3;
/** The log's lines reach us in batches, a little after they are written. */
const logDelayMs = 1000;

export interface ReportFiles {
  events: Array<EventBody & { at: number }>;
  /** By their paths in the run's folder. */
  files: Map<string, Uint8Array | string>;
}

/** The chosen part of a clip as text and as a run. Whatever it gives out has been masked. */
export class Report {
  readonly #report: BugReport;
  readonly #held: HeldClip;
  readonly #masker: Masker;
  readonly #files: ReportFiles['files'] = new Map();

  constructor(report: BugReport, held: HeldClip, knownSecrets: Iterable<string>) {
    this.#report = report;
    this.#held = held;
    const trees = [report.screenTreeId, ...report.steps.map(({ treeId }) => treeId)];
    const covered = trees
      .flatMap((id) => this.#tree(id)?.nodes ?? [])
      .filter(({ bounds }) => report.covered.some((cover) => hides(cover, bounds)))
      .flatMap(({ text, desc }) => [text, desc]);
    const own = [...report.secrets, ...covered].filter(({ length }) => length >= shortestSecret);
    this.#masker = new Masker([...knownSecrets, ...held.typedSecrets.map(({ text }) => text), ...own]);
  }

  get captions(): string[] {
    return this.#report.steps.map(({ caption }) => this.#clean(caption));
  }

  get logLines(): number {
    return this.#entries().length;
  }

  get log(): string {
    return this.#masker.text(
      this.#entries()
        .map((entry) => `${formatLogEntry(entry)}\n`)
        .join(''),
    );
  }

  get markdown(): string {
    const { steps, title, notes, facts, screenTreeId } = this.#report;
    const { captions } = this;
    // Each part is masked before it is escaped, which would change a secret's spelling.
    return reportMarkdown({
      ...this.#report,
      title: this.#clean(title),
      notes: this.#clean(notes),
      facts: this.#masker.value(facts),
      steps: steps.map(({ at, points, node }, index) => ({
        at,
        caption: captions[index] ?? '',
        needsPicture: points.length > 0 && node === null && frameIndexAt(this.#held.clip, at) >= 0,
      })),
      incidents: this.#masker.value(this.#incidents()),
      hasTree: screenTreeId !== null,
      logLines: this.logLines,
    });
  }

  assemble(media: ReportMedia): ReportFiles {
    const { title, from, to, steps, parts, screenTreeId } = this.#report;
    const files = this.#files.set(reportFiles.markdown, this.markdown);
    const screenTree = this.#tree(screenTreeId);
    const log = parts.log ? this.log : null;
    if (media.video) files.set(reportFiles.video, media.video);
    if (media.screen) files.set(reportFiles.screen, media.screen);
    if (media.screen && screenTree) files.set(reportFiles.tree, this.#json(screenTree));
    if (log !== null) files.set(reportFiles.log, log);
    media.steps.forEach(
      (pictures, index) => pictures && files.set(stepPictureName(index + 1), pictures.marked),
    );

    const incidents = this.#incidents();
    const lastIncident = incidents.at(-1)?.incident;
    const ids = [...steps, to].map(() => randomUUID());
    const happenings: ReportFiles['events'] = [
      ...steps.flatMap((step, index) =>
        this.#stepEvents(step, media.steps[index]?.plain, [ids[index], ids[index + 1]]),
      ),
      ...this.#observed(ids.at(-1) ?? '', to, media.end),
      ...incidents.map((each) => ({ type: 'incident' as const, ...each })),
    ];
    const summary = `A bug report of ${countOf(steps.length, 'step')}. ${lastIncident ? describeIncident(lastIncident) : ''}`;
    const events: ReportFiles['events'] = [
      {
        type: 'run-start',
        at: from,
        kind: 'recording',
        title: this.#clean(title),
        serial: this.#held.clip.serial,
        planner: null,
      },
      ...happenings.sort((a, b) => a.at - b.at),
      ...(log
        ? [{ type: 'logcat' as const, at: to, asset: this.#attach(log, 'txt'), lines: this.logLines }]
        : []),
      { type: 'run-end', at: to, outcome: 'unverified', summary: summary.trim(), error: null },
    ];
    return { files, events: this.#masker.value(events) };
  }

  /** The screen before the next step stands for the screen after this one. */
  #stepEvents(
    { at, durationMs, action, args, caption, points, treeId, node }: ReportStep,
    plain: ReportMedia['end'] | undefined,
    [before = '', after]: Array<string | undefined>,
  ): ReportFiles['events'] {
    const geometry = geometryAt(this.#held.clip, at);
    if (!geometry) return [];
    const tree = this.#tree(treeId);
    const targets = points.map(([x, y], index) => ({
      by: 'point' as const,
      conversion: traceInputPoint(point('input', x, y), geometry),
      observationId: before,
      node: (index === 0 && node !== null && tree?.nodes[node]) || null,
      match: null,
    }));
    const stepId = randomUUID();
    const outcome = { status: 'done', sent: true, verified: null, error: null } as const;
    const result = { stepId, action, ...outcome, targets, checks: [], warnings: [], durationMs };
    return [
      ...this.#observed(before, at, plain, tree),
      {
        type: 'step-start',
        at,
        stepId,
        actor: 'person',
        action,
        args,
        caption: this.#clean(caption),
        titled: true,
        modelCallIds: [],
      },
      { type: 'step-end', at, result, before, after: after ?? null },
    ];
  }

  #observed(
    id: string,
    at: number,
    plain: ReportMedia['end'] | undefined,
    tree?: UiTree,
  ): ReportFiles['events'] {
    const { clip } = this.#held;
    const geometry = geometryAt(clip, at);
    const facts = { mime: 'image/jpeg', source: 'video', capturedAt: at, blank: null } as const;
    const observation = geometry && {
      ...{ id, serial: clip.serial, at, geometry },
      picture: plain ? { ...facts, size: plain.size, asset: this.#attach(plain.bytes, 'jpg') } : null,
      tree: tree ? this.#attach(this.#json(tree), 'json') : null,
      foreground: clip.foregrounds.findLast((entry) => entry.at < at)?.app ?? null,
    };
    return observation ? [{ type: 'observation', at, observation }] : [];
  }

  #attach(content: Uint8Array | string, extension: string): AssetName {
    const name = `${randomBytes(12).toString('hex')}.${extension}`;
    this.#files.set(`${runFiles.assets}/${name}`, content);
    return name;
  }

  #tree(id: string | null): UiTree | undefined {
    return id === null ? undefined : this.#held.trees.get(id);
  }

  #json(tree: UiTree): string {
    return JSON.stringify(this.#masker.value(tree));
  }

  #clean(text: string): string {
    return redact(this.#masker.text(text));
  }

  #incidents(): Array<{ at: number; incident: Incident }> {
    const { from, to } = this.#report;
    return this.#held.clip.marks.flatMap((mark) =>
      mark.kind === 'incident' && mark.at >= from && mark.at <= to + logDelayMs
        ? { at: Math.min(mark.at, to), incident: mark.incident }
        : [],
    );
  }

  #entries(): LogEntry[] {
    const { from, to } = this.#report;
    const batches = this.#held.log.filter(({ at }) => at >= from && at <= to + logDelayMs);
    return batches.flatMap(({ entries }) => JSON.parse(entries) as LogEntry[]);
  }
}
