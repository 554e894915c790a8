import './marks.css';
import type { ComponentProps, ReactNode } from 'react';
import type { Size } from '@shared/geometry/spaces';

/** A stored picture under pink marks, which are its children. They and a `viewBox` are in input pixels. */
export function MarkedPicture({
  url,
  screen,
  className = '',
  children,
  ...rest
}: ComponentProps<'svg'> & { url: string; screen: Size }): ReactNode {
  return (
    <svg className={`marked-picture ${className}`} viewBox={`0 0 ${screen.width} ${screen.height}`} {...rest}>
      <image href={url} {...screen} preserveAspectRatio="none" />
      {children}
    </svg>
  );
}
