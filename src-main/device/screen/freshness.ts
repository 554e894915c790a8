/** Whether what was seen still holds. Pure: it reads the timeline and the pace, and fetches nothing. */
import { contains, sameBounds } from '@shared/geometry/bounds';
import type { Bounds } from '@shared/geometry/spaces';
import type { Observation, Picture } from '@shared/observation';
import type { Evidence } from '@shared/steps';
import type { UiNode, UiTree } from '@shared/tree/model';
import { rowOf } from '../screen-changes';
import { QUIET_MS } from './frames';
import { ANSWER_MS, LEAST_ANSWER_MS } from './pace';
import type { Reading, Timeline } from './timeline';

/** A stream can stall unnoticed, so its silence counts for this long after other evidence. */
const SILENCE_MS = 10_000;
/** What has only just arrived is not read again: a second reading would be little newer at its end. */
const JUST_READ = { share: 0.25, mostMs: 500 };
/** A reading that took this long to fail is not repeated while its cause lasts, for at most a minute. */
const SLOW_FAILURE_MS = 900;
const FAILURE_MS = 60_000;
/** A ticking label changes the picture at least this often. */
const TICK_MS = 1500;
/** Up to this share of the screen may change, as under a spinner, while the rest is still the same screen. */
const SMALL_SHARE = 0.05;
/** A frame that arrives sooner than this after input may have been on its way before it. */
const IN_FLIGHT_MS = 80;
/** A pause can come between a tap's highlight and its effect. */
const HIGHLIGHT_MS = 120;
/** A transition is over by then. What moves for longer may never rest, so trees say when it has. */
const TRANSITION_MS = 1000;
const POLL_MS = 100;
/** A tree that has waited longer than this for a busy computer is read again before a touch. */
const HELD_UP_MS = 100;
const WINDOWS_MS = 250;

export interface Question {
  /** It must hold after this time. */
  since: number;
  /** When this question was first asked, and how many trees have been read for it. */
  askedAt: number;
  readings: number;
  /** How long the effect of the last input is waited for: not, as this phone usually takes, or in full. */
  patience: 'none' | 'usual' | 'full';
  /** The places that are about to be touched. Without them the question is about the whole tree. */
  touches?: Bounds[];
  /** What is found will be confirmed before it is touched. */
  confirmsLater?: boolean;
  /** The tree is shown to somebody, so it is read once more if the screen changed during the reading. */
  forShow?: boolean;
  /** The caller can do without a tree. */
  optional?: boolean;
}

type Wait = { is: 'wait'; until: number };

export type Verdict =
  | { is: 'holds'; by: Evidence }
  | { is: 'changed' }
  | Wait
  | { is: 'needs-picture'; from: 'video' | 'screencap' }
  | { is: 'needs-tree' };

const CHANGED = { is: 'changed' } as const;
const NEEDS_TREE = { is: 'needs-tree' } as const;
const holds = (by: Evidence): Verdict => ({ is: 'holds', by });
const wait = (until: number): Wait => ({ is: 'wait', until });

/** Whether neither input nor the video has told of a change since then. Blinks are none. */
export function isUnchangedSince({ frames, inputAt }: Timeline, time: number): boolean {
  return frames.live && inputAt <= time && !frames.changedBetween(time, Infinity, 'blinks');
}

/** Whether something was read after the last input, and less than so long ago. */
export function isRecent({ now, inputAt }: Timeline, readAt: number, ms: number): boolean {
  return readAt > inputAt && now() - readAt < ms;
}

/** Whether its tree was read before that time, and so may be of a screen that has gone. */
export function isReadBefore(seen: Observation | null, time: number): boolean {
  return (seen?.tree?.capturedAt ?? time) < time;
}

/** With no frame since the last input, a screen that did not change and a stalled stream look alike. */
export function isSilentSince(timeline: Timeline, time: number): boolean {
  const { frames, inputAt } = timeline;
  const isWatched = frames.live && frames.frameAt > inputAt && timeline.now() - time < SILENCE_MS;
  return isWatched && inputAt <= time && !timeline.changedSince(time);
}

/** Whether the decoder's newest frame can stand for the screen. */
export function videoShowsPresent({ frames, inputAt, isVideoLate }: Timeline): boolean {
  return frames.frameAt > inputAt + IN_FLIGHT_MS && !isVideoLate;
}

/** Whether a picture is known to be of the screen that a tree was read from. A `screencap` is ahead of the video. */
export function isPictureOf(timeline: Timeline, tree: UiTree, picture: Picture): boolean {
  const shownAt = picture.capturedAt + (picture.source === 'video' ? 0 : (timeline.lagMs ?? Infinity));
  return timeline.now() >= shownAt && isUnchangedSince(timeline, tree.capturedAt);
}

