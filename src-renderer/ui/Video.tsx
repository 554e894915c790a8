import { type ReactNode, useEffect, useRef } from 'react';

/** A bug report's MP4. */
export function Video({ bytes, autoPlay }: { bytes: Uint8Array; autoPlay?: boolean }): ReactNode {
  const element = useRef<HTMLVideoElement>(null);
  useEffect(() => {
    const url = URL.createObjectURL(new Blob([bytes as BlobPart], { type: 'video/mp4' }));
    element.current?.setAttribute('src', url);
    return () => URL.revokeObjectURL(url);
  }, [bytes]);
  // oxlint-disable-next-line jsx-a11y/media-has-caption -- Its captions are in the picture, and it has no sound.
  return <video ref={element} aria-label="The report's video" controls autoPlay={autoPlay} />;
}
