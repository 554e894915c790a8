export interface Size {
  width: number;
  height: number;
}

export interface Panel extends Size {
  /** The logical id, which `input -d` and scrcpy take. */
  id: number;
  /** The id that `screencap -d` takes. It does not fit a number. */
  physicalId: string;
  name: string;
  density: number;
  override?: Size & { density: number };
}

const BUILT_IN = { id: 0, physicalId: '4619827259835644673', name: 'Built-in Screen' };
const PHONE: Panel = { ...BUILT_IN, width: 1080, height: 2400, density: 420 };

export const PROFILES = {
  phone: [PHONE],
  short: [{ ...BUILT_IN, width: 1080, height: 2340, density: 450 }],
  tall: [{ ...BUILT_IN, width: 1220, height: 2712, density: 480 }],
  override: [
    {
      ...BUILT_IN,
      width: 1440,
      height: 3120,
      density: 560,
      override: { width: 1080, height: 1920, density: 420 },
    },
  ],
  tablet: [{ ...BUILT_IN, width: 1920, height: 1200, density: 240 }],
  dual: [
    PHONE,
    { id: 2, physicalId: '4619827551948147201', name: 'HDMI Screen', width: 1280, height: 720, density: 160 },
  ],
} satisfies Record<string, Panel[]>;

export type Profile = keyof typeof PROFILES;
