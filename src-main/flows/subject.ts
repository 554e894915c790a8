import { isLauncher } from '@shared/apps';
import type { AdbLink } from '@main/adb/link';
import type { CommandContext } from '@main/steps/caller';
import { logged } from '@main/support/debug-log';

const MAX_APPS = 5;

/**
 * Which device, Android and app versions a run is about. Each is asked for beside the steps, as soon as it is
 * known to matter. What cannot be read stays unknown.
 */
export class Subject {
  readonly #adb: AdbLink;
  readonly #context: CommandContext;
  readonly #device: Promise<string[]>;
  readonly #apps = new Map<string, Promise<{ package: string; version: string | null }>>();

  constructor(adb: AdbLink, context: CommandContext) {
    this.#adb = adb;
    this.#context = context;
    this.#device = Promise.all(
      ['ro.product.model', 'ro.build.version.release'].map((name) => this.#ask(['getprop', name])),
    );
  }

  add(packages: string[]): void {
    for (const name of packages) {
      if (!isLauncher(name) && !this.#apps.has(name) && this.#apps.size < MAX_APPS)
        this.#apps.set(name, this.#versionOf(name));
    }
  }

  async log(): Promise<void> {
    const [[device, android], ...apps] = await Promise.all([this.#device, ...this.#apps.values()]);
    this.#context.events.emit({ type: 'subject', device: device || null, android: android || null, apps });
  }

  async #versionOf(name: string): Promise<{ package: string; version: string | null }> {
    const facts = await this.#ask(['dumpsys', 'package', name]);
    const [label, code] = [/versionName=(.+)/, /versionCode=(\d+)/].map((field) =>
      field.exec(facts)?.[1]?.trim(),
    );
    return { package: name, version: label && code ? `${label} (${code})` : (label ?? null) };
  }

  #ask(words: string[]): Promise<string> {
    return this.#adb
      .run(words, { signal: this.#context.signal, timeoutMs: 5000 })
      .then(({ stdout, exitCode }) => (exitCode ? '' : stdout.trim()), logged('ask what a run is about', ''));
  }
}
