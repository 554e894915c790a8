/** The shell's test providers, which stand in for the phone's location from Android 12 on. */

const PROVIDERS = ['gps', 'network', 'fused'];

const onEach = (verb: string, ...rest: string[]): string[][] =>
  PROVIDERS.map((provider) => ['cmd', 'location', 'providers', verb, provider, ...rest]);

export const mockLocation = {
  allow: ['appops', 'set', 'com.android.shell', 'android:mock_location', 'allow'],
  add: onEach('add-test-provider'),
  enable: onEach('set-test-provider-enabled', 'true'),
  /** `place` is `LAT,LON`. It reaches only the apps that listen at that moment. */
  goTo: (place: string): string[][] => onEach('set-test-provider-location', '--location', place),
  /** So it is said again this often, as Maestro does. */
  repeatMs: 2000,
  stop: onEach('remove-test-provider'),
};
