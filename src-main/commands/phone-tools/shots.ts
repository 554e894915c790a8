import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { implement, type Command, type Services } from '../command';
import { writeTiles } from '../longshot';
import { saveShot, shotSettings } from '@shared/commands/api';
import { takeLongshot, type Image } from '@shared/commands/longshot';
import { phoneScreenshot } from '@shared/commands/phone-tools';
import { apiSettings } from '@shared/settings/api';

const dayMs = 24 * 60 * 60 * 1000;

/** The pictures that callers of the HTTP API ask to have saved. */
export function createShotCommands({ home, settings }: Services): Command[] {
  const folderOf = (): string => join(home, 'shots', settings.get(apiSettings).shotsDir);

  /** A limit of 0 is no limit. Resolves to how many pictures were removed. */
  async function cleanUp(): Promise<number> {
    const { maxDays, maxFiles } = settings.trusted(apiSettings).cleanup;
    const folder = folderOf();
    await mkdir(folder, { recursive: true });
    const paths = (await readdir(folder))
      .filter((name) => name.endsWith('.png'))
      .map((name) => join(folder, name));
    const files = await Promise.all(
      paths.map(async (path) => ({ path, age: Date.now() - (await stat(path)).mtimeMs })),
    );
    const old = files
      .sort((a, b) => a.age - b.age)
      .filter(
        ({ age }, index) => (maxDays > 0 && age > maxDays * dayMs) || (maxFiles > 0 && index >= maxFiles),
      );
    await Promise.all(old.map(({ path }) => rm(path, { force: true })));
    return old.length;
  }

  return [
    implement(saveShot, async ({ mode, name, ...args }, context) => {
      const stamp = new Date().toISOString().replace(/\D/g, '');
      const path = join(folderOf(), `${name?.replace(/\.png$/i, '') ?? mode}-${stamp}.png`);
      if (mode === 'long') {
        const { tiles, ...facts } = await context.call(takeLongshot, args);
        return { ...facts, files: await writeTiles(tiles, path) };
      }
      const { image, blank } = (await context.call(phoneScreenshot, { scale: 1 })) as {
        image: Image;
        blank: unknown;
      };
      return { width: image.width, height: image.height, blank, files: await writeTiles([image], path) };
    }),
    implement(shotSettings, async ({ action, ...patch }) => {
      if (Object.keys(patch).length > 0) await settings.update(apiSettings, patch);
      if (action === 'reveal') await mkdir(folderOf(), { recursive: true });
      return {
        ...settings.get(apiSettings),
        folder: folderOf(),
        ...(action === 'cleanup' && { removed: await cleanUp() }),
      };
    }),
  ];
}
