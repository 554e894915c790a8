import { useVirtualizer, type Virtualizer, type VirtualizerOptions } from '@tanstack/react-virtual';
import { useRef, type RefObject } from 'react';

/** The ref for a box that scrolls, and which rows of its `.virtual-list` are in sight. */
export function useVirtualList(
  count: number,
  rowHeight: number,
  options?: Partial<VirtualizerOptions<HTMLDivElement, Element>>,
): [RefObject<HTMLDivElement | null>, Virtualizer<HTMLDivElement, Element>] {
  const scroller = useRef<HTMLDivElement>(null);
  const getScrollElement = (): HTMLDivElement | null => scroller.current;
  // oxlint-disable-next-line react/incompatible-library -- React Compiler is not used.
  return [scroller, useVirtualizer({ count, getScrollElement, estimateSize: () => rowHeight, ...options })];
}
