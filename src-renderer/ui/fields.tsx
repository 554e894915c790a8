import type { ComponentProps, ReactNode, SyntheticEvent } from 'react';
import { listOf, type Options } from './options';
import { attempt } from './toasts';

interface Labelled {
  label: string;
  hint?: ReactNode;
}

/** Labels one control. */
export function Field({ label, hint, children }: Labelled & { children: ReactNode }): ReactNode {
  return (
    <div className="stack field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <span className="hint">{hint}</span>}
    </div>
  );
}

interface InputProps extends ComponentProps<'input'> {
  /** At each change. */
  onText?: (text: string) => void;
  /** When the focus leaves. If it fails, the cause and the cure are shown. */
  onDone?: (text: string) => unknown;
}

export function Input({ onText, onDone, ...rest }: InputProps): ReactNode {
  return (
    <input
      onChange={({ target }) => onText?.(target.value)}
      onBlur={({ target }) => attempt(() => onDone?.(target.value))}
      {...rest}
    />
  );
}

export function InputField({ label, hint, ...rest }: Labelled & InputProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <Input {...rest} />
    </Field>
  );
}

interface SelectProps<Value> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  /** The name for screen readers. */
  label: string;
  value: Value;
  options: Options<NoInfer<Value>>;
  /** If it fails, the cause and the cure are shown. */
  onChange: (value: Value) => unknown;
}

export function Select<Value extends string | number>({
  label,
  options,
  onChange,
  ...rest
}: SelectProps<Value>): ReactNode {
  return (
    <select
      aria-label={label}
      onChange={({ target }) => {
        const chosen = listOf(options)[target.selectedIndex];
        if (chosen) attempt(() => onChange(chosen.value));
      }}
      {...rest}
    >
      {listOf(options).map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

export function SelectField<Value extends string | number>({
  hint,
  ...rest
}: Labelled & SelectProps<Value>): ReactNode {
  return (
    <Field
      label={rest.label}
      hint={hint ?? listOf(rest.options).find(({ value }) => value === rest.value)?.hint}
    >
      <Select {...rest} />
    </Field>
  );
}

/** A form that stays on the page. */
export function Form({
  run,
  ...rest
}: ComponentProps<'form'> & { run: (form: HTMLFormElement) => unknown }): ReactNode {
  const submit = (event: SyntheticEvent<HTMLFormElement>): void => {
    event.preventDefault();
    attempt(() => run(event.currentTarget));
  };
  return <form onSubmit={submit} {...rest} />;
}

interface ToggleProps extends Labelled {
  checked: boolean;
  disabled?: boolean;
  /** If it fails, the cause and the cure are shown. */
  onChange: (checked: boolean) => unknown;
}

export function Toggle({ label, hint, checked, disabled, onChange }: ToggleProps): ReactNode {
  return (
    <div className="toggle">
      <label>
        <input
          type="checkbox"
          role="switch"
          aria-checked={checked}
          checked={checked}
          disabled={disabled}
          onChange={({ target }) => attempt(() => onChange(target.checked))}
        />
        <span>{label}</span>
      </label>
      {hint && <span className="hint">{hint}</span>}
    </div>
  );
}

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  onChange: (checked: boolean) => unknown;
}

export function Checkbox({ label, title, className = '', onChange, ...rest }: CheckboxProps): ReactNode {
  return (
    <label className={`row ${className}`} title={title}>
      <input type="checkbox" onChange={({ target }) => attempt(() => onChange(target.checked))} {...rest} />
      {label}
    </label>
  );
}
