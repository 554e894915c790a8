import type { ReactNode } from 'react';
import { z } from 'zod';
import { describeConvention } from '@shared/geometry/convention';
import { customFamilySchema, type CustomFamily } from '@shared/settings/models';
import { Notice, SelectField } from '../ui';
import { NumberField } from './NumberField';

const orders = { xy: 'x first', yx: 'y first' };
const shapes = { box: 'A box', point: 'A point' };
const replies = {
  json: 'JSON',
  'ui-tars': 'UI-TARS',
  'auto-glm': 'AutoGLM',
  'mai-ui': 'MAI-UI',
  'gui-owl': 'GUI-Owl',
};
const rangeSchema = z.number().positive().nullable();

export function CustomFamilyFields({
  value,
  onChange,
}: {
  value: CustomFamily;
  onChange: (value: CustomFamily) => void;
}): ReactNode {
  const change = (patch: Partial<CustomFamily>): void => onChange({ ...value, ...patch });
  return (
    <>
      <div className="equal-columns models-custom">
        <SelectField
          label="Order"
          value={value.order}
          options={orders}
          onChange={(order) => change({ order })}
        />
        <NumberField
          label="Range, 0 to"
          placeholder="pixels"
          schema={rangeSchema}
          value={typeof value.range === 'number' ? value.range : null}
          onChange={(range) => change({ range: range ?? 'pixels' })}
        />
        <SelectField
          label="Ask for"
          value={value.shape}
          options={shapes}
          onChange={(shape) => change({ shape })}
        />
        <NumberField
          label="Pad to"
          schema={customFamilySchema.shape.padTo}
          value={value.padTo}
          onChange={(padTo) => change({ padTo })}
        />
        <SelectField
          label="Replies in"
          value={value.replies}
          options={replies}
          onChange={(next) => change({ replies: next })}
        />
      </div>
      {(value.scale ?? value.resizedBy) && (
        <Notice choices={{ Forget: () => change({ scale: undefined, resizedBy: undefined }) }}>
          Calibration found answers in {describeConvention(value)}.
        </Notice>
      )}
    </>
  );
}
