/** Android's WebView. Accessibility gets nothing of its page, as happens on real phones. */
import { type ReactElement, useEffect, useRef, useState } from 'react';
import type { WebPicture } from '../page-contract';
import { component, scale } from './store';
import { system } from './system';
import { boundsOf } from './tree';
import { View, type ViewProps } from './views';

export function showWebView(id: string, { width, height, pixels }: WebPicture): void {
  const canvas = document.getElementById(id)?.querySelector('canvas');
  if (!canvas || width * height === 0) return;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const frame = new VideoFrame(pixels, {
    format: 'BGRX',
    codedWidth: width,
    codedHeight: height,
    timestamp: 0,
  });
  canvas.getContext('2d')?.drawImage(frame, 0, 0);
  frame.close();
}

export function WebView({
  url,
  hidden,
  ...rest
}: ViewProps & { url: string; hidden?: boolean }): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  const [[id, app]] = useState([crypto.randomUUID(), component().package] as const);
  const told = useRef('');
  useEffect(() => () => void system().webViewPlaced(id, null), [id]);
  // After every drawing of the screen, since the keyboard, a turn or another activity can change its place.
  useEffect(() => {
    const page = element.current;
    if (!page) return;
    const [left, top, right, bottom] = boundsOf(page);
    if (right <= left || bottom <= top) return;
    const slid = boundsOf(page.closest('.window') ?? page)[0];
    const bounds = [left - slid, top, right - slid, bottom] as const;
    const visible = !hidden && !page.closest('[inert]');
    const place = { url, package: app, bounds, visible, pixelRatio: scale() };
    if (told.current !== (told.current = JSON.stringify(place))) void system().webViewPlaced(id, place);
  });
  return (
    <View
      {...rest}
      type="android.webkit.WebView"
      className={hidden ? 'web hidden' : 'web'}
      unlisted={hidden}
      flags={{ focusable: true, scrollable: true }}
    >
      <div ref={element} id={id} className="page">
        <canvas />
      </div>
      {rest.children}
    </View>
  );
}
