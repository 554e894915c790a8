import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { replaceFile } from '@main/support/write-output';
import { settingsState } from '@shared/commands/settings';
import { describeError, TapscopeError, type ErrorInfo } from '@shared/errors';
import type { Settings, SettingsSection } from '@shared/settings/section';
import { settingsSections } from '@shared/settings/sections';
import { decodeText } from '@shared/text';
import type { Bus } from '@shared/topics';
import { describeKeys, unknownKeys, withKeys, type UnknownKey } from './unknown-keys';

const formatVersion = 1;
const fileSchema = z.looseObject({ version: z.int().min(1) });

/** `settings.json` in the data folder. What cannot be read is reported and kept, never overwritten. */
export class SettingsFile implements Settings {
  readonly #path: string;
  readonly #bus: Bus;
  readonly #parsed = new Map<string, unknown>();
  /** As on disk, with any keys that this version does not know. */
  #stored: Record<string, unknown> = {};
  #problem: ErrorInfo | null = null;
  #causes: string[] = [];
  readonly #wrongFields = new Set<string>();
  #writing: Promise<unknown> = Promise.resolve();

  constructor(home: string, bus: Bus) {
    this.#path = join(home, 'settings.json');
    this.#bus = bus;
    if (existsSync(this.#path)) this.#load();
    this.#publish();
  }

  get problem(): ErrorInfo | null {
    const unknown = this.#unknownKeys();
    if (unknown.length === 0) return this.#problem;
    const ignored = `that this Tapscope does not know, and ignores: ${describeKeys(unknown)}.`;
    if (this.#problem)
      return { ...this.#problem, message: `${this.#problem.message} It has keys ${ignored}` };
    return {
      code: 'settings-damaged',
      message: `${this.#path} has keys ${ignored}`,
      cure: 'Correct or remove them, and start again. Until then they stay in the file.',
    };
  }

  get<Schema extends z.ZodObject>(section: SettingsSection<Schema>): z.output<Schema> {
    if (!this.#parsed.has(section.name)) this.#parsed.set(section.name, this.#parse(section));
    return this.#parsed.get(section.name) as z.output<Schema>;
  }

  update<Schema extends z.ZodObject>(
    section: SettingsSection<Schema>,
    patch: Partial<z.input<Schema>>,
  ): Promise<void> {
    const written = this.#writing.then(() => this.#write(section, patch));
    this.#writing = written.catch(() => {});
    return written;
  }

  #sections(): Record<string, unknown> {
    return Object.fromEntries(settingsSections.map((section) => [section.name, this.get(section)]));
  }

  #unknownKeys(): UnknownKey[] {
    // A field that fell back to its default has been reported, and says nothing about the keys inside it.
    return unknownKeys(this.#stored, this.#sections()).filter(
      ({ path }) => !this.#wrongFields.has(path.slice(0, 2).join('.')),
    );
  }

  #load(): void {
    try {
      const { version, ...stored } = fileSchema.parse(JSON.parse(decodeText(readFileSync(this.#path))));
      if (version <= formatVersion) this.#stored = stored;
      else {
        this.#problem = {
          code: 'newer-format',
          message: `${this.#path} has format version ${version}, and this Tapscope reads ${formatVersion}.`,
          cure: 'Update Tapscope, or set TAPSCOPE_HOME to another folder.',
        };
      }
    } catch (error) {
      this.#damaged(error instanceof z.ZodError ? 'it has no "version" number' : describeError(error));
    }
  }

  /** A wrong field falls back to its default, and the rest of its section stands. */
  #parse(section: SettingsSection): unknown {
    const stored = this.#stored[section.name] ?? {};
    const whole = section.schema.safeParse(stored);
    if (whole.success) return whole.data;
    const { issues } = whole.error;
    this.#damaged(
      ...issues.map(({ path, message }) => `${z.core.toDotPath([section.name, ...path])}: ${message}`),
    );
    for (const { path } of issues) this.#wrongFields.add(`${section.name}.${String(path[0])}`);
    const sound = Object.entries(stored).filter(([key]) => !issues.some(({ path }) => path[0] === key));
    return section.schema.safeParse(Object.fromEntries(sound)).data ?? section.schema.parse({});
  }

  #damaged(...causes: string[]): void {
    this.#causes.push(...causes);
    this.#problem = {
      code: 'settings-damaged',
      message: `${this.#path} cannot be read in full (${this.#causes.join('; ')}), so defaults stand in.`,
      cure: 'Correct the file and start again, or change any setting: the old file is then kept beside the new one.',
    };
  }

  async #write(section: SettingsSection, patch: object): Promise<void> {
    if (this.#problem?.code === 'newer-format') throw TapscopeError.from(this.#problem);
    const next = section.schema.safeParse({ ...this.get(section), ...patch });
    if (!next.success) throw new TapscopeError('usage', z.prettifyError(next.error));
    const mended = this.#problem ? Object.fromEntries(this.#parsed) : {};
    const stored = withKeys({ ...this.#stored, ...mended, [section.name]: next.data }, this.#unknownKeys());
    try {
      if (this.#problem) copyFileSync(this.#path, `${this.#path}.damaged-${Date.now()}`);
      await replaceFile(this.#path, `${JSON.stringify({ version: formatVersion, ...stored }, null, 2)}\n`, {
        mode: 0o600,
      });
    } catch (cause) {
      throw new TapscopeError('write-failed', `The settings were not saved: ${describeError(cause)}.`, {
        cure: 'Free some disk space, or set TAPSCOPE_HOME to a folder that can be written.',
        cause,
      });
    }
    this.#stored = stored;
    this.#problem = null;
    this.#causes = [];
    this.#wrongFields.clear();
    this.#parsed.set(section.name, next.data);
    this.#publish();
  }

  #publish(): void {
    this.#bus.publish(settingsState, { sections: this.#sections(), problem: this.problem });
  }
}