/** Whether a picture that is at hand shows the present screen. */
export function pictureHolds(
  timeline: Timeline,
  picture: Picture,
  arrivedAt: number,
  since: number,
): boolean {
  if (picture.capturedAt < Math.max(since, timeline.inputAt)) return false;
  const isJustTaken = picture.source !== 'video' && timeline.now() - arrivedAt < JUST_READ.mostMs;
  return timeline.frames.live ? isSilentSince(timeline, picture.capturedAt) : isJustTaken;
}

/** From when the list of windows will do for a tree that is read now. A transition's windows are there from its start. */
export function windowsNeededSince({ now, frames, input }: Timeline): number {
  const late = frames.changedAt - WINDOWS_MS;
  const isTransition = input?.metRest && frames.movingSince > input.at && frames.animatedSince(late);
  return isTransition && now() - frames.changedAt < QUIET_MS ? late : now();
}

/** Whether frames are still coming, and are more than a flicker. */
export function isInMotion({ frames, now }: Timeline): boolean {
  return (
    frames.moving && now() < frames.pausesAt && frames.changedBetween(frames.changedAt, Infinity, 'flickers')
  );
}

/** Whether the last input's effect has shown and seems over, so that a picture taken now is likely to be kept. */
export function hasPausedAfterInput(timeline: Timeline): boolean {
  const { input, current, isVideoLate } = timeline;
  if (input?.metRest === true) return input.shown && !isVideoLate && !isInMotion(timeline);
  // The video cannot tell. One tree has shown the effect, and the next is to agree with it.
  return input?.answered === true && current?.previous === null;
}

/** For somebody who is looking at the tree. A flicker, as of the status bar's clock, has a moment to be checked. */
export function isStale(timeline: Timeline): boolean | null {
  const { current, frames } = timeline;
  if (!current || current.compared?.difference?.share) return true;
  if (!frames.live) return null;
  const isBeingChecked = !frames.changedBetween(current.heldAt, Infinity, 'flickers');
  return (
    timeline.changedSince(current.heldAt) && !(isBeingChecked && timeline.now() - frames.changedAt < TICK_MS)
  );
}

/** Until when the effect of the last input is waited for. Zero once it has been seen. */
export function answerDue(
  { input, pace, lagMs }: Timeline,
  { patience, touches = [], askedAt }: Pick<Question, 'patience' | 'touches' | 'askedAt'>,
): number {
  if (!input || input.answered || input.at > askedAt || patience === 'none') return 0;
  const { tap, baseline, metRest, shown, endedAt } = input;
  // The same place may be another control by the time that a second touch lands.
  if (patience === 'full' || (tap && touches.some((place) => contains(place, tap))))
    return endedAt + ANSWER_MS;
  if (baseline) return endedAt + pace.answerMs;
  if (!metRest) return endedAt + LEAST_ANSWER_MS;
  return shown ? 0 : endedAt + Math.max(pace.answerMs, lagMs ?? 0);
}

function isJustRead(timeline: Timeline, { observation, to }: Reading): boolean {
  return timeline.now() - to <= Math.min(JUST_READ.mostMs, observation.tree.durationMs * JUST_READ.share);
}

/** Whether a quick tree has only just come, after the last input's answer, and the video knows of nothing newer. */
export function isNewest(timeline: Timeline): boolean {
  const { current, pace, now } = timeline;
  if (current?.observation.tree.status !== 'ok' || !pace.hasQuickTrees) return false;
  const due = answerDue(timeline, { patience: 'usual', askedAt: now() });
  return current.from >= due && isJustRead(timeline, current) && !timeline.changedSince(current.from);
}

/** Whether the tree before this one had the same elements in these places, so that they are not under way. */
function staysInPlace({ observation: { tree }, previous }: Reading, places: Bounds[]): boolean {
  const stayed = (node: UiNode): boolean =>
    !places.some((place) => sameBounds(place, node.bounds)) ||
    !!previous?.nodes.some((other) => other.class === node.class && sameBounds(other.bounds, node.bounds));
  return previous !== null && tree.nodes.every(stayed);
}

/** What the video's silence from `from` says of the screen at `until`, which it takes its lag to show. */
function bySilence(timeline: Timeline, from: number, until: number, isTouch: boolean): Verdict | null {
  const { lagMs, isVideoLate } = timeline;
  if (!isSilentSince(timeline, from)) return null;
  if (from >= until && !isTouch) return holds('video');
  if (lagMs === null || isVideoLate) return null;
  return from >= until || timeline.now() >= until + lagMs ? holds('video') : wait(until + lagMs);
}

