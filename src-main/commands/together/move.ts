import type { Phone } from '@main/device/phone';
import { outOfStep, type Follower, type Sighted } from './follower';

/** Something that a person did on one phone, in a form that holds on any other. */
export type Move = ((follower: Follower) => Promise<void>) & { anyScreen?: boolean };

/** It does the same whatever the screen shows, so a phone that is out of step makes it too. */
export const onAnyScreen = (move: Move): Move => Object.assign(move, { anyScreen: true });

/** The phone that was driven, and its screen just before. Null when that could not be read. */
export interface Lead {
  phone: Phone;
  seen: Sighted | null;
  signal: AbortSignal;
}

export function unrepeatable(reason: string): Move {
  return () => Promise.reject(outOfStep(reason));
}

export const unread = 'The screen that you drove could not be read, and a position is never copied.';
