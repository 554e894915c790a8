/** What a bug report is about, before the tester has touched it. */
import { isLauncher } from './apps';
import type { Clip, Mark } from './rewind';

const afterCrashMs = 3000;

type IncidentMark = Extract<Mark, { kind: 'incident' }>;

export interface ReportScope {
  /** Steps before this belong to an earlier use of the app. */
  from: number;
  /** The crash or ANR that it reports. */
  failure: IncidentMark | null;
}

/** The step that launched an app, or the tap on the home screen that brought one to the front. */
function lastLaunch({ marks, foregrounds }: Pick<Clip, 'marks' | 'foregrounds'>, until: number): number {
  const steps = marks.filter((mark) => mark.kind === 'step').filter(({ at }) => at <= until);
  const apps = foregrounds.flatMap(({ at, app }) =>
    app && at <= until ? { at, isHome: isLauncher(app.package) } : [],
  );
  const leftHome = apps.findLastIndex(({ isHome }, index) => isHome && apps[index + 1]?.isHome === false);
  const [home, app] = leftHome < 0 ? [] : apps.slice(leftHome);
  // The app in front is not read after every step, so the first step since the home screen was seen is the safe one.
  const opening =
    home &&
    app &&
    (steps.find(({ at }) => at >= home.at && at <= app.at) ?? steps.findLast(({ at }) => at <= app.at));
  const launch = steps.findLast(({ action }) => action === 'launch');
  return Math.max(opening?.at ?? -Infinity, launch?.at ?? -Infinity);
}

/**
 * `incident` is `asked` when the report was begun from the last incident's notice, `open` while that notice
 * shows, and `done` once it was dismissed or reported.
 */
export function scopeOf(
  clip: Pick<Clip, 'marks' | 'foregrounds' | 'to'>,
  incident: 'asked' | 'open' | 'done',
): ReportScope {
  const incidents = clip.marks.filter((mark) => mark.kind === 'incident');
  const last = incidents.at(-1);
  const isMeant =
    last && (incident === 'asked' || (incident === 'open' && lastLaunch(clip, clip.to) < last.at));
  const failure = isMeant ? last : null;
  const launchedAt = lastLaunch(clip, failure?.at ?? clip.to);
  // An earlier crash ended that use of the app. One crash can be logged twice, with no step between.
  const lastStepAt =
    clip.marks.findLast(({ kind, at }) => kind === 'step' && at <= (failure?.at ?? Infinity))?.at ?? 0;
  const earlier = incidents.findLast(({ at }) => !failure || at < lastStepAt);
  return { from: Math.max(launchedAt, (earlier?.at ?? -Infinity) + 1), failure };
}

/** A crash's report ends once the screen has shown it, and has none of the steps that came after. */
export function endOf({ marks, to }: Pick<Clip, 'marks' | 'to'>, { failure }: ReportScope): number {
  if (!failure || failure.incident.kind === 'anr') return to;
  const next = marks.find(({ kind, at }) => kind === 'step' && at > failure.at)?.at ?? Infinity;
  return Math.max(failure.at, Math.min(to, failure.at + afterCrashMs, next - 1));
}
