import { Copy, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { listOf, type Options } from './options';
import { attempt, copy } from './toasts';

interface PlainButtonProps extends ComponentProps<'button'> {
  /** The work of a click. If it fails, the cause and the cure are shown. */
  run?: () => unknown;
}

/** It has no look of its own. */
export function PlainButton({ run, ...rest }: PlainButtonProps): ReactNode {
  return <button type="button" onClick={run && (() => attempt(run))} {...rest} />;
}

export function ListRow({ className = '', ...rest }: PlainButtonProps): ReactNode {
  return <PlainButton className={`list-row ${className}`} {...rest} />;
}

interface ButtonProps extends PlainButtonProps {
  icon?: LucideIcon;
  variant?: 'primary' | 'danger' | 'quiet';
  small?: boolean;
}

export function Button({ icon: Icon, variant, small, className, children, ...rest }: ButtonProps): ReactNode {
  const classes = ['button', variant, small && 'small', className].filter(Boolean).join(' ');
  return (
    <PlainButton className={classes} {...rest}>
      {Icon && <Icon size={small ? 12 : 14} aria-hidden />}
      {children}
    </PlainButton>
  );
}

interface IconButtonProps extends PlainButtonProps {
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
    <PlainButton className={classes} title={label} aria-label={label} aria-pressed={pressed} {...rest}>
      <Icon size={small ? 13 : 16} aria-hidden />
    </PlainButton>
  );
}

/** `what` stands for the text in the message that confirms it. */
export function CopyButton({ label, text, what }: { label: string; text: string; what?: string }): ReactNode {
  return <IconButton small icon={Copy} label={label} onClick={() => copy(text, what)} />;
}

interface CopyTextButtonProps extends ButtonProps {
  label?: string;
  /** Or what makes it at the click. */
  text: string | (() => string | Promise<string>);
  what: string;
}

/** A `CopyButton` that shows its label. */
export function CopyTextButton({ label = 'Copy', text, what, ...rest }: CopyTextButtonProps): ReactNode {
  return (
    <Button
      icon={Copy}
      run={async () => copy(typeof text === 'string' ? text : await text(), what)}
      {...rest}
    >
      {label}
    </Button>
  );
}

interface SegmentedProps<Value> {
  label: string;
  value: Value;
  options: Options<NoInfer<Value>>;
  /** If it fails, the cause and the cure are shown. */
  onChange: (value: Value) => unknown;
}

export function Segmented<Value extends string | number>({
  label,
  value,
  options,
  onChange,
}: SegmentedProps<Value>): ReactNode {
  return (
    <fieldset className="segmented" aria-label={label}>
      {listOf(options).map(({ icon: Icon, ...option }) => (
        <PlainButton
          key={option.value}
          aria-pressed={option.value === value}
          run={() => onChange(option.value)}
        >
          {Icon && <Icon size={13} aria-hidden />}
          {option.label}
        </PlainButton>
      ))}
    </fieldset>
  );
}
