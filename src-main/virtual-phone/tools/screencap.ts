import { type NativeImage, nativeImage } from 'electron';
import { SECURE_ACTIVITY } from '../apps';
import { join, littleEndian } from '../bytes';
import type { Size } from '../profiles';
import { Failure, hasFlag, lines, readArguments, sleep, type Tool } from '../shell/tool';
import { turn } from '../system/display';
import { toPng } from './png';

const RGBA_8888 = 1;
const SRGB = 1;
const WARNING = lines([
  '[Warning] Multiple displays were found, but no display id was specified! Defaulting to the first display found.',
  'A display id should be specified.',
  'See "dumpsys SurfaceFlinger --display-id" for valid display IDs.',
]);

/** A still screen gives the same image each time, and compressing it is most of the work. */
const pngs = new WeakMap<NativeImage, Buffer>();

/** What the panel shows under an override: the picture as large as fits, between black bars. */
function onPanel(image: NativeImage, panel: Size): NativeImage {
  const source = image.getSize();
  const factor = Math.min(panel.width / source.width, panel.height / source.height);
  const [width, height] = [Math.round(source.width * factor), Math.round(source.height * factor)];
  const picture = image.resize({ width, height, quality: 'good' }).toBitmap();
  const pixels = Buffer.alloc(panel.width * panel.height * 4, Buffer.of(0, 0, 0, 255));
  const [left, top] = [(panel.width - width) >> 1, (panel.height - height) >> 1];
  for (let row = 0; row < height; row++) {
    picture.copy(pixels, ((top + row) * panel.width + left) * 4, row * width * 4, (row + 1) * width * 4);
  }
  return nativeImage.createFromBitmap(pixels, panel);
}

function rgbaOf(image: NativeImage): Buffer {
  const pixels = image.toBitmap();
  // Chromium keeps blue first.
  for (let at = 0; at < pixels.length; at += 4) {
    const blue = pixels[at] ?? 0;
    pixels[at] = pixels[at + 2] ?? 0;
    pixels[at + 2] = blue;
  }
  return pixels;
}

function raw(image: NativeImage, oldHeader: boolean): Buffer {
  const { width, height } = image.getSize();
  return join(littleEndian(width, height, RGBA_8888, ...(oldHeader ? [] : [SRGB])), rgbaOf(image));
}

export const screencap: Tool = async (args, { phone, out, err, signal }) => {
  const given = readArguments(args, '-d');
  const [path] = given.words;
  const id = given.value('-d');
  const display = phone.displays.find(({ panel }) => id === undefined || panel.physicalId === id);
  if (!display) throw new Failure(`Display Id '${id}' is not valid.`);
  if (phone.has('screencap-warning')) await out(WARNING);
  else if (id === undefined && phone.displays.length > 1) await err(WARNING);

  const isProtected = phone.has('secure-zero-bytes') && (await display.state()).activity === SECURE_ACTIVITY;
  if (isProtected)
    phone.log.write({ tag: 'SurfaceFlinger', level: 'W', message: 'FB is protected: PERMISSION_DENIED' });
  let bytes: Buffer = join();
  if (!isProtected && !phone.has('screencap-empty') && (path || !phone.has('screencap-file-only'))) {
    // The picture is taken early, and most of the time goes into compressing and sending it.
    const answered = performance.now() + phone.pace.delays.afterScreencap;
    let image = await display.capture();
    if (phone.has('screencap-panel-size'))
      image = onPanel(image, turn(display.panel, display.config.rotation));
    if (hasFlag(given, 'p') || path?.endsWith('.png'))
      pngs.set(image, (bytes = pngs.get(image) ?? (await toPng(rgbaOf(image), image.getSize()))));
    else bytes = raw(image, phone.has('screencap-old-header'));
    if (answered > performance.now()) await sleep(answered - performance.now(), signal);
  }
  return path ? phone.files.write(path, bytes) : bytes;
};