/** `uiautomator dump` waits ten seconds for a screen that never rests, and would do so at every step. */
function judgeFailure(timeline: Timeline, reading: Reading, question: Question): Verdict {
  const { frames } = timeline;
  const { from, to, compared, observation } = reading;
  const now = timeline.now();
  if (to - from < SLOW_FAILURE_MS || now - to > FAILURE_MS) return NEEDS_TREE;
  if (reading === timeline.current && from >= question.since && isJustRead(timeline, reading))
    return holds('tree');
  if (frames.live && frames.animatedSince((from + to) / 2)) return holds('video');
  // A ticking label rests between its ticks, so only the look of the screen says that it is still there.
  const hasStopped = frames.live && from < question.since && !timeline.changedSince(now - TICK_MS);
  if (!question.optional || hasStopped || !observation.picture) return NEEDS_TREE;
  if (!compared || compared.at < question.askedAt) return { is: 'needs-picture', from: 'video' };
  return (compared.difference?.share ?? 1) < SMALL_SHARE ? holds('picture') : NEEDS_TREE;
}

/** With quick trees the evidence is a new tree, and the video only says when to read one. */
function judgeQuick(timeline: Timeline, reading: Reading, question: Question, due: number): Verdict {
  const { since, readings, touches, confirmsLater } = question;
  const now = timeline.now();
  const isSilent = isSilentSince(timeline, reading.heldAt) && !reading.compared?.difference?.share;
  const isTold = isSilent && timeline.lagMs !== null && !timeline.isVideoLate;
  if (reading.from < due) {
    const next = Math.min(due, isTold ? due : reading.to + POLL_MS);
    return now < next ? wait(next) : NEEDS_TREE;
  }
  const isNew = readings > 0 || (isJustRead(timeline, reading) && reading.from >= since);
  if (touches) {
    // An input waits for the `screencap` under way, and the tree would age meanwhile.
    const isInTime =
      readings > 0 ? now - reading.to <= HELD_UP_MS || readings > 2 : now >= timeline.exposedAt;
    if (isNew && isInTime && staysInPlace(reading, touches)) return holds('tree');
    const readAt = timeline.exposedAt - timeline.pace.treeMs;
    return now < readAt ? wait(readAt) : NEEDS_TREE;
  }
  if (isNew && (confirmsLater || !timeline.frames.live || isSilent || timeline.frames.moving))
    return holds('tree');
  if (reading.observation.picture?.blank) return NEEDS_TREE;
  if (isSilent && (confirmsLater || (isTold && reading.heldAt >= since))) return holds('video');
  return NEEDS_TREE;
}

/** Where a tree takes seconds, the video or a picture stands in for a new one. */
function judgeSlow(timeline: Timeline, reading: Reading, question: Question, due: number): Verdict {
  const { askedAt, readings, touches, forShow } = question;
  const { observation, reference, compared, heldAt, from, to } = reading;
  const { frames, lagMs } = timeline;
  const now = timeline.now();
  // A dump reads the screen some time before it returns.
  const until = Math.max(question.since, due, touches ? to : 0);
  if (!touches && !forShow && from >= until && isJustRead(timeline, reading)) return holds('tree');
  // A secure window is black in the video and in pictures, whatever it shows.
  const isBlank = Boolean(observation.picture?.blank);
  const isMute = isBlank || Boolean(compared?.difference?.share);
  const silence = isMute ? null : bySilence(timeline, heldAt, until, touches !== undefined);
  if (silence) return silence;

  const isComparable = reference !== null && !isBlank && compared?.difference !== null;
  if (isComparable && (!compared || compared.at < Math.max(askedAt, until))) {
    if (compared?.difference?.share && compared.at >= askedAt && !touches) return CHANGED;
    if (now < due && (!frames.live || frames.moving || !timeline.changedSince(compared?.at ?? heldAt)))
      return wait(frames.moving ? Math.min(due, now + POLL_MS) : due);
    if (reference.source !== 'video' || lagMs === null || timeline.isVideoLate)
      return { is: 'needs-picture', from: touches || until > from ? 'screencap' : 'video' };
    return now < until + lagMs ? wait(until + lagMs) : { is: 'needs-picture', from: 'video' };
  }
  const difference = isComparable ? compared?.difference : null;
  const isElsewhere =
    difference &&
    difference.share < SMALL_SHARE &&
    touches?.every((place) => !difference.touches(rowOf(place, observation.geometry)));
  if (difference?.share === 0 || isElsewhere) return holds('picture');
  const isCalm = !frames.live || !timeline.changedSince(from) || frames.animatedSince(from) || readings > 2;
  if (touches && readings > (difference ? 1 : 0) && from >= due && isCalm && staysInPlace(reading, touches))
    return holds('tree');
  return difference ? CHANGED : NEEDS_TREE;
}

