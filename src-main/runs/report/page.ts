import { markup, type Content } from './markup';
import { reportStyle } from './style';

/** One page with no script and no outside reference. */
export function page(title: string, body: Content): string {
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${reportStyle}</style></head>
<body>${body}</body></html>
`.text;
}
