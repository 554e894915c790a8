import type { BugReport } from '@shared/commands/bugs';
import type { Bounds } from '@shared/geometry/spaces';
import { describeIncident } from '@shared/logs';
import type { Observation } from '@shared/observation';
import type { Cover, Mark } from '@shared/rewind';
import type { ClipReader } from '../rewind/clip-reader';
import { type DraftStep, isHiddenTyping, toReportStep } from './steps';

export interface Screen {
  observation: Observation;
  treeId: string | null;
}

export interface Marking extends Cover {
  kind: 'outline' | 'cover';
}

export interface Draft extends Pick<BugReport, 'from' | 'to' | 'notes' | 'facts' | 'parts'> {
  reader: ClipReader;
  /** Null until the tester writes one. */
  title: string | null;
  steps: DraftStep[];
  markings: Marking[];
  /** The tester puts in the frames for which no tree tells whether they show a secret. */
  showsUnchecked: boolean;
  /** The crash that it reports, and the last moment that showed the app before it. */
  crash: { at: number; lastSeenAt: number } | null;
  /** The screen before the crash, or else at `to`. */
  screen: Screen | null;
  /** The screen at `from`, shown in its place after the start was moved. */
  glimpse: Observation | null;
  /** How many readings are under way. */
  loading: number;
  /** What could not be gathered, and why. */
  problems: string[];
}

export function crashOf({ crash, from, to }: Draft): Draft['crash'] {
  return crash && crash.at >= from && crash.at <= to ? crash : null;
}

export function stepsOf({ steps, from, to }: Draft): DraftStep[] {
  return steps.filter(({ at, included }) => included && at >= from && at <= to);
}

export function incidentsOf({ marks }: { marks: Mark[] }): Array<Extract<Mark, { kind: 'incident' }>> {
  return marks.filter((mark) => mark.kind === 'incident');
}

export function boundsOf({ markings }: Pick<Draft, 'markings'>, wanted: Marking['kind']): Bounds[] {
  return markings.filter(({ kind }) => kind === wanted).map(({ bounds }) => bounds);
}

export function titleOf({ title, reader, from, to }: Draft): string {
  const failure = incidentsOf(reader.clip).findLast(({ at }) => at >= from && at <= to);
  return title ?? (failure ? describeIncident(failure.incident) : '');
}

export function toReport(draft: Draft): BugReport {
  const { reader, from, to, notes, facts, parts, screen } = draft;
  const hasScreen = parts.screen && !!screen?.observation.picture;
  return {
    ...{ clipId: reader.clip.id, from, to, title: titleOf(draft).trim() || 'Bug report', notes, facts },
    parts: { ...parts, screen: hasScreen },
    steps: stepsOf(draft).map(toReportStep),
    // Also what was typed outside the chosen time, which a later screen or line may repeat.
    secrets: draft.steps.flatMap((step) => (isHiddenTyping(step) && step.typed) || []),
    covered: boundsOf(draft, 'cover'),
    screenIsBeforeCrash: crashOf(draft) !== null,
    screenTreeId: hasScreen ? screen.treeId : null,
  };
}
