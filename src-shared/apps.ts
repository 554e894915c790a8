import { z } from 'zod';

export interface InstalledApp {
  package: string;
  /** Null for a package without a launcher entry, and wherever labels cannot be read. */
  label: string | null;
  system: boolean;
}

export interface AppList {
  apps: InstalledApp[];
  /** Why no app has a label; null when labels were read. */
  labelsMissing: string | null;
}

export const packageSchema = z
  .string()
  .max(255)
  .regex(/^[A-Za-z]\w*(\.\w+)*$/, 'Not a package name');

export function describeApp(app: InstalledApp): string {
  return app.label ? `${app.label} (${app.package})` : app.package;
}

const fold = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{P}]/gu, '');

/** Every app whose label or package contains the words, for a search box. */
export function searchApps(apps: InstalledApp[], words: string): InstalledApp[] {
  const wanted = fold(words);
  return apps.filter((app) => fold(app.label ?? '').includes(wanted) || fold(app.package).includes(wanted));
}

/** The apps that a name fits best: one when it is clear, several when it is not. */
export function matchApps(apps: InstalledApp[], name: string): InstalledApp[] {
  const exact = apps.filter((app) => app.package === name || app.label === name);
  if (exact.length > 0) return exact;
  const wanted = fold(name);
  if (wanted === '') return [];
  const parts = (app: InstalledApp): string[] => app.package.split('.').map(fold);
  const rules: Array<(app: InstalledApp) => boolean> = [
    (app) => fold(app.label ?? '') === wanted || fold(app.package) === wanted,
    (app) => fold(app.label ?? '').includes(wanted),
    // Without labels, "Settings" also ends com.android.providers.settings, which has no screen.
    (app) => ['com.android.', 'com.google.android.'].some((maker) => app.package === maker + wanted),
    (app) => parts(app).at(-1) === wanted,
    (app) => parts(app).slice(1).includes(wanted),
  ];
  return rules.map((rule) => apps.filter(rule)).find((found) => found.length > 0) ?? [];
}

export function isLauncher(name: string): boolean {
  return /launcher|trebuchet|\.home$/i.test(name);
}

/** A launch takes a link in place of an app. */
export const isLink = (app: string): boolean => app.includes('://');
