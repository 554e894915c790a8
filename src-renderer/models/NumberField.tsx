import { useState, type ReactNode } from 'react';
import type { z } from 'zod';
import { InputField } from '../ui';

interface NumberFieldProps<Value> {
  label: string;
  hint?: string;
  placeholder?: string;
  /** An empty field is null, which only some schemas take. */
  schema: z.ZodType<Value>;
  value: Value;
  onChange: (value: Value) => void;
}

/** Passes on valid values alone, and says what is wrong with any other. */
export function NumberField<Value extends number | null>({
  label,
  hint,
  placeholder,
  schema,
  value,
  onChange,
}: NumberFieldProps<Value>): ReactNode {
  const [draft, setDraft] = useState<{ text: string; problem?: string } | null>(null);
  return (
    <InputField
      label={label}
      hint={draft?.problem ?? hint}
      type="number"
      step="any"
      placeholder={placeholder}
      aria-invalid={Boolean(draft?.problem)}
      value={draft?.text ?? value ?? ''}
      onChange={({ target: { value: text } }) => {
        const parsed = schema.safeParse(text === '' ? null : Number(text));
        setDraft({
          text,
          problem: parsed.error && (text === '' ? 'Give a number.' : parsed.error.issues[0]?.message),
        });
        if (parsed.success) onChange(parsed.data);
      }}
      onBlur={() => setDraft(null)}
    />
  );
}