/** Whether an observation holds, as a whole or where it is about to be touched, or else what it takes to know. */
export function judge(timeline: Timeline, seen: Observation, question: Question): Verdict {
  const { reading, current, frames, pace } = timeline;
  const { since, readings, touches, forShow } = question;
  if (touches && (!seen.tree || seen.tree.status === 'failed')) {
    const { picture } = seen;
    const silence = picture && !picture.blank && bySilence(timeline, picture.capturedAt, since, true);
    return silence || { is: 'needs-picture', from: timeline.lagMs === null ? 'screencap' : 'video' };
  }
  if (!reading || reading.observation.tree !== seen.tree) return CHANGED;
  const due = answerDue(timeline, question);
  const hasFailed = reading.observation.tree.status === 'failed';
  if (readings > 0 && !touches && (hasFailed || reading.from >= due)) {
    const hasMoved = forShow && readings === 1 && !hasFailed && !frames.moving && frames.live;
    if (!hasMoved || !timeline.changedSince(reading.from)) return holds('tree');
  }
  if (hasFailed) return judgeFailure(timeline, reading, question);
  if (reading !== current) return CHANGED;
  // A decoded frame is at hand in milliseconds, so a flicker costs somebody who is looking no reading.
  const isFlicker = forShow && !frames.changedBetween(reading.heldAt, Infinity, 'flickers');
  const byPicture =
    isFlicker && reading.reference?.source === 'video' && timeline.changedSince(reading.heldAt);
  if (byPicture && (reading.compared?.at ?? 0) < question.askedAt)
    return { is: 'needs-picture', from: 'video' };
  return (pace.hasQuickTrees ? judgeQuick : judgeSlow)(timeline, reading, question, due);
}

export type RestVerdict = { is: 'rests' } | { is: 'restless' } | Wait | { is: 'needs-tree' };

/** Whether the last input has had its effect and the screen has come to rest, by the video alone. */
export function judgeRest(timeline: Timeline, askedAt: number, givesUp: boolean): RestVerdict {
  const { frames, input, inputAt } = timeline;
  const now = timeline.now();
  const due = input?.shown ? 0 : answerDue(timeline, { patience: 'usual', askedAt });
  const until = Math.max(due, inputAt + HIGHLIGHT_MS);
  if (now < until) return wait(until);
  if (!frames.moving) return { is: 'rests' };
  const isRestless = givesUp && input?.metRest === false && frames.animatedSince(input.at - TRANSITION_MS);
  if (isRestless && now >= inputAt + TRANSITION_MS) return { is: 'restless' };
  return wait(frames.changedAt + QUIET_MS);
}

/** The same with quick trees, which also tell a tap's effect from its highlight, and a spinner from a transition. */
export function judgeRestByTrees(timeline: Timeline, askedAt: number): RestVerdict {
  const { frames, input, inputAt, current, lagMs } = timeline;
  const now = timeline.now();
  const due = answerDue(timeline, { patience: 'usual', askedAt });
  const isTold = frames.live && !timeline.isVideoLate && input?.metRest === true;
  const isInTransition = isTold && frames.moving && now < inputAt + TRANSITION_MS;
  if (isInTransition && now < frames.pausesAt) return wait(frames.pausesAt);
  if (!current) {
    const shownBy = inputAt + Math.max(HIGHLIGHT_MS, lagMs ?? 0);
    return isTold && !input.shown && now < shownBy ? wait(shownBy) : NEEDS_TREE;
  }
  const { observation, agrees, from, to } = current;
  if (observation.tree.status === 'failed') return judgeRest(timeline, askedAt, true);
  const isSilent = isTold && lagMs !== null && !timeline.changedSince(from);
  if (isSilent && frames.moving) return wait(frames.changedAt + QUIET_MS);
  if (!(isSilent && input.shown) && !agrees) return NEEDS_TREE;
  if (from >= due) return isInTransition ? NEEDS_TREE : { is: 'rests' };
  const next = isSilent ? due : Math.min(due, to + POLL_MS);
  return now < next ? wait(next) : NEEDS_TREE;
}
