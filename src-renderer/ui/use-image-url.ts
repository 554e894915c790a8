import { useEffect, useState } from 'react';

/** An address for an `img` that shows these bytes. */
export function useImageUrl(bytes: Uint8Array | null | undefined): string | undefined {
  const [shown, setShown] = useState<{ bytes: Uint8Array; url: string } | null>(null);
  useEffect(() => {
    if (!bytes) return undefined;
    const url = URL.createObjectURL(new Blob([bytes as BlobPart]));
    setShown({ bytes, url });
    return () => URL.revokeObjectURL(url);
  }, [bytes]);
  return shown && shown.bytes === bytes ? shown.url : undefined;
}
