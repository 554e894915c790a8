import type { z } from 'zod';

/** One key of the settings file. Every field of the schema has a default. */
export interface SettingsSection<Schema extends z.ZodObject = z.ZodObject> {
  name: string;
  schema: Schema;
}

export function defineSettings<Schema extends z.ZodObject>(
  name: string,
  schema: Schema,
): SettingsSection<Schema> {
  return { name, schema };
}

export interface Settings {
  get<Schema extends z.ZodObject>(section: SettingsSection<Schema>): z.output<Schema>;
  /** For what removes data or guards the phone: throws when a default may be standing in for what the user wrote. */
  trusted<Schema extends z.ZodObject>(section: SettingsSection<Schema>): z.output<Schema>;
  update<Schema extends z.ZodObject>(
    section: SettingsSection<Schema>,
    patch: Partial<z.input<Schema>>,
  ): Promise<void>;
}

/** Keys kept by the operating system. They are written from the window and never read back by it. */
export interface Secrets {
  /** False where the system has no keychain. A key then lasts only until the console closes. */
  readonly lasting: boolean;
  get(name: string): string | null;
  set(name: string, value: string | null): Promise<void>;
}
