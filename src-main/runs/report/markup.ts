import type { Bounds } from '@shared/geometry/spaces';
import { reportStyle } from './style';

/** Markup that is safe to put in a page. Whatever else is put into `markup` is escaped. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Markup | string | number | null | undefined | false | Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === null || content === undefined || content === false) return '';
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + render(contents[index])).join(''));
}

/** A box in the pixels of the picture that it is drawn over. */
export function outline([left, top, right, bottom]: Bounds): Markup {
  return markup`<rect class="mark" x="${left}" y="${top}" width="${right - left}" height="${bottom - top}"/>`;
}

/** A picture that is embedded once, and that `<use>` shows at any size. */
export function pictureSymbol(id: string, jpeg: Uint8Array): Markup {
  return markup`<symbol id="${id}" viewBox="0 0 1 1" preserveAspectRatio="none"><image width="1" height="1" preserveAspectRatio="none" href="data:image/jpeg;base64,${Buffer.from(jpeg).toString('base64')}"/></symbol>`;
}

/** One page with no script and no outside reference. */
export function page(title: string, body: Content): string {
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${new Markup(reportStyle)}</style></head>
<body>${body}</body></html>
`.text;
}
