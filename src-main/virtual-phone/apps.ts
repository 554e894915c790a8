/** The apps that come with the phone. The first activity of each is the one that the launcher starts. */
export const LAUNCHER = 'com.android.launcher3';
export const SHOP = 'com.example.shop';

export const APPS = [
  { package: LAUNCHER, label: 'Launcher', system: true, activities: ['Launcher', 'RecentsActivity'] },
  {
    package: 'com.android.settings',
    label: 'Settings',
    system: true,
    activities: ['Settings', 'WifiActivity', 'SubSettings', 'SearchActivity'],
  },
  {
    package: SHOP,
    label: 'Shop',
    system: false,
    activities: [
      'SignInActivity',
      'CatalogActivity',
      'ProductActivity',
      'DealsActivity',
      'CartActivity',
      'CheckoutActivity',
      'OrderActivity',
      'AccountActivity',
      'TrackingActivity',
    ],
  },
  { package: 'com.example.notes', label: 'Notes', system: false, activities: ['NoteActivity'] },
  { package: 'com.example.sketch', label: 'Sketch', system: false, activities: ['CanvasActivity'] },
  { package: 'com.example.vault', label: 'Vault', system: false, activities: ['VaultActivity'] },
  { package: 'com.example.tickets', label: 'Tickets', system: false, activities: ['TicketsActivity'] },
] as const;

export type App = (typeof APPS)[number];
/** The place in the stack of whichever screen a test has staged. */
export const STAGED = 'Staged';
export type Activity = App['activities'][number] | typeof STAGED;

/** The one app whose data `run-as` reaches. */
export const DEBUGGABLE = SHOP;
/** A staged screen of this package is a browser's tab or a Custom Tab. */
export const BROWSER = 'com.android.chrome';
export const SECURE_ACTIVITY: Activity = 'VaultActivity';

/** Heights in dp. */
export const STATUS_BAR = 32;
export const NAVIGATION_BAR = 48;
export const KEYBOARD = { height: 216, largestShare: 0.4 };

export function findActivity(name: string): Activity | undefined {
  return APPS.flatMap((app) => app.activities).find((activity) => activity === name);
}

export function findApp(packageName: string): App | undefined {
  return APPS.find((app) => app.package === packageName);
}

export function appOf(activity: Activity): App {
  return APPS.find((app) => app.activities.some((name) => name === activity)) ?? APPS[0];
}
