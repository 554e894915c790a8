import { useMemo } from 'react';

/** Chromium has `toBase64`. The project's library types leave it out, because Node 20 lacks it. */
type PageBytes = Uint8Array & { toBase64(): string };

/** An address for an `img` that shows these bytes. The image's type is read from the bytes. */
export function useImageUrl(bytes: Uint8Array | null | undefined): string | undefined {
  return useMemo(
    () => (bytes ? `data:image/*;base64,${(bytes as PageBytes).toBase64()}` : undefined),
    [bytes],
  );
}
