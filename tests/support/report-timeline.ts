import { TIMELINE, type TimelineRecord } from '@main/device/doctor/timeline-record';

/** The frames that a self-test's report holds. */
export function timelineOf(report: string): TimelineRecord | null {
  const json = new RegExp(`^\\$ ${TIMELINE}\\r?\\n(.+)`, 'm').exec(report)?.[1];
  return json ? JSON.parse(json) : null;
}
