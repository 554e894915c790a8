import sharp from 'sharp';
import { expect, test } from 'vitest';
import { comparePictures } from '@main/device/screen-changes';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import type { Picture } from '@shared/observation';
import { captures, hasCaptures } from '../support/captures';

test.skipIf(!hasCaptures)(
  'on real screens a caret, a scrollbar and the clock are no change, and a digit is',
  async () => {
    const files = captures('screens', /\.(png|jpe?g)$/).filter((_, index) => index % 3 === 0);
    expect(files.length).toBeGreaterThan(3);
    for (const [index, file] of files.entries()) {
      const { width, height } = await sharp(file).metadata();
      const dp = Math.min(width, height) / 411;
      const [x, y] = [Math.round(width / 2) + index, Math.round(height / 2)];
      const pictureWith = async (...boxes: number[][]) => {
        const rects = [[x - 40, y - 40, 160, 160], ...boxes].map(
          ([left, top, w, h], at) =>
            `<rect x="${left}" y="${top}" width="${w}" height="${h}" fill="${at ? '#137' : '#fff'}"/>`,
        );
        const input = Buffer.from(
          `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${rects.join('')}</svg>`,
        );
        return {
          bytes: await sharp(file).composite([{ input }]).jpeg({ quality: 85 }).toBuffer(),
          blank: null,
        } as unknown as Picture;
      };
      const geometry = { input: { width, height }, systemAreas: null } as DisplayGeometry;
      const plain = await pictureWith();
      const scrollbar = [width - 4 * dp, y - 100 * dp, 4 * dp, 150 * dp];
      const caretAndClock = await pictureWith(
        [x, y, 2 * dp, 22 * dp],
        [20 * dp, 4 * dp, 30 * dp, 10 * dp],
        scrollbar,
      );
      const digit = await comparePictures(
        plain,
        await pictureWith([x, y, 8 * dp, 2 * dp], [x + 6 * dp, y, 2 * dp, 11 * dp]),
        geometry,
      );
      expect((await comparePictures(plain, caretAndClock, geometry))?.share, file).toBe(0);
      expect(digit?.touches([0, y, width, y + 20]), file).toBe(true);
      expect(digit?.touches([0, y + 200, width, height]), file).toBe(false);
    }
  },
);
