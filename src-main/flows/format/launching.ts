import { part, type Part } from '../flow';

export interface Launching {
  app: string;
  restart?: boolean;
  clearState?: boolean;
  permissions?: Record<string, string>;
  /** Permissions that the app does not ask for are passed over. */
  lenient?: boolean;
  extras?: Record<string, unknown>;
  check?: unknown;
}

/** A known start, as the steps that make it. `app` may be `PACKAGE/ACTIVITY` or a link. */
export function launchParts(
  { app, restart, clearState, permissions, lenient, ...rest }: Launching,
  owner: string,
): Part[] {
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  const parts: Part[] = [];
  // Clearing stops the app as well.
  if (clearState) parts.push(part('apps.clear', { package: owner }));
  else if (restart) parts.push(part('stop-app', { app: owner }));
  if (Object.keys(permissions ?? {}).length > 0)
    parts.push(part('permissions', { app: owner, permissions, lenient }));
  return [...parts, part('launch', { app, ...Object.fromEntries(given) })];
}
