import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  icon?: LucideIcon;
  variant?: 'primary' | 'danger' | 'quiet';
  small?: boolean;
}

export function Button({ icon: Icon, variant, small, className, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={['button', variant, small && 'small', className].filter(Boolean).join(' ')}
      {...rest}
    >
      {Icon && <Icon size={small ? 12 : 14} aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
  /** Makes it a toggle. */
  pressed?: boolean;
  small?: boolean;
}

export function IconButton({
  icon: Icon,
  label,
  pressed,
  small,
  className,
  ...rest
}: IconButtonProps): ReactNode {
  const classes = ['icon-button', small && 'small', className].filter(Boolean).join(' ');
  return (
    <button
      type="button"
      className={classes}
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      {...rest}
    >
      <Icon size={small ? 13 : 16} aria-hidden />
    </button>
  );
}

interface SegmentedProps<Value> {
  label: string;
  value: Value;
  options: ReadonlyArray<{ value: Value; label: string; icon?: LucideIcon }>;
  onChange: (value: Value) => void;
}

export function Segmented<Value extends string | number>({
  label,
  value,
  options,
  onChange,
}: SegmentedProps<Value>): ReactNode {
  return (
    <fieldset className="segmented" aria-label={label}>
      {options.map(({ icon: Icon, ...option }) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {Icon && <Icon size={13} aria-hidden />}
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
