import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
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
const trailingComma = /("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/g;

/** `settings.json` in the data folder. What cannot be read is reported and kept, never overwritten. */
export class SettingsFile implements Settings {
  readonly #path: string;
  readonly #bus: Bus;
  readonly #writing = pLimit(1);
  /** As on disk, with wrong fields and keys that this version does not know. */
  #stored: Record<string, unknown> = {};
  #sections: Record<string, unknown> = {};
  /** Why none of the file could be read. */
  #unreadable: ErrorInfo | null = null;
  #wrong: Array<{ path: PropertyKey[]; message: string }> = [];
  #unknown: UnknownKey[] = [];

  constructor(home: string, bus: Bus) {
    this.#path = join(home, 'settings.json');
    this.#bus = bus;
    this.#adopt(existsSync(this.#path) ? this.#load() : {});
  }

  get problem(): ErrorInfo | null {
    const wrong = this.#wrong.map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}`);
    const faults = [
      wrong.length > 0 && `cannot be read in full (${wrong.join('; ')})`,
      this.#unknown.length > 0 && `has keys that this Tapscope does not know: ${describeKeys(this.#unknown)}`,
    ].filter(Boolean);
    return faults.length > 0 ? this.#damaged(faults.join(', and ')) : this.#unreadable;
  }

  get<Schema extends z.ZodObject>(section: SettingsSection<Schema>): z.output<Schema> {
    return this.#sections[section.name] as z.output<Schema>;
  }

  trusted<Schema extends z.ZodObject>(section: SettingsSection<Schema>): z.output<Schema> {
    const { name, schema } = section;
    // Such as a field outside its section, or a section whose name is misspelt.
    const isAstray = ({ path, value }: UnknownKey): boolean =>
      path.length === 1 &&
      [...path, ...Object.keys(value ?? {})].some((key) => Object.hasOwn(schema.shape, key));
    const inDoubt =
      [...this.#wrong, ...this.#unknown].some(({ path }) => path[0] === name) || this.#unknown.some(isAstray);
    const problem = inDoubt ? this.problem : this.#unreadable;
    if (problem) throw TapscopeError.from(problem);
    return this.get(section);
  }

  update<Schema extends z.ZodObject>(
    section: SettingsSection<Schema>,
    patch: Partial<z.input<Schema>>,
  ): Promise<void> {
    return this.#writing(() => this.#write(section, patch));
  }

  #load(): Record<string, unknown> {
    try {
      const text = decodeText(readFileSync(this.#path)).replace(trailingComma, '$1');
      const { version, ...stored } = fileSchema.parse(JSON.parse(text));
      if (version <= formatVersion) return stored;
      this.#unreadable = {
        code: 'newer-format',
        message: `${this.#path} has format version ${version}, and this Tapscope reads ${formatVersion}.`,
        cure: 'Update Tapscope, or set TAPSCOPE_HOME to another folder.',
      };
    } catch (error) {
      const cause = error instanceof z.ZodError ? 'it has no "version" number' : describeError(error);
      this.#unreadable = this.#damaged(`cannot be read (${cause})`);
    }
    return {};
  }

  #adopt(stored: Record<string, unknown>): void {
    this.#stored = stored;
    this.#wrong = [];
    this.#sections = Object.fromEntries(
      settingsSections.map((section) => [section.name, this.#parse(section)]),
    );
    // A wrong field says nothing about the keys inside it.
    this.#unknown = unknownKeys(stored, this.#sections).filter(
      ({ path: [section, field] }) =>
        !this.#wrong.some(({ path }) => path[0] === section && path[1] === field),
    );
    this.#bus.publish(settingsState, { sections: this.#sections, problem: this.problem });
  }

  /** A wrong field falls back to its default, and the rest of its section stands. */
  #parse({ name, schema }: SettingsSection): unknown {
    const stored = this.#stored[name] ?? {};
    const { data, error } = schema.safeParse(stored);
    if (!error) return data;
    this.#wrong.push(...error.issues.map(({ path, message }) => ({ path: [name, ...path], message })));
    const sound = Object.entries(stored).filter(([key]) => !error.issues.some(({ path }) => path[0] === key));
    return schema.safeParse(Object.fromEntries(sound)).data ?? schema.parse({});
  }

  #damaged(fault: string): ErrorInfo {
    return {
      code: 'settings-damaged',
      message: `${this.#path} ${fault}.`,
      cure: 'Correct the file, and start Tapscope again.',
    };
  }

  /** Only the fields of the patch change, so that no default takes the place of what could not be read. */
  async #write(section: SettingsSection, patch: object): Promise<void> {
    if (this.#unreadable) throw TapscopeError.from(this.#unreadable);
    const { data, error } = section.schema.safeParse({ ...this.get(section), ...patch });
    if (error) throw new TapscopeError('usage', z.prettifyError(error));
    const changed = Object.fromEntries(Object.keys(patch).map((key) => [key, data[key]]));
    const fields = { ...(this.#stored[section.name] as object), ...changed };
    const stored = withKeys({ ...this.#stored, [section.name]: fields }, this.#unknown);
    const text = `${JSON.stringify({ version: formatVersion, ...stored }, null, 2)}\n`;
    await replaceFile(this.#path, text, { mode: 0o600 }).catch((cause: unknown) => {
      throw new TapscopeError('write-failed', `The settings were not saved: ${describeError(cause)}.`, {
        cure: 'Free some disk space, or set TAPSCOPE_HOME to a folder that can be written.',
        cause,
      });
    });
    this.#adopt(stored);
  }
}
