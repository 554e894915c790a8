import type { Phone } from '@main/device/phone';
import type { Follower, Sighted } from './follower';
import { outOfStep } from './follower';

/** Something that a person did on one phone, in a form that holds on any other. */
export interface Move {
  /** It does the same whatever the screen shows, so a phone that is out of step makes it too. */
  anyScreen?: boolean;
  repeat(follower: Follower): Promise<void>;
}

/** The phone that was driven, and its screen just before. Null when that could not be read. */
export interface Lead {
  phone: Phone;
  seen: Sighted | null;
  signal: AbortSignal;
}

export function unrepeatable(reason: string): Move {
  return { repeat: () => Promise.reject(outOfStep(reason)) };
}

export const unread = 'The screen that you drove could not be read, and a position is never copied.';
