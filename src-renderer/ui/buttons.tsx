import { Copy, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { attempt, copy } from './toasts';

interface Pressable extends ComponentProps<'button'> {
  small?: boolean;
  /** The work of a click. If it fails, the cause and the cure are shown. */
  run?: () => unknown;
}

interface ButtonProps extends Pressable {
  icon?: LucideIcon;
  variant?: 'primary' | 'danger' | 'quiet';
}

export function Button({
  icon: Icon,
  variant,
  small,
  run,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={['button', variant, small && 'small', className].filter(Boolean).join(' ')}
      onClick={run && (() => attempt(run))}
      {...rest}
    >
      {Icon && <Icon size={small ? 12 : 14} aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Pressable {
  icon: LucideIcon;
  label: string;
  /** Makes it a toggle. */
  pressed?: boolean;
}

export function IconButton({
  icon: Icon,
  label,
  pressed,
  small,
  run,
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
      onClick={run && (() => attempt(run))}
      {...rest}
    >
      <Icon size={small ? 13 : 16} aria-hidden />
    </button>
  );
}

/** `what` stands for the text in the message that confirms it. */
export function CopyButton({ label, text, what }: { label: string; text: string; what?: string }): ReactNode {
  return <IconButton small icon={Copy} label={label} onClick={() => copy(text, what)} />;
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
