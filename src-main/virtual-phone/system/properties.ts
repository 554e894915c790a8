export const MODEL = 'Virtual Phone';

export const PROPERTIES: Record<string, string> = {
  'persist.sys.locale': 'en-US',
  'persist.sys.timezone': 'GMT',
  'ro.build.characteristics': 'default',
  'ro.build.display.id': 'VP1A.240101.001',
  'ro.build.fingerprint': 'tapscope/virtual/virtual:14/VP1A.240101.001/1:user/release-keys',
  'ro.build.id': 'VP1A.240101.001',
  'ro.build.type': 'user',
  'ro.build.version.release': '14',
  'ro.build.version.sdk': '34',
  'ro.build.version.security_patch': '2024-01-01',
  'ro.product.brand': 'tapscope',
  'ro.product.cpu.abi': 'arm64-v8a',
  'ro.product.cpu.abilist': 'arm64-v8a',
  'ro.product.device': 'virtual',
  'ro.product.manufacturer': 'Tapscope',
  'ro.product.model': MODEL,
  'ro.product.name': 'virtual',
  'ro.serialno': 'VIRTUAL0001',
  'sys.boot_completed': '1',
};

/** Values by namespace and name. */
export type Settings = Map<string, Map<string, string>>;

export function defaultSettings(): Settings {
  const namespaces = {
    system: {
      accelerometer_rotation: '0',
      user_rotation: '0',
      screen_off_timeout: '1800000',
      show_touches: '0',
    },
    secure: { default_input_method: 'com.android.inputmethod.latin/.LatinIME', navigation_mode: '0' },
    global: {
      adb_enabled: '1',
      device_name: MODEL,
      window_animation_scale: '0',
      animator_duration_scale: '1',
    },
  };
  return new Map(Object.entries(namespaces).map(([name, values]) => [name, new Map(Object.entries(values))]));
}
