import { useEffect, useRef, type ComponentProps, type ReactNode } from 'react';
import { useAgent } from './store';

/** Follows the newest line, unless the person has scrolled up to read. */
export function Following({ className = '', children }: ComponentProps<'div'>): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  const pending = useAgent((state) => state.pending.length);
  useEffect(() => {
    const element = box.current;
    if (!element?.firstElementChild) return undefined;
    if (pending > 0) atEnd.current = true;
    const observer = new ResizeObserver(
      () => atEnd.current && element.scrollTo({ top: element.scrollHeight }),
    );
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, [pending]);
  const lastTop = useRef(0);
  return (
    <div
      ref={box}
      className={`scroll ${className}`}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        if (scrollHeight - scrollTop - clientHeight < 24) atEnd.current = true;
        else if (scrollTop < lastTop.current) atEnd.current = false;
        lastTop.current = scrollTop;
      }}
    >
      <div role="log" aria-label="Steps">
        {children}
      </div>
    </div>
  );
}
